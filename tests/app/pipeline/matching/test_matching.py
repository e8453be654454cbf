from sqlalchemy import func, select
from typer.testing import CliRunner

from app.archive.tables.archive import GalleryChange, lock_archive
from app.cli.upgrade import commands
from app.core.database import transaction
from app.core.settings import get_settings
from app.pipeline.analysis import publishing
from app.pipeline.matching.checks import check_matching


def decisions(editor, show):
    return [(s["start"], s["end"], s["speaker_id"], s["status"], s["scores"]) for s in editor.timeline(show)]


def test_a_new_speaker_is_found_without_the_media_and_ids_stay(editor):
    show = editor.upload()
    editor.work()
    before = [segment["id"] for segment in editor.timeline(show)]
    for path in (get_settings().data / "shows").iterdir():
        path.unlink()
    bruno = editor.enrol("Bruno")
    assert editor.work() == []
    assert editor.at(show, 24)["speaker_id"] == bruno
    assert [segment["id"] for segment in editor.timeline(show)] == before
    assert editor.get("/archive")["matching"] == {"pending": False, "progress": 1, "error": None}


def test_a_speaker_enrolled_while_a_show_is_being_matched_is_found(editor, run_jobs, monkeypatch):
    decide, late = publishing.decide_drafts, []

    def with_another_worker(*arguments):
        decided = decide(*arguments)
        if not late:
            late.append(editor.enrol("Bruno"))
            run_jobs("samples", "matching")
        return decided

    monkeypatch.setattr(publishing, "decide_drafts", with_another_worker)
    show = editor.upload()
    run_jobs("analysis")
    assert [editor.at(show, 24)["speaker_id"]] == late


def test_the_sweep_decides_as_a_new_upload_would(neural, monkeypatch):
    monkeypatch.setattr("app.archive.descriptions.contested.FEW_SHOWS", 1)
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
    editor, run_jobs, session, monkeypatch
):
    monkeypatch.setattr("app.archive.descriptions.changes.crowding", lambda speakers: speakers > 1)
    everywhere = select(func.count()).where(GalleryChange.speaker_id.is_(None))
    for name, expected in [("Ada", 0), ("Bruno", 1), ("Cora", 1)]:
        editor.enrol(name)
        run_jobs("samples")
        assert session.scalar(everywhere) == expected


def test_a_lost_description_fails_its_show_and_no_other(editor):
    lost = editor.upload(editor.news)
    editor.work()
    next((get_settings().data / "descriptions").iterdir()).unlink()
    kept = editor.upload()
    editor.work()
    bruno = editor.enrol("Bruno")
    assert editor.work() == []
    assert "Analyse the show again" in editor.get(f"/shows/{lost}")["error"]
    assert editor.at(kept, 24)["speaker_id"] == bruno


def test_a_worker_with_another_model_is_refused(editor):
    editor.upload()
    editor.work()
    with transaction() as session:
        lock_archive(session).model = "classic-of-last-year"
    show = editor.upload(editor.news)
    editor.work()
    assert "celebvoices upgrade" in editor.get(f"/shows/{show}")["error"]


def test_the_engine_changes_only_by_upgrade_and_reviews_stay(editor, configure, shared):
    configure(engine="classic")
    bruno, ada, show = editor.enrol("Bruno"), editor.enrol("Ada"), editor.upload()
    editor.work()
    trimmed = editor.review(editor.at(show, 6), ada, start=4.25, end=9.75)
    editor.review(editor.at(show, 24), bruno)
    assert editor.get("/reviews/precision")["named"]["reviewed"] == 1
    configure(engine="auto", models=shared / "models")
    later = editor.upload(editor.news)
    editor.work()
    assert editor.get(f"/shows/{later}")["engine"] == "classic"
    assert "celebvoices upgrade" in editor.get("/archive")["notice"]
    assert "celebvoices upgrade" in editor.refusal("GET", "/voices", 409)

    assert "2 shows" in CliRunner().invoke(commands, catch_exceptions=False).output
    assert editor.get(f"/shows/{show}")["status"] == "ready"
    assert editor.work() == []
    archive = editor.get("/archive")
    assert (archive["engine"], archive["notice"], archive["outdated_shows"]) == ("neural", None, 0)
    assert editor.get("/reviews/precision")["named"]["reviewed"] == 0
    kept = editor.get(f"/segments/{trimmed['id']}")
    assert (kept["id"], kept["start"], kept["end"], kept["speaker_id"]) == (trimmed["id"], 4.25, 9.75, ada)
    assert editor.at(show, 24)["speaker_id"] == bruno
    assert editor.at(show, 24)["scores"]["voiceprint"] > kept["scores"]["voiceprint"]


def test_doctor_tells_of_shows_that_were_matched_under_another_threshold(editor, configure):
    editor.enrol("Bruno"), editor.upload()
    editor.work()
    assert list(check_matching()) == []
    configure(named_confidence=0.95)
    [(verdict, text)] = check_matching()
    assert (verdict, text[:18]) == ("warning", "1 show was matched")
    editor.call("POST", "/archive/matching", 202)
    editor.work()
    assert list(check_matching()) == []
