import hashlib
import shutil
import wave
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from app.archive.shows.jobs import apply_retention
from app.archive.shows.service import accept_show
from app.archive.tables.shows import Analysis, Show
from app.core.database import now, transaction
from app.core.settings import get_settings
from app.features.demo import SUITE
from app.pipeline.playback.copies import copy_path
from celebvoices.base.errors import NetworkMissing
from celebvoices.media.process import run, source
from tests.recordings import ffmpeg


def files(*folders):
    return [
        path for folder in folders for path in (get_settings().data / folder).rglob("*") if path.is_file()
    ]


def test_ready_includes_samples_whose_own_jobs_have_not_run(editor, run_jobs):
    bruno = editor.enrol("Bruno")
    show = editor.upload(title="Bom dia", channel="Antena 1", aired_at="2011-04-04T08:00+01:00")
    assert editor.get(f"/shows/{show}")["status"] == "queued"
    assert run_jobs("analysis") == []
    ready = editor.get(f"/shows/{show}")
    assert (ready["status"], ready["progress"], ready["error"], ready["has_video"]) == (
        "ready",
        1,
        None,
        False,
    )
    [segment] = editor.items(f"/speakers/{bruno}/segments")
    assert (segment["start"], segment["end"]) == pytest.approx((20.4, 28.4), abs=0.6)
    assert segment["aired_at"].startswith("2011-04-04T07:00:2")
    assert {"gmm_ubm", "svm_gsv", "combined"} <= set(segment["scores"])


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"Dear editor," * 99, "not")])
def test_a_file_that_is_no_media_fails_with_its_cause(editor, tmp_path, content, cause):
    (path := tmp_path / "news.mp4").write_bytes(content)
    show = editor.upload(path)
    editor.work()
    failed = editor.get(f"/shows/{show}")
    assert failed["status"] == "failed"
    assert failed["error"].startswith("news.mp4: ") and cause in failed["error"]
    assert [show["id"] for show in editor.items("/shows", status="failed")] == [show]


def test_silence_says_so_as_a_show_and_fails_as_a_sample(editor, tmp_path):
    with wave.open(str(path := tmp_path / "quiet.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(16000 * 2 * 5))
    sample, show = editor.sample(editor.enrol("Ada", samples=[]), path), editor.upload(path)
    editor.work()
    assert editor.get(f"/shows/{show}")["notes"] == ["No speech was found in this show."]
    assert editor.get(f"/shows/{show}")["status"] == "ready"
    assert editor.get(f"/samples/{sample}")["status"] == "failed"
    assert "speech" in editor.get(f"/samples/{sample}")["error"]


def test_shows_wait_for_a_missing_network(editor, monkeypatch):
    def refuse():
        raise NetworkMissing("Put model.onnx in the models folder.")

    monkeypatch.setattr("app.pipeline.analysis.service.load_engine", refuse)
    show = editor.upload()
    assert editor.work() == []
    waiting = editor.get(f"/shows/{show}")
    assert waiting["status"] == "queued"
    assert "Put model.onnx in the models folder." in waiting["waiting_for"]


def test_a_duplicate_is_one_show_and_a_repeat_counts_again(editor, session):
    bruno = editor.enrol("Bruno")
    first = editor.upload(channel="RTP1", aired_at="2024-10-27T01:30+01:00")
    assert editor.upload(channel="rtp1", aired_at="2024-10-27T00:30Z", zone="Europe/Lisbon") == first
    repeat = editor.upload(channel="rtp1", aired_at="2024-10-28T20:00Z")
    editor.work()
    assert [s["show_id"] for s in editor.items(f"/speakers/{bruno}/segments")] == [repeat, first]
    assert editor.items("/channels") == ["RTP1"]
    assert session.scalar(select(func.count()).select_from(Analysis)) == 1
    assert len(files("shows", "descriptions")) == 2

    editor.call("DELETE", f"/shows/{first}", 204)
    assert len(files("shows", "descriptions")) == 2
    assert editor.get(f"/speakers/{bruno}")["show_count"] == 1
    editor.call("DELETE", f"/shows/{repeat}", 204)
    assert files("shows", "descriptions") == []
    assert editor.get(f"/speakers/{bruno}")["seconds"] == 0


@pytest.mark.parametrize(
    ("aired_at", "cause"),
    [
        ("04/05/2011", "write the time as"),
        ("2024-10-27T01:30", "came twice"),
        ("2024-03-31 01:30", "never came"),
    ],
)
def test_a_doubtful_air_time_is_refused(editor, aired_at, cause):
    request = {"files": {"file": ("a.mp4", b"x")}, "data": {"aired_at": aired_at, "zone": "Europe/Lisbon"}}
    assert cause in editor.refusal("POST", "/shows", 422, **request)
    assert files("shows") == []


def test_editing_a_show_moves_its_segments(editor):
    bruno, show = editor.enrol("Bruno"), editor.upload()
    editor.work()
    changes = {
        "title": "Notícias",
        "channel": "SIC",
        "aired_at": "2011-04-04T23:59:50",
        "zone": "Europe/Lisbon",
    }
    assert editor.call("PATCH", f"/shows/{show}", json=changes)["aired_at"] == "2011-04-04T22:59:50Z"
    path = f"/speakers/{bruno}/segments"
    assert len(editor.items(path, channel="sic", zone="Europe/Lisbon", **{"from": "2011-04-05"})) == 1
    assert editor.items(path, zone="Europe/Lisbon", to="2011-04-04") == []
    assert editor.get(f"/speakers/{bruno}")["last_heard_at"].startswith("2011-04-04T23:00")
    assert len(editor.items("/shows", q="NOTICIAS")) == 1


def test_an_imported_original_is_never_deleted(editor, tmp_path, configure):
    original = shutil.copy(editor.radio, tmp_path / "radio.opus")
    sha256 = hashlib.sha256(original.read_bytes()).hexdigest()
    with transaction() as session:
        show, _ = accept_show(session, original, filename=original.name, sha256=sha256, in_place=True)
    editor.work()
    assert editor.get(f"/shows/{show.id}")["status"] == "ready"
    editor.call("DELETE", f"/shows/{show.id}", 204)
    assert original.exists()


def test_retention_removes_media_and_keeps_segments(editor, configure, run_jobs):
    show = editor.upload()
    run_jobs()
    before = editor.timeline(show)
    with transaction() as session:
        session.execute(update(Show).values(ready_at=now() - timedelta(days=31)))
    apply_retention()
    assert len(files("shows", "playback")) == 2
    configure(retention_days=30)
    apply_retention()
    assert files("shows", "playback") == []
    assert editor.timeline(show) == before
    assert "retention" in editor.refusal("POST", f"/shows/{show}/analysis", 410)
    assert editor.upload() == show
    assert editor.get(f"/shows/{show}")["media_url"]


def test_a_show_heard_further_than_before_gets_a_new_playback_copy(editor, session):
    show = session.get(Show, editor.upload())
    editor.work()
    session.refresh(show)
    (copy := copy_path(show)).parent.mkdir(parents=True, exist_ok=True)
    copy.write_text("its first half")
    show.analysis.duration_ms //= 2
    session.commit()
    editor.call("POST", f"/shows/{show.id}/analysis", 202)
    editor.work()
    assert not copy.exists() or copy.stat().st_size > 1000


@pytest.mark.parametrize(("left", "is_kept"), [("anullsrc=cl=mono", True), ("sine=1000", False)])
def test_a_copy_that_may_hold_a_tone_is_made_again_with_the_analysis(
    editor, session, tmp_path, left, is_kept
):
    sides = f"-t 5 -filter_complex {left}[left];[left][0:a]join"
    ffmpeg("-i", SUITE / "shows/morning-radio.opus", sides, path := tmp_path / "show.wav")
    show = session.get(Show, editor.upload(path))
    editor.work()
    session.refresh(show)
    (copy := copy_path(show)).parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(b"earlier")
    editor.call("POST", f"/shows/{show.id}/analysis", 202)
    editor.work()
    assert (copy.exists() and copy.read_bytes() == b"earlier") == is_kept


def test_another_track_can_be_chosen(editor, tmp_path):
    tracks = source(editor.radio)["a"], source(editor.news, t=12)["a"]
    path = tmp_path / "two.mkv"
    run(tracks[0].output(tracks[1], str(path), acodec="flac", disposition=0), failure="No file")
    show = editor.upload(path)
    editor.work()
    first, gone = editor.get(f"/shows/{show}"), editor.at(show, 25)
    assert (first["track"], [track["number"] for track in first["live_tracks"]]) == (1, [1, 2])
    assert "no audio track 3" in editor.refusal("POST", f"/shows/{show}/analysis", 422, json={"track": 3})
    assert editor.call("POST", f"/shows/{show}/analysis", 202, json={"track": 2})["status"] == "queued"
    earlier = editor.at(show, 6)
    editor.work()
    assert editor.get(f"/shows/{show}")["track"] == 2
    assert editor.get(f"/segments/{earlier['id']}") == editor.at(show, 6)
    assert "no longer has speech" in editor.refusal("GET", f"/segments/{gone['id']}", 410)


def test_a_date_is_the_same_day_in_every_zone(editor):
    show = editor.upload(aired_at="2011-04-04", zone="Asia/Tokyo")
    assert editor.get(f"/shows/{show}")["aired_on"] == "2011-04-04"
    for day, count in (("2011-04-03", 0), ("2011-04-04", 1)):
        assert len(editor.items("/shows", zone="America/Lima", **{"from": day, "to": day})) == count
    assert "4 Apr 2011, time unknown" in editor.client.get(f"/shows/{show}").text
    without_midnight = {"aired_at": "2017-10-15", "zone": "America/Sao_Paulo"}
    assert editor.call("PATCH", f"/shows/{show}", json=without_midnight)["aired_on"] == "2017-10-15"


def test_a_range_means_its_start(editor):
    show = editor.upload(aired_at="2011-04-04T20:00-21:00", zone="Europe/Lisbon")
    assert editor.get(f"/shows/{show}")["aired_at"] == "2011-04-04T19:00:00Z"
    to_midnight = {"aired_at": "2011-04-04T23:00-00:00", "zone": "Europe/Lisbon"}
    assert editor.call("PATCH", f"/shows/{show}", json=to_midnight)["aired_at"] == "2011-04-04T22:00:00Z"
    either = {"aired_at": "2011-04-04 08:00-09:00"}
    assert "range or in an offset" in editor.refusal("PATCH", f"/shows/{show}", 422, json=either)
