import pytest

from app.jobs import handler
from app.jobs.registry import registry


@pytest.fixture
def declare(database, monkeypatch):
    """Declares a handler of the kind `test`, for this test only."""
    monkeypatch.setattr(registry(), "handlers", dict(registry().handlers))

    def declare(work=lambda run: None, **options):
        handler("test", **{"queue": "clips", "title": "Test"} | options)(work)

    return declare
