import os
import sqlite3

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event
from typer.testing import CliRunner

from app.cli.serve import commands
from app.core.database import get_database
from app.core.migrate import migrate
from app.core.settings import get_settings
from app.features.operations import doctor
from celebvoices.runtime.networks import SEGMENTATION, VOICE, fetch
from tests.main_job import SHOW, upload
from tests.processes import free_port


def findings(name):
    return [(verdict, text) for _, verdict, text in doctor.examine(name)]


@pytest.mark.parametrize("name", ["ffmpeg", "database", "broker", "files"])
def test_doctor_passes_a_sound_installation(database, name):
    assert [verdict for verdict, _ in findings(name)] == ["ok"]


def test_doctor_names_missing_and_orphaned_files(client):
    upload(client, "/api/v1/shows", SHOW)
    (stored,) = get_settings().folder("shows").iterdir()
    os.utime(orphan := stored.rename(stored.with_name("stray")), (0, 0))
    (failure, missing), (warning, orphaned) = findings("files")
    assert (failure, warning) == ("FAILED", "warning")
    assert str(stored) in missing
    assert str(orphan) in orphaned


def test_doctor_notices_a_dead_broker_no_ffmpeg_and_a_full_disk(configure, monkeypatch, tmp_path):
    configure(broker_url=f"redis://:secret@127.0.0.1:{free_port()}/0", min_free_bytes="1EB")
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("broker", "ffmpeg", "disk"):
        ((verdict, text),) = findings(name)
        assert verdict == "FAILED"
        assert "secret" not in text


def test_damaged_weights_fail_doctor_and_keep_shows_waiting(editor, configure, tmp_path):
    weights = bytearray(fetch(SEGMENTATION, None).read_bytes())
    weights[1_000_000:2_000_000] = bytes(1_000_000)
    (damaged := tmp_path / SEGMENTATION.file_name).write_bytes(weights)
    configure(models=tmp_path, engine="auto")
    (tmp_path / VOICE.file_name).write_bytes(b"half a download")
    ((verdict, text),) = findings("networks")
    assert (verdict, text.partition(",")[0]) == ("FAILED", f"{damaged} is damaged")
    show_id = editor.upload()
    assert editor.work() == []
    assert f"{damaged} is damaged" in editor.get(f"/shows/{show_id}")["waiting_for"]
    damaged.unlink()
    assert [verdict for verdict, _ in findings("networks")] == ["ok", "FAILED"]


def test_start_up_names_what_the_machine_lacks(configure, monkeypatch, tmp_path):
    for program in ("ffmpeg", "ffprobe"):
        (tmp_path / program).write_text("#!/bin/sh\necho aac mpeg4\n")
        (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.machine", lambda: "armv7l")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    configure(database_url="")
    started = CliRunner().invoke(commands, ["worker"])
    assert "on armv7l is not supported" in started.output
    assert "cannot encode H.264" in started.output
    assert "3.35 or later" in str(started.exception)
    monkeypatch.setattr("platform.system", lambda: "Windows")
    assert "WSL" in str(CliRunner().invoke(commands, ["serve"]).exception)


def test_metrics_count_shows_and_jobs(client):
    upload(client, "/api/v1/shows", SHOW)
    families = text_string_to_metric_families(client.get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert values["celebvoices_shows", "queued"] == 1
    assert values["celebvoices_jobs", "analysis", "queued"] == 1
    assert values["celebvoices_workers", "analysis"] == 0


def test_a_full_disk_refuses_an_upload_and_keeps_serving(client, configure):
    configure(min_free_bytes="1EB")
    answer = client.post("/api/v1/shows", files={"file": SHOW.read_bytes()})
    assert (answer.status_code, answer.json()["error"]["code"]) == (507, "disk_full")
    assert client.get("/api/v1/shows").json()["items"] == []
    configure(min_free_bytes=0)
    upload(client, "/api/v1/shows", SHOW)


def test_a_database_that_cannot_grow_says_so_and_recovers(configure, client_as):
    configure(database_url="")
    migrate()
    client = client_as("editor")

    def forbid_growth(connection, *_):
        connection.execute("PRAGMA max_page_count=1")

    event.listen(get_database(), "checkout", forbid_growth)
    for number in range(500):
        if not (answer := client.post("/api/v1/speakers", json={"name": f"{number:x>200}"})).is_success:
            break
    assert (answer.status_code, answer.json()["error"]["code"]) == (507, "disk_full")
    event.remove(get_database(), "checkout", forbid_growth)
    get_database().dispose()
    assert len(client.get("/api/v1/speakers?limit=1000").json()["items"]) == number
    assert client.post("/api/v1/speakers", json={"name": "After"}).status_code == 201
