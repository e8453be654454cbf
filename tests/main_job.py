"""The main job through the API, on the demo's recordings, for tests of whole installations."""

from app.features.demo import SUITE
from tests.processes import wait_until

SHOW = SUITE / "shows" / "evening-news.mp4"


def upload(api, url, path, **fields):
    answer = api.post(url, files={"file": (path.name, path.read_bytes())}, data=fields)
    assert answer.status_code == 202, answer.text
    return answer.json()["id"]


def enrol(api, name="Bruno Figment"):
    speaker_id = api.post("/api/v1/speakers", json={"name": name}).json()["id"]
    for sample in sorted((SUITE / "speakers" / name).iterdir()):
        upload(api, f"/api/v1/speakers/{speaker_id}/samples", sample)
    return speaker_id


def ended(api, show_id):
    """The show once it is ready or has failed, and None until then."""
    show = api.get(f"/api/v1/shows/{show_id}").json()
    return show if show["status"] in ("ready", "failed") else None


def do_main_job(api):
    """Enrol a speaker and upload a show; then their turn is listed, on their page too, and plays."""
    speaker_id = enrol(api)
    show_id = upload(api, "/api/v1/shows", SHOW)
    show = wait_until(lambda: ended(api, show_id))
    assert show["status"] == "ready", show
    found = api.get(f"/api/v1/speakers/{speaker_id}/segments?status=named&status=suggested").json()["items"]
    assert any(segment["start"] < 20 < segment["end"] for segment in found), found
    wait_until(lambda: api.get(found[0]["media_url"], headers={"Range": "bytes=0-99"}).status_code == 206)
    assert "Bruno Figment" in api.get(f"/speakers/{speaker_id}").text
    assert api.get("/static/vendor/htmx.min.js").is_success
