import json
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from fastapi.testclient import TestClient
from sqlalchemy import select

from app.archive.counting.speakers import last_heard
from app.archive.tables.speakers import Speaker
from app.core.database import get_database, transaction
from app.core.migrate import alembic_config, migrate
from app.core.tables import AuditEvent
from app.features.accounts import users
from app.features.operations.doctor import check_files
from app.jobs import Job
from app.pipeline.upgrade.service import follow_release
from app.web import credentials
from tests.main_job import enrol
from tests.old_archives import ARCHIVES, METHOD_1, move_to, unpack
from tests.processes import wait_until

CORRECTED = {"last_heard_at", "rule"}


def known_then(now, then):
    """An answer without the fields that were added since, and with those that were corrected as they were."""
    if isinstance(then, dict):
        return then | {key: known_then(now[key], then[key]) for key in then.keys() - CORRECTED}
    if isinstance(then, list):
        return [known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_an_old_data_folder_opens_whole(
    archive, tmp_path, configure, application, run_jobs, request, empty_database_url
):
    configure(data=(data := unpack(archive, tmp_path)), database_url=empty_database_url, engine="classic")
    if empty_database_url:
        move_to(get_database(), data / "celebvoices.db")
    if archive == METHOD_1:
        configure(models=request.getfixturevalue("shared") / "models")
    migrate()
    command.check(alembic_config(get_database()))
    with transaction() as session:
        _, token = credentials.issue(session, users.owner(session), "token")
    client = TestClient(application, headers={"Authorization": f"Bearer {token}"})

    for url, then in json.loads((tmp_path / "answers.json").read_text()).items():
        assert known_then(client.get(url).json(), then) == then
    assert [verdict for verdict, _ in check_files()] == ["ok"]
    configure(words="")
    assert client.get("/api/v1/words").json()["choice"] == "ask"
    with transaction() as session:
        for speaker in session.scalars(select(Speaker)).all():
            last = last_heard(session, speaker.id)
            assert speaker.last_heard_at == (last and last.at)

    # It goes on working: queued jobs finish, it is upgraded, and a new speaker is found in its show.
    follow_release()
    newcomer = enrol(client, "Cora Mirage")
    assert run_jobs() == []
    show = client.get("/api/v1/shows/1").json()
    assert (show["status"], show["awaits_upgrade"], show["error"]) == ("ready", False, None)
    for speaker_id in (1, newcomer):
        url = f"/api/v1/speakers/{speaker_id}/segments?status=named&status=suggested&status=confirmed"
        assert client.get(url).json()["items"]


def test_serving_an_old_data_folder_upgrades_it(tmp_path, start_server, shared):
    with start_server(data=unpack(METHOD_1, tmp_path), database_url="", models=shared / "models") as server:
        wait_until(lambda: server.api.get("/api/v1/archive").json()["waiting_shows"] == 0)
        jobs = server.api.get("/api/v1/jobs").json()["items"]
        assert [job["subject_id"] for job in jobs if job["kind"] == "analyse"][:4] == [3, 1, 2, 3]
        shows = server.api.get("/api/v1/shows").json()["items"]
        assert [(show["status"], show["error"], show["notes"]) for show in shows] == [("ready", None, [])] * 3


def test_stored_sentences_become_codes_that_read_the_same(tmp_path, configure):
    configure(data=(data := unpack(METHOD_1, tmp_path)), database_url="")
    causes = {
        "a: b.ts: The file is empty.": "in_file",
        "The worker crashed, on each of 5 attempts. The file may be damaged.": "crashed_for_good",
        "The file cannot be read: Permission denied.": "cannot_open",
        "No longer needed.": "not_needed",
        "Nobody {ever} wrote this.": "text",
    }
    with closing(sqlite3.connect(data / "celebvoices.db")) as old, old:
        old.executemany("UPDATE jobs SET cause = ? WHERE id = ?", zip(causes, range(1, 6), strict=True))
        details = [detail for (detail,) in old.execute("SELECT detail FROM audit_events ORDER BY id")]
    migrate()
    with transaction() as session:
        stored = session.scalars(select(Job.cause).where(Job.id <= 5).order_by(Job.id))
        assert {str(cause): cause.code for cause in stored} == causes
        logged = session.scalars(select(AuditEvent.detail).order_by(AuditEvent.id)).all()
    assert list(map(str, logged)) == details
    assert {"sample_of", "review_times", "with_descriptions"} <= {detail.code for detail in logged}
