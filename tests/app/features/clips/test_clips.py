import shutil
from datetime import timedelta

import numpy as np
import pytest
from sqlalchemy import update

from app.core.database import now
from app.features.clips import jobs
from app.features.clips.tables import Share
from app.features.demo import SUITE
from app.pipeline.playback.copies import folder_of
from celebvoices.media.probe import probe
from tests.airings import AWKWARD_NAME, air, enrol
from tests.recordings import ffmpeg, plain_sound, sound_time

RECORDING = "a" * 64


@pytest.fixture
def speaker(database):
    """Heard three times in a show, and again in its repeat. The demo's video is their playback copy."""
    folder_of(RECORDING).mkdir(parents=True)
    shutil.copy(SUITE / "shows/evening-news.mp4", folder_of(RECORDING) / "track-1.mp4")
    ze = enrol(AWKWARD_NAME)
    for aired_at in ("2024-05-01T20:00Z", "2024-05-01T23:00Z"):
        air(
            [(ze, 1, 2, "named"), (ze, 14, 15, "named"), (ze, 16, 17, "confirmed")],
            aired_at,
            sha256=RECORDING,
        )
    return ze


@pytest.fixture
def seconds_of(tmp_path):
    def measure(response):
        assert response.headers["content-type"] == "video/mp4", response.text
        (tmp_path / "clip.mp4").write_bytes(response.content)
        media = probe(tmp_path / "clip.mp4")
        assert media.video
        return pytest.approx(media.seconds, abs=0.2)

    return measure


def test_a_clip_has_its_lead_in_as_far_as_the_show_goes_back(client, speaker, seconds_of):
    clip = client.get("/api/v1/segments/2/clip.mp4?lead_in=3")
    assert seconds_of(clip) == 4
    assert 'filename="1-1-b-Ze-b-News-0-14.mp4"' in clip.headers["content-disposition"]
    assert seconds_of(client.get("/api/v1/segments/1/clip.mp4")) == 2


def test_a_reel_plays_nothing_twice(client_as, speaker, run_jobs, seconds_of):
    viewer = client_as("viewer")
    reel = viewer.post(f"/api/v1/speakers/{speaker}/reels", json={"day": "2024-05-01"}).json()
    assert viewer.get(f"/api/v1/reels/{reel['id']}/reel.mp4").status_code == 409
    assert run_jobs("clips") == []
    url = viewer.get(f"/api/v1/reels/{reel['id']}").json()["media_url"]
    assert seconds_of(viewer.get(url)) == 2 + 5
    page = viewer.get(f"/reels/{reel['id']}").text
    assert url in page and "<b>" not in page
    client_as("editor").delete("/api/v1/shows/1")
    assert viewer.get(url).status_code == 410
    assert viewer.post(f"/api/v1/speakers/{speaker}/reels", json={"day": "2024-05-02"}).status_code == 404


def test_clips_reels_and_shares_hold_their_sound_long_after_a_key_frame(client, speaker, run_jobs, tmp_path):
    one_key_frame = "-t 20 -s 96x64 -preset ultrafast -g 9999 -sc_threshold 0 -aac_coder fast"
    ffmpeg(
        "-i", SUITE / "shows/evening-news.mp4", one_key_frame, copy := folder_of(RECORDING) / "track-1.mp4"
    )
    original = plain_sound(copy)
    share = client.post("/api/v1/segments/3/shares", json={"lead_in": 4}).json()
    reel = client.post(f"/api/v1/speakers/{speaker}/reels", json={"day": "2024-05-01"}).json()
    assert run_jobs("clips") == []
    for url, last_second in (
        ("/api/v1/segments/3/clip.mp4?lead_in=3", 3),
        (share["media_url"], 4),
        (f"/api/v1/reels/{reel['id']}/reel.mp4", 6),
    ):
        (cut := tmp_path / "cut.mp4").write_bytes(client.get(url).content)
        heard = np.pad(plain_sound(cut), (0, 1600))
        assert sound_time(heard, original, 16) == pytest.approx((last_second, 1), abs=0.1)


def test_a_reel_obeys_the_channel_and_leaves_out_a_trimmed_repeat(client, database):
    ada = enrol("Ada")
    air([(ada, 14, 18, "confirmed")], "2024-05-01T20:00Z", sha256=RECORDING, channel="One")
    air(
        [(ada, 10, 20, "named"), (ada, 30, 31, "named")], "2024-05-01T23:00Z", sha256=RECORDING, channel="One"
    )
    air([(ada, 0, 100, "named")], "2024-05-01T10:00Z", channel="Two")
    for channel, seconds in (("One", 4 + 1), ("Two", 100), ("", 105)):
        wanted = {"day": "2024-05-01", "lead_in": 0, "channel": channel}
        assert client.post(f"/api/v1/speakers/{ada}/reels", json=wanted).json()["seconds"] == seconds
    assert client.post(f"/api/v1/speakers/{ada}/reels", json=wanted | {"band": "noon"}).status_code == 422


def test_a_clip_that_an_earlier_release_cut_is_thrown_away(client, speaker, seconds_of):
    (old := folder_of(RECORDING) / "clip-track-1-0-2000.mp4").write_text("silent")
    assert seconds_of(client.get("/api/v1/segments/1/clip.mp4")) == 2
    jobs.remove_old_clips()
    assert not old.exists()
    assert len(list(folder_of(RECORDING).glob("clip-*"))) == 1


def test_a_share_link_opens_its_clip_and_nothing_else(client, client_as, speaker, seconds_of, monkeypatch):
    share, stranger = client.post("/api/v1/segments/2/shares").json(), client_as(None)
    page = stranger.get(share["url"])
    assert "&lt;b&gt;Zé" in page.text and "<b>" not in page.text and "/shows/" not in page.text
    assert seconds_of(stranger.get(share["media_url"] + "?lead_in=60")) == 3
    token = {"Authorization": f"Bearer {share['url'].rpartition('/')[2]}"}
    assert stranger.get("/media/shows/1", headers=token).status_code == 401
    assert stranger.get(share["url"] + "x/clip.mp4").status_code == 404
    monkeypatch.setattr(jobs, "KEPT_SECONDS", -60)
    jobs.remove_old_clips()
    assert [path.name for path in folder_of(RECORDING).iterdir()] == ["track-1.mp4"]
    assert stranger.get(share["media_url"], headers={"Range": "bytes=0-9"}).status_code == 206


@pytest.mark.parametrize("end", ["revoked", "expired", "deleted"])
def test_a_share_link_ends(client, client_as, session, speaker, end):
    assert client_as("viewer").post("/api/v1/segments/2/shares").status_code == 403
    share = client.post("/api/v1/segments/2/shares", json={"expires_in_hours": 1}).json()
    if end == "expired":
        session.execute(update(Share).values(expires_at=now() - timedelta(seconds=1)))
        session.commit()
    else:
        client.delete(f"/api/v1/shares/{share['id']}" if end == "revoked" else "/api/v1/shows/1")
    for url in (share["url"], share["media_url"]):
        assert client_as(None).get(url).status_code == (404 if end == "deleted" else 410)


def test_the_clip_page_makes_a_link_that_is_shown_once(client, speaker):
    form = {"title": "", "lead_in": 5, "expires_in_hours": 24}
    assert "/share/cv_" in client.post("/segments/2/clip", data=form).text
    for path in ("/segments/2/clip", "/shares"):
        text = client.get(path).text
        assert "&lt;b&gt;Zé" in text and "<b>" not in text and "/share/cv_" not in text
    assert client.get("/api/v1/shares").json()["items"][0]["start"] == 9
