from sqlalchemy import func, select
from typer.testing import CliRunner

from app.cli.upgrade import commands
from app.database import transaction
from app.matching.models import GalleryChange
from app.matching.state import lock_archive
from app.settings import get_settings
from app.shows import analysis


def decisions(desk, show):
    return [(s["start"], s["end"], s["speaker_id"], s["status"], s["scores"]) for s in desk.timeline(show)]


def test_a_new_speaker_is_found_without_the_media_and_ids_stay(desk):
    show = desk.upload()
    desk.work()
    before = [segment["id"] for segment in desk.timeline(show)]
    for path in (get_settings().data / "shows").iterdir():
        path.unlink()
    bruno = desk.enrol("Bruno")
    assert desk.work() == []
    assert desk.at(show, 24)["speaker_id"] == bruno
    assert [segment["id"] for segment in desk.timeline(show)] == before
    assert desk.get("/archive")["matching"] == {"pending": False, "progress": 1, "error": None}


def test_a_speaker_enrolled_while_a_show_is_being_matched_is_found(desk, run_jobs, monkeypatch):
    decide, late = analysis.decide_pieces, []

    def with_another_worker(*arguments):
        decided = decide(*arguments)
        if not late:
            late.append(desk.enrol("Bruno"))
            run_jobs("samples", "matching")
        return decided

    monkeypatch.setattr(analysis, "decide_pieces", with_another_worker)
    show = desk.upload()
    run_jobs("analysis")
    assert [desk.at(show, 24)["speaker_id"]] == late


def test_the_sweep_decides_as_a_new_upload_would(neural, monkeypatch):
    monkeypatch.setattr("app.matching.state.FEW_SHOWS", 1)
    show = neural.upload(neural.news, aired_at="2024-04-30T20:00Z")
    neural.upload()
    neural.work()
    speakers = [neural.enrol(name) for name in ("Ada", "Bruno", "Cora")]
    speakers.append(neural.enrol("Bruno", "Twin", samples=[1]))
    changes = [
        lambda: None,
        lambda: neural.call("DELETE", f"/speakers/{speakers[-1]}"),
        lambda: neural.call("PUT", "/reviews/threshold", json={"named_confidence": 1}),
    ]
    for day, change in enumerate(changes, 1):
        change()
        assert neural.work() == []
        repeat = neural.upload(neural.news, aired_at=f"2024-05-0{day}T20:00Z")
        neural.work()
        assert decisions(neural, show) == decisions(neural, repeat)
    bruno = neural.get(f"/speakers/{speakers[1]}")
    assert bruno["segment_count"] + bruno["suggested_count"] == 9


def test_all_is_decided_again_when_the_number_of_speakers_moves_every_confidence(
    desk, run_jobs, session, monkeypatch
):
    monkeypatch.setattr("app.matching.state.crowding", lambda speakers: speakers > 1)
    everywhere = select(func.count()).where(GalleryChange.speaker_id.is_(None))
    for name, expected in [("Ada", 0), ("Bruno", 1), ("Cora", 1)]:
        desk.enrol(name)
        run_jobs("samples")
        assert session.scalar(everywhere) == expected


def test_a_lost_description_fails_its_show_and_no_other(desk):
    lost = desk.upload(desk.news)
    desk.work()
    next((get_settings().data / "descriptions").iterdir()).unlink()
    kept = desk.upload()
    desk.work()
    bruno = desk.enrol("Bruno")
    assert desk.work() == []
    assert "Analyse the show again" in desk.get(f"/shows/{lost}")["error"]
    assert desk.at(kept, 24)["speaker_id"] == bruno


def test_a_worker_with_another_model_is_refused(desk):
    desk.upload()
    desk.work()
    with transaction() as session:
        lock_archive(session).model = "classic-of-last-year"
    show = desk.upload(desk.news)
    desk.work()
    assert "celebvoices upgrade" in desk.get(f"/shows/{show}")["error"]


def test_the_engine_changes_only_by_upgrade_and_reviews_stay(desk, configure, shared):
    bruno, ada, show = desk.enrol("Bruno"), desk.enrol("Ada"), desk.upload()
    desk.work()
    trimmed = desk.review(desk.at(show, 6), ada, start=4.25, end=9.75)
    desk.review(desk.at(show, 24), bruno)
    assert desk.get("/reviews/precision")["named"]["reviewed"] == 1
    configure(engine="auto", models=shared / "models")
    later = desk.upload(desk.news)
    desk.work()
    assert desk.get(f"/shows/{later}")["engine"] == "classic"
    assert "celebvoices upgrade" in desk.get("/archive")["notice"]
    assert "celebvoices upgrade" in desk.refusal("GET", "/voices", 409)

    assert "2 shows" in CliRunner().invoke(commands, catch_exceptions=False).output
    assert desk.get(f"/shows/{show}")["status"] == "ready"
    assert desk.work() == []
    archive = desk.get("/archive")
    assert (archive["engine"], archive["notice"], archive["outdated_shows"]) == ("neural", None, 0)
    assert desk.get("/reviews/precision")["named"]["reviewed"] == 0
    kept = desk.get(f"/segments/{trimmed['id']}")
    assert (kept["id"], kept["start"], kept["end"], kept["speaker_id"]) == (trimmed["id"], 4.25, 9.75, ada)
    assert desk.at(show, 24)["speaker_id"] == bruno
    assert desk.at(show, 24)["scores"]["voiceprint"] > kept["scores"]["voiceprint"]
