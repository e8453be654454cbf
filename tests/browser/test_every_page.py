"""What must hold on every page: it is accessible, it fits a phone, and a name stays text."""

import pytest

from app.web.application import route_table
from tests.browser.audit import faults_of
from tests.browser.newsroom import AWKWARD, days_ago

# Files, fragments and redirects; and the API's reference, which is Swagger UI's own page.
NOT_PAGES = ("/api/", "/media/", "/feeds/", "/healthz", "/metrics", "/docs", "/login/", "/speakers/choices")
NOT_PAGES_EITHER = (
    "/shows/{show_id}/transcript",
    "/shows/{show_id}/clip",
    "/quotes/chart",
    "/share/{token}/clip.vtt",
    "/segments/{segment_id}",
    "/segments/{segment_id}/summary",
    "/share/{token}/clip.mp4",
)


@pytest.fixture(scope="module")
def addresses(newsroom):
    """Every page of the application, about the speaker with the awkward name wherever it has a subject."""
    speaker, day = newsroom.speakers["Reader 908"], str(days_ago(10))
    segment = newsroom.items(f"/speakers/{speaker}/segments")[0]
    group = {"role": AWKWARD, "memberships": [{"group": AWKWARD}]}
    newsroom.call("PATCH", f"/speakers/{speaker}", json=group)
    newsroom.call("PUT", f"/segments/{segment['id']}/review", json={"speaker_id": speaker})
    destination = {"name": AWKWARD, "url": f"{newsroom.server.url}/unused", "speaker_ids": [speaker]}
    ids = {
        "speaker_id": speaker,
        "segment_id": segment["id"],
        "show_id": segment["show_id"],
        "voice_id": newsroom.items("/voices")[0]["id"],
        "destination_id": newsroom.call("POST", "/alerts/destinations", json=destination)["id"],
        "search_id": newsroom.call("POST", "/searches", json={"name": AWKWARD, "speaker_id": speaker})["id"],
        "reel_id": newsroom.call("POST", f"/speakers/{speaker}/reels", json={"day": day})["id"],
        "token": newsroom.call("POST", f"/segments/{segment['id']}/shares", json={})["url"].split("/")[-1],
    }
    clip = {"file": (AWKWARD, newsroom.samples("Reader 908")[0].read_bytes())}
    search = newsroom.call("POST", "/voice-searches?wait=50", files=clip)
    paths = [path for path, methods, _ in route_table() if "GET" in methods and path not in NOT_PAGES_EITHER]
    yield [path.format(**ids) for path in paths if not path.startswith(NOT_PAGES)] + [
        f"/shows/{segment['show_id']}?t={segment['start']}&end={segment['end']}",
        f"/review?status=named&speaker_id={speaker}",
        f"/reports/daily?day={day}",
        "/reports?by=group",
        f"/voices/search?search_id={search['id']}",
        "/speakers/999999",
    ]
    newsroom.call("DELETE", f"/searches/{ids['search_id']}")
    newsroom.call("DELETE", f"/alerts/destinations/{ids['destination_id']}")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page(page, addresses, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    faults, naming = [], []
    for address in addresses:
        assert page.goto(address).status == (404 if "999999" in address else 200), address
        faults += [f"{address}: {fault}" for fault in faults_of(page)]
        if page.locator("b", has_text="Zé").count() or "&lt;" in page.locator("body").inner_text():
            faults.append(f"{address} does not keep the name as it was typed")
        if AWKWARD in page.locator("main").inner_text():
            naming.append(address)
    assert faults == []
    assert {"/", "/speakers", "/shows", "/reports", "/audit"} <= set(naming)
