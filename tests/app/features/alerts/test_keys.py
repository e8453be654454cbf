"""Destinations' secrets are in the database only encrypted, under a key that no backup holds."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from sqlalchemy import text
from standardwebhooks.webhooks import Webhook
from typer.testing import CliRunner

from app.cli.main import commands
from app.core import encryption
from app.core.database import get_database, transaction
from app.core.migrate import alembic_config, migrate
from app.core.settings import get_settings
from app.features.alerts.tables import Destination
from app.features.alerts.transports import new_secret
from tests.receivers import HttpReceiver

DESTINATIONS = "/api/v1/alerts/destinations"


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def hook():
    with HttpReceiver() as receiver:
        yield receiver


@pytest.fixture
def backed_up(client, hook, configure, tmp_path):
    """A backup with one webhook, its key and its signing secret. The archive is then a new, empty one."""
    secret = client.post(DESTINATIONS, json={"name": "Editor", "url": f"{hook.url}/hunter2"}).json()["secret"]
    file, key = tmp_path / "backup.tar", get_settings().data / "secret.key"
    made = run("backup", file)
    assert made.stdout == f"{file}\n" and str(key) in made.stderr
    assert not any(
        word.encode() in file.read_bytes() for word in ("hunter2", secret, key.read_text().strip())
    )
    assert key.stat().st_mode & 0o077 == 0
    configure(data=tmp_path / "new", database_url="")
    yield file, key, secret
    get_database().dispose()


def is_signed(client, hook, run_jobs, secret):
    client.post(f"{DESTINATIONS}/1/test")
    run_jobs("alerts")
    return Webhook(secret).verify(hook.received[-1].body, hook.received[-1].headers)["type"] == "test"


def test_with_its_key_a_restored_destination_goes_on(backed_up, client, hook, run_jobs):
    file, key, secret = backed_up
    run("restore", file, "--key", key)
    key.unlink()
    assert client.get(DESTINATIONS).json()["items"][0]["enabled"]
    assert is_signed(client, hook, run_jobs, secret)


@pytest.mark.parametrize("remembered", [True, False])
def test_without_it_the_destination_is_paused_until_its_secrets_are_given(
    backed_up, client, hook, run_jobs, remembered
):
    file, _, secret = backed_up
    assert "Editor" in run("restore", file).stdout
    [destination] = client.get(DESTINATIONS).json()["items"]
    assert (destination["enabled"], destination["needs_secrets"]) == (False, True)
    assert "Needs its address" in client.get("/alerts").text
    assert client.patch(f"{DESTINATIONS}/1", json={"enabled": True}).status_code == 422
    assert client.post(f"{DESTINATIONS}/1/test").status_code == 409
    given = {"enabled": True, "url": hook.url, "secret": secret if remembered else None}
    assert client.patch(f"{DESTINATIONS}/1", json=given | {"secret": "whsec_?"}).status_code == 422
    answer = client.patch(f"{DESTINATIONS}/1", json=given).json()
    assert is_signed(client, hook, run_jobs, secret if remembered else answer["secret"])


def test_an_earlier_releases_destinations_are_encrypted_and_go_on(configure, empty_database_url):
    settings = configure(database_url=empty_database_url)
    command.upgrade(alembic_config(get_database()), "0007")
    rows = [
        {"kind": "webhook", "url": "http://127.0.0.1/hunter2", "secret": new_secret()},
        {"kind": "apprise", "url": "json://127.0.0.1/hunter2", "secret": None},
    ]
    with transaction() as session:
        insert = (
            "INSERT INTO destinations (name, kind, url, address, secret, enabled, created_at) "
            "VALUES ('Editor', :kind, :url, '', :secret, true, '2026-01-01')"
        )
        session.execute(text(insert), rows)
    migrate()
    assert not any(b"hunter2" in file.read_bytes() for file in settings.data.glob("celebvoices.db*"))
    with transaction() as session:
        assert "hunter2" not in str(session.execute(text("SELECT * FROM destinations")).all())
        for number, row in enumerate(rows, 1):
            destination = session.get(Destination, number)
            assert (destination.url, destination.secret) == (row["url"], row["secret"])
    get_database().dispose()


def test_processes_that_start_together_agree_on_one_key():
    with ThreadPoolExecutor(8) as pool:
        assert [encryption.decrypt(each) for each in list(pool.map(encryption.encrypt, "abcdefgh"))] == list(
            "abcdefgh"
        )


def test_a_worker_with_another_key_says_so_and_sends_once_it_has_the_right_one(
    client, hook, configure, run_jobs
):
    configure(secret_key="a" * 32)
    client.post(DESTINATIONS, json={"name": "Editor", "url": hook.url})
    client.post(f"{DESTINATIONS}/1/test")
    assert not (get_settings().data / "secret.key").exists()
    configure(secret_key="b" * 32)
    run_jobs("alerts")
    assert "CELEBVOICES_SECRET_KEY" in client.get("/api/v1/alerts/deliveries").text
    configure(secret_key="a" * 32)
    client.post("/api/v1/alerts/deliveries/1/retry")
    run_jobs("alerts")
    assert len(hook.received) == 1
