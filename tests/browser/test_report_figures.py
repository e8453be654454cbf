"""What a reader far from the archive is told of days, gaps and reels."""

from playwright.sync_api import expect

from app.features.demo import SUITE
from tests.recordings import ffmpeg


def test_days_gaps_and_reels_are_as_aired(start_server, open_page, tmp_path):
    ffmpeg("-t 20 -i", SUITE / "shows/morning-radio.opus", "-ar 16000", whole := tmp_path / "whole.wav")
    sound = whole.read_bytes()
    with start_server() as server:

        def post(path, **request):
            return server.api.post(f"/api/v1{path}", **request).raise_for_status().json()["id"]

        ana, details = (
            post("/speakers", json={"name": "Ana"}),
            {"aired_at": "2024-07-01", "zone": "Asia/Tokyo"},
        )
        one = post("/shows", files={"file": ("one.wav", sound)}, data=details | {"channel": "One"})
        cut = {"file": ("two.wav", sound[: len(sound) // 2])}
        two = post("/shows", files=cut, data=details | {"channel": "Two"})
        server.wait_for_jobs()
        for show, end in ((one, 8), (two, 5)):
            post(f"/shows/{show}/segments", json={"speaker_id": ana, "start": 2, "end": end})
        server.wait_for_jobs()

        page = open_page(server)
        page.set_default_timeout(30000)
        server.sign_in(page)
        page.goto(f"/shows/{two}")
        expect(page.get_by_text("The recording is truncated")).to_be_visible(timeout=5000)
        page.goto(f"/speakers/{ana}")
        expect(page.get_by_text("last heard")).to_have_text("last heard 1 Jul 2024", timeout=5000)
        page.goto("/reports/daily?day=2024-07-01")
        expect(page.get_by_text("1 show was only partly heard")).to_be_visible(timeout=5000)
        expect(page.get_by_text("in 2 shows")).to_be_visible(timeout=5000)

        page.goto("/reports/daily?day=2024-07-01&channel=One")
        expect(page.get_by_text("only partly heard")).to_have_count(0, timeout=5000)
        page.get_by_role("button", name="Make a reel").click()
        page.wait_for_url("**/reels/*")
        assert server.api.get(page.url.replace("/reels/", "/api/v1/reels/")).json()["seconds"] == 8
