"""Data folders of earlier releases, with synthetic voices, each beside what the API answered then."""

import json
import subprocess
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from app.accounts import credentials, users
from app.database import transaction
from app.migrate import migrate
from app.operations.doctor import check_files
from tests.main_job import enrol

ARCHIVES = sorted((Path(__file__).parent / "archives").glob("*.tar.gz"))


def known_then(now, then):
    """An answer without the fields that were added since."""
    if isinstance(then, dict):
        return {key: known_then(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_an_old_data_folder_opens_whole(archive, tmp_path, configure, application, run_jobs):
    subprocess.run(["tar", "-xzf", archive, "-C", tmp_path], check=True)
    configure(data=tmp_path / "data", database_url="", engine="classic")
    migrate()
    with transaction() as session:
        _, token = credentials.issue(session, users.owner(session), "token")
    client = TestClient(application, headers={"Authorization": f"Bearer {token}"})

    for url, then in json.loads((tmp_path / "answers.json").read_text()).items():
        assert known_then(client.get(url).json(), then) == then
    assert [verdict for verdict, _ in check_files()] == ["ok"]

    # It goes on working: queued jobs finish, and a new speaker is found in its show.
    newcomer = enrol(client, "Cora Mirage")
    assert run_jobs() == []
    assert client.get("/api/v1/shows/1").json()["status"] == "ready"
    for speaker_id in (1, newcomer):
        url = f"/api/v1/speakers/{speaker_id}/segments?status=named&status=suggested&status=confirmed"
        assert client.get(url).json()["items"]
