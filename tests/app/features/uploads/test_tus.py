import base64
import hashlib
import os
import random

import pytest

from app.archive.tables.shows import Show
from app.core.settings import get_settings
from app.core.storage import stored
from app.features.uploads import resumable
from app.features.uploads.jobs import discard_leftovers

SIZE = 3_000_000
CONTENT = random.Random(0).randbytes(SIZE)
TUS = {"Tus-Resumable": "1.0.0"}


def begin(client, size=SIZE, **fields):
    metadata = ",".join(f"{key} {base64.b64encode(value.encode()).decode()}" for key, value in fields.items())
    return client.post(
        "/api/v1/uploads", headers=TUS | {"Upload-Length": str(size), "Upload-Metadata": metadata}
    )


def send(client, url, offset, content):
    headers = TUS | {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
    return client.patch(url, headers=headers, content=content)


@pytest.mark.parametrize("restarted", [False, True])
def test_an_upload_resumes_and_becomes_one_show(client, session, restarted):
    details = {
        "filename": "Olá.ts",
        "channel": "RTP1",
        "aired_at": "2011-04-04T20:00",
        "zone": "Europe/Lisbon",
    }
    url = begin(client, **details).headers["Location"]
    assert send(client, url, 0, CONTENT[:1_500_001]).status_code == 204
    if restarted:
        resumable._hashes.clear()
    assert client.head(url, headers=TUS).headers["Upload-Offset"] == "1500001"
    assert send(client, url, 7, CONTENT[7:]).status_code == 409
    show_id = send(client, url, 1_500_001, CONTENT[1_500_001:]).headers["Show-Id"]

    assert client.head(url, headers=TUS).headers["Show-Id"] == show_id
    show = session.get(Show, int(show_id))
    assert (show.title, show.channel_name, show.zone, show.aired_at.hour) == (
        "Olá",
        "RTP1",
        "Europe/Lisbon",
        19,
    )
    assert show.sha256 == hashlib.sha256(CONTENT).hexdigest()
    assert stored(show.source).read_bytes() == CONTENT
    assert not list(get_settings().data.rglob("data"))


def test_the_files_name_fills_in_what_is_not_given(client):
    show_id = begin(client, size=0, filename="RTP1_20110404_2000.ts", channel="TVI").headers["Show-Id"]
    show = client.get(f"/api/v1/shows/{show_id}").json()
    assert (show["channel"], show["aired_at"]) == ("TVI", "2011-04-04T20:00:00Z")


def test_what_would_fail_at_the_end_is_refused_at_the_start(client, configure):
    assert begin(client, size=51 * 10**9).status_code == 413
    assert "aired_at" in begin(client, aired_at="yesterday").json()["error"]["message"]
    assert client.post("/api/v1/uploads", headers={"Upload-Length": "1"}).status_code == 412
    configure(min_free_bytes=2**60)
    assert begin(client).status_code == 507


def test_a_full_disk_only_pauses_an_upload(client, configure):
    url = begin(client, size=6).headers["Location"]
    send(client, url, 0, b"abc")
    configure(min_free_bytes=2**60)
    assert send(client, url, 3, b"def").status_code == 507
    configure(min_free_bytes=0)
    assert send(client, url, 3, b"defg").status_code == 413
    assert "Show-Id" in send(client, url, 3, b"def").headers


def test_an_upload_is_its_senders_alone(client, client_as):
    url = begin(client).headers["Location"]
    assert send(client_as("editor"), url, 0, b"x").status_code == 404
    assert begin(client_as("viewer")).status_code == 403
    assert client.delete(url, headers=TUS).status_code == 204
    assert client.head(url, headers=TUS).status_code == 404


def test_only_an_abandoned_upload_is_discarded(client):
    old, fresh = (begin(client).headers["Location"] for _ in range(2))
    folder = get_settings().folder("tmp", "resumable", old.rpartition("/")[2])
    for path in (folder / "data", folder):
        os.utime(path, (0, 0))
    discard_leftovers()
    assert [client.head(url, headers=TUS).status_code for url in (old, fresh)] == [404, 200]


def test_a_post_stands_for_the_method_that_it_names(client):
    def post(method, offset=0, content=b""):
        headers = {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        return client.post(url, headers=TUS | headers | {"X-HTTP-Method-Override": method}, content=content)

    url = begin(client).headers["Location"]
    assert post("PATCH", 0, CONTENT[:2_500_000]).status_code == 204
    assert post("HEAD").headers["Upload-Offset"] == "2500000"
    late = post("PATCH", 7, b"x")
    assert (late.status_code, late.headers["Upload-Offset"]) == (409, "2500000")
    assert [post(method).status_code for method in ("PUT", "DELETE", "HEAD")] == [422, 204, 404]


def test_a_duplicate_is_reported(client):
    first, second = (begin(client, size=0, filename=name).headers for name in ("a.ts", "b.ts"))
    assert first["Show-Id"] == second["Show-Id"]
    assert (first.get("Show-Duplicate"), second.get("Show-Duplicate")) == (None, "true")
    assert client.post("/api/v1/shows", files={"file": ("c.ts", b"")}).headers["Show-Duplicate"] == "true"
