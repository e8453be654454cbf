"""An archive driven through its API, on the synthetic recordings and the real engine."""

import pytest

from app.features.demo import SUITE
from app.jobs import handler
from app.jobs.registry import registry
from tests.corpus import MODELS

NEWS, RADIO = SUITE / "shows/evening-news.mp4", SUITE / "shows/morning-radio.opus"


class Editor:
    """What a user does, a line each. `work()` stands for the workers."""

    news, radio = NEWS, RADIO

    def __init__(self, client, run_jobs):
        self.client, self._run_jobs = client, run_jobs

    def call(self, method, path, status=None, **request):
        response = self.client.request(method, f"/api/v1{path}", **request)
        assert response.status_code == status if status else response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path, **params):
        return self.call("GET", path, params=params)

    def items(self, path, **params):
        return self.get(path, **params)["items"]

    def refusal(self, method, path, status, **request):
        return self.call(method, path, status, **request)["error"]["message"]

    def work(self):
        return self._run_jobs("samples", "analysis", "matching")

    def sample(self, speaker_id, path):
        return self.call(
            "POST", f"/speakers/{speaker_id}/samples", 202, files={"file": (path.name, path.read_bytes())}
        )["id"]

    def enrol(self, first_name, as_name=None, samples=(1, 2)):
        [folder] = (SUITE / "speakers").glob(f"{first_name} *")
        speaker_id = self.call("POST", "/speakers", 201, json={"name": as_name or folder.name})["id"]
        for n in samples:
            self.sample(speaker_id, folder / f"sample-{n}.opus")
        return speaker_id

    def upload(self, path=RADIO, **fields):
        return self.call("POST", "/shows", 202, files={"file": (path.name, path.read_bytes())}, data=fields)[
            "id"
        ]

    def timeline(self, show_id):
        return self.items(f"/shows/{show_id}/segments")

    def at(self, show_id, second):
        return next(s for s in self.timeline(show_id) if s["start"] <= second < s["end"])

    def review(self, segment, speaker_id, **times):
        return self.call("PUT", f"/segments/{segment['id']}/review", json={"speaker_id": speaker_id, **times})


@pytest.fixture
def editor(client, run_jobs, configure, remembering):
    """On the default engine."""
    configure(models=MODELS)
    return Editor(client, run_jobs)


@pytest.fixture
def neural(editor, configure, shared):
    configure(engine="neural", models=shared / "models")
    return editor


@pytest.fixture
def declare(database, monkeypatch):
    """Declares a handler of the kind `test`, for this test only."""
    monkeypatch.setattr(registry(), "handlers", dict(registry().handlers))

    def declare(work=lambda run: None, queue="clips", **options):
        handler("test", **{"queue": registry().queues[queue], "title": "Test"} | options)(work)

    return declare
