"""Fixtures for every test. `TEST_POSTGRESQL_URL` names a server to use in place of SQLite."""

import hashlib
import os
import shutil
import uuid
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings
from sqlalchemy import create_engine, make_url, select

from app.core.database import get_database, transaction
from app.core.migrate import migrate
from app.core.parts import load_tables
from app.core.settings import get_settings
from app.features.demo.service import load_demo
from app.jobs import Job
from app.jobs.registry import registry
from app.jobs.runner import run_next
from app.web import credentials
from app.web.application import create_app
from app.web.tables import User
from app.wiring import wire
from tests.corpus import MODELS, SHARED
from tests.processes import Server
lazy from celebvoices.voices.engine import Engine

POSTGRESQL = os.environ.get("TEST_POSTGRESQL_URL")
_heard = {}

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
collect_ignore = ["acceptance"]
wire()
load_tables()


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="Leave out the tests that use no database.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database-only"):
        items[:] = [
            item
            for item in items
            if {"database", "start_server", "empty_database_url"} & {*item.fixturenames}
        ]


def pytest_sessionfinish(session):
    """A skipped test is a check that was not made, which CI does not accept."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TEST_FORBID_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nNo test may be skipped when TEST_FORBID_SKIPS is set.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("needs the corpus of real speech in ../shared")
    return SHARED


@contextmanager
def new_database(template="template0"):
    """The URL of a PostgreSQL database that lasts for the block, or the empty one of SQLite."""
    if not POSTGRESQL:
        yield ""
        return
    url = make_url(POSTGRESQL).set(drivername="postgresql+psycopg")
    name = f"test_{uuid.uuid4().hex}"
    server = create_engine(url, isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture
def configure(monkeypatch):
    """Change settings for this test: `configure(retention_days=1)`."""

    def change(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"CELEBVOICES_{name.upper()}", str(value))
        get_settings.cache_clear()
        return get_settings()

    return change


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, configure, tmp_path_factory):
    """No test sees the developer's archive or settings."""
    for name in [name for name in os.environ if name.startswith("CELEBVOICES_")]:
        monkeypatch.delenv(name)
    configure(data=tmp_path_factory.mktemp("data"), broker_url="memory://", min_free_bytes=0, words="off")


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    with new_database() as url:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CELEBVOICES_DATA", str(folder))
            patch.setenv("CELEBVOICES_DATABASE_URL", url)
            get_settings.cache_clear()
            migrate()
            get_database().dispose()
        yield make_url(url).database if url else folder / "celebvoices.db"


@pytest.fixture
def database(_migrated, configure):
    """An empty archive, which `transaction()` and the clients reach."""
    with new_database(_migrated) as url:
        settings = configure(database_url=url)
        if not url:
            shutil.copy(_migrated, settings.data)
        engine = get_database()
        yield engine
        engine.dispose()


@pytest.fixture
def session(database):
    """Commit it before a client or a job should see its changes."""
    with transaction() as session:
        yield session
        session.rollback()


@pytest.fixture(scope="session")
def application():
    return create_app()


@pytest.fixture
def client_as(application, database):
    """Makes a client with the token of a new user of that role, or a stranger's for None."""

    def make(role):
        if role is None:
            return TestClient(application)
        with transaction() as session:
            user = session.scalar(select(User).filter_by(name=role)) or User(
                name=role, name_key=role, role=role
            )
            _, token = credentials.issue(session, user, "token", "tests")
        return TestClient(application, headers={"Authorization": f"Bearer {token}"})

    return make


@pytest.fixture
def client(client_as):
    return client_as("admin")


@pytest.fixture
def run_jobs(database):
    """Runs the jobs that are due, here and now, until none is left. Returns the causes of failed jobs."""

    def run(*queues):
        while any(run_next(queue) for queue in queues or registry().queues):
            pass
        with transaction() as session:
            return list(map(str, session.scalars(select(Job.cause).filter_by(status="failed"))))

    return run


def _remembering(describe):
    """The same sound gives the same description, so the networks hear each recording once a test run."""

    def remembered(engine, blocks, **options):
        blocks = list(blocks)
        key = (
            describe.__name__,
            engine.model,
            hashlib.sha256(b"".join(b.tobytes() for b in blocks)).digest(),
        )
        if key not in _heard:
            _heard[key] = describe(engine, blocks, **options)
        return _heard[key]

    return remembered


@pytest.fixture
def remembering(monkeypatch):
    for name in ("analyse", "describe_sample"):
        monkeypatch.setattr(Engine, name, _remembering(getattr(Engine, name)))


@pytest.fixture
def demo_archive(database, configure, run_jobs, remembering):
    """The demo's speakers and shows, analysed."""
    configure(models=MODELS)
    load_demo()
    assert run_jobs() == []


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """`with start_server(*arguments, **settings) as server` serves a new archive for real."""

    @contextmanager
    def start(*arguments, **settings):
        with new_database() as url:
            defaults = {"data": tmp_path_factory.mktemp("served"), "database_url": url, "models": MODELS}
            with Server(*arguments, **defaults | settings) as server:
                yield server

    return start


@pytest.fixture
def empty_database_url():
    """For a second archive: a PostgreSQL database without tables, or the empty URL of SQLite."""
    with new_database() as url:
        yield url
