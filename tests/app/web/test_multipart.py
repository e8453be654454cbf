import hashlib
import random

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from app.core.settings import get_settings
from app.web.error_responses import handle_errors
from app.web.multipart import Uploaded
from celebvoices.media import limits

FORM = {"Content-Type": "multipart/form-data; boundary=cut"}
FILE_PART = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.mp4"\r\n\r\nabc'


@pytest.fixture
def post():
    app = FastAPI()
    handle_errors(app)

    @app.post("/")
    def receive(upload: Uploaded):
        stored = hashlib.sha256(upload.path.read_bytes()).hexdigest()
        return {**vars(upload), "stored": stored}

    yield lambda **request: TestClient(app).post("/", **request)
    assert not [path for path in get_settings().data.rglob("*") if path.is_file()]


def test_the_file_and_fields_arrive_whole(post):
    content = random.Random(0).randbytes(3_000_000)
    got = post(files={"file": ("C:\\tv/Olá 50%.MP4", content)}, data={"title": "Zé\r\n--"}).json()
    assert got["sha256"] == got["stored"] == hashlib.sha256(content).hexdigest()
    assert (got["filename"], got["size_bytes"]) == ("Olá 50%.MP4", len(content))
    assert got["fields"] == {"title": "Zé\r\n--"}


@pytest.mark.parametrize(
    ("request_parts", "cause"),
    [
        ({"json": {}}, "part named `file`"),
        ({"files": {"video": ("a", b"x")}}, "part named `file`"),
        ({"files": [("file", ("a", b"x")), ("file", ("b", b"y"))]}, "one file"),
        ({"content": FILE_PART, "headers": FORM}, "before it was complete"),
        ({"content": b"--cut\r\n\x00\r\n\r\n", "headers": FORM}, "malformed"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(post, request_parts, cause):
    response = post(**request_parts)
    assert response.status_code == 422
    assert cause in response.json()["error"]["message"]


def test_an_announced_size_past_the_limit_is_refused_unread(post):
    response = post(content=FILE_PART, headers=FORM | {"Content-Length": str(51 * 10**9)})
    assert (response.status_code, response.json()["error"]["message"]) == (413, str(limits.TOO_LARGE))


def test_an_unannounced_size_is_limited_too(post, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    assert post(content=iter([FILE_PART, bytes(2000), b"\r\n--cut--"]), headers=FORM).status_code == 413


def test_a_full_disk_is_named(post, configure):
    configure(min_free_bytes=2**60)
    assert post(files={"file": ("a", b"x")}).json()["error"]["code"] == "disk_full"
