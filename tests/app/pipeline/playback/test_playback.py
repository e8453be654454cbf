import os

import pytest
from sqlalchemy import select

from app.archive.tables.shows import Analysis, Show
from app.core.storage import stored
from app.features.demo import SUITE
from app.jobs import Job, Priority
from app.pipeline.playback.copies import folder_of, request_copy
from app.pipeline.playback.jobs import remove_old_frames
from celebvoices.media.probe import probe
from tests.recordings import ffmpeg


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "show.mkv"
    ffmpeg("-t 6 -i", SUITE / "shows/evening-news.mp4", "-map 0:v -map 0:a -map 0:a -c:v copy -c:a ac3", path)
    return path


@pytest.fixture
def show(client, session, video):
    """Uploaded, and as an analysis leaves it."""
    show = session.get(Show, client.post("/api/v1/shows", files={"file": video.read_bytes()}).json()["id"])
    show.analysis = Analysis(engine="classic", model="m", file="f", duration_ms=6000, has_video=True, track=1)
    show.status, show.backlog = "ready", True
    request_copy(session, show)
    session.commit()
    return show


def test_a_copy_is_served_with_ranges_once_it_is_made(client, client_as, session, show, run_jobs, tmp_path):
    url = f"/media/shows/{show.id}"
    early = client.get(url)
    assert (early.status_code, early.json()["error"]["code"]) == (409, "not_ready")
    assert "Retry-After" in early.headers
    assert session.scalar(select(Job.priority).filter_by(kind="playback")) == Priority.URGENT

    assert run_jobs("playback") == []
    (tmp_path / "copy").write_bytes(whole := client.get(url).content)
    copy = probe(tmp_path / "copy")
    assert (copy.video.codec, [track.codec for track in copy.tracks]) == ("h264", ["aac"])
    part = client.get(url, headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content, part.headers["Content-Type"]) == (206, whole[10:20], "video/mp4")
    assert client_as(None).get(url).status_code == 401


def test_a_lost_copy_is_made_again_and_another_track_replaces_it(client, session, show, run_jobs):
    run_jobs("playback")
    show.analysis.track = 2
    session.commit()
    client.get(f"/media/shows/{show.id}")
    run_jobs("playback")
    assert [path.name for path in folder_of(show.sha256).iterdir()] == ["track-2.mp4"]


def test_a_copy_that_cannot_be_made_says_why(client, show, run_jobs):
    stored(show.source).write_text("overwritten")
    run_jobs("playback")
    answer = client.get(f"/media/shows/{show.id}")
    assert "not audio or video" in answer.json()["error"]["message"]
    assert "Retry-After" not in answer.headers
    stored(show.source).unlink()
    assert client.get(f"/media/shows/{show.id}").status_code == 410


def test_an_overwritten_original_is_neither_played_nor_shown(
    client, session, show, video, run_jobs, tmp_path
):
    (original := tmp_path / "show.mkv").write_bytes(video.read_bytes().replace(b"Lavf", b"Else"))
    show.source, show.in_place = str(original), True
    session.commit()
    assert client.get(f"/media/shows/{show.id}/frame").headers["Content-Type"].startswith("image/svg+xml")
    run_jobs("playback")
    assert (
        "has changed since it was added" in client.get(f"/media/shows/{show.id}").json()["error"]["message"]
    )

    assert client.post("/api/v1/shows", files={"file": video.read_bytes()}).json()["id"] == show.id
    run_jobs("playback")
    assert client.get(f"/media/shows/{show.id}").status_code == 200


def test_frames_are_kept_and_go_with_the_show(client, session, show, run_jobs):
    def frame(at):
        return client.get(f"/media/shows/{show.id}/frame", params={"at": at})

    assert frame(1).headers["Content-Type"] == "image/jpeg"
    run_jobs("playback")
    assert frame(1.2).content != frame(999).content
    assert {"1.jpg", "6.jpg"} < {path.name for path in folder_of(show.sha256).glob("frames/*")}
    show.analysis.has_video = False
    session.commit()
    assert frame(1).headers["Content-Type"].startswith("image/svg+xml")
    client.delete(f"/api/v1/shows/{show.id}")
    assert not folder_of(show.sha256).exists()


def test_a_sample_plays_as_sound_whatever_it_came_as(client, video, tmp_path):
    speaker = client.post("/api/v1/speakers", json={"name": "Ada"}).json()
    sample = client.post(
        f"/api/v1/speakers/{speaker['id']}/samples", files={"file": video.read_bytes()}
    ).json()
    (tmp_path / "sound").write_bytes(client.get(f"/media/samples/{sample['id']}").content)
    sound = probe(tmp_path / "sound")
    assert (sound.video, sound.tracks[0].codec, round(sound.seconds)) == (None, "aac", 6)


def test_old_thumbnails_expire():
    (frames := folder_of("a") / "frames").mkdir(parents=True)
    for path in (frames / "1.jpg", frames / "2.jpg", frames.with_name("track-1.mp4")):
        path.touch()
        os.utime(path, None if path.name == "2.jpg" else (0, 0))
    remove_old_frames()
    assert {path.name for path in frames.parent.rglob("*.*")} == {"2.jpg", "track-1.mp4"}
