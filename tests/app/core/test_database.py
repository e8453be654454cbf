from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from alembic import command
from sqlalchemy import func, select

from app.core.database import after_commit, connect, lock, transaction
from app.core.errors import Conflict
from app.core.migrate import alembic_config, migrate
from app.core.paging import Paging, paginate
from app.core.tables import AuditEvent
from celebvoices.base.messages import verbatim


def event(**values):
    return AuditEvent(**{"actor": "", "action": "", "detail": verbatim("")} | values)


def test_a_connection_that_the_server_dropped_while_idle_is_replaced(database, monkeypatch):
    monkeypatch.setattr("app.core.database.IDLE_SECONDS", 0)
    with database.connect() as idle, database.connect() as other:
        if database.dialect.name == "postgresql":
            dropped = idle.scalar(select(func.pg_backend_pid()))
            idle.close()
            assert other.scalar(select(func.pg_terminate_backend(dropped, 5000)))
    for _ in range(3):
        with transaction() as session:
            assert session.scalar(select(func.count(AuditEvent.id))) == 0


def test_the_migrations_make_exactly_the_models(database):
    command.check(alembic_config(database))


def test_an_archive_of_a_later_release_is_refused(database):
    with database.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Conflict, match="later release"):
        migrate()


def test_times_come_back_in_utc_and_sums_as_integers(session):
    session.add(event(at=datetime(2020, 7, 1, 12, tzinfo=ZoneInfo("Europe/Lisbon")), subject_id=2**40))
    moment, total = session.execute(select(func.max(AuditEvent.at), func.sum(AuditEvent.subject_id))).one()
    assert (moment, moment.tzinfo) == (datetime(2020, 7, 1, 11, tzinfo=UTC), UTC)
    assert (total, type(total)) == (2**40, int)


def test_an_id_is_never_reused(session):
    session.add(first := event())
    session.commit()
    session.delete(first)
    session.commit()
    session.add(second := event())
    session.commit()
    assert second.id > first.id


def test_writers_that_read_first_take_turns(session):
    session.add(counter := event(subject_id=0))
    session.commit()

    def increment(_):
        with transaction() as own:
            own.scalar(select(func.count(AuditEvent.id)))
            lock(own, "counter")
            own.get(AuditEvent, counter.id).subject_id += 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(increment, range(80)))
    session.refresh(counter)
    assert counter.subject_id == 80


def test_a_savepoint_commits_nothing(session):
    done = []
    with session.begin_nested():
        session.add(event())
        after_commit(session, lambda: done.append(True))
    session.rollback()
    session.commit()
    assert (session.scalar(select(func.count(AuditEvent.id))), done) == (0, [])


def test_paging_gives_every_row_once_among_equal_keys(session):
    session.add_all(event(at=datetime(2020, 1, 1 + number % 3, tzinfo=UTC)) for number in range(10))
    seen, cursor = [], None
    for _ in range(4):
        keys = (AuditEvent.at, AuditEvent.id)
        page = paginate(session, select(AuditEvent.id), Paging(cursor, 3), *keys, descending=True)
        seen += page.items
        cursor = page.next and page.next.partition("cursor=")[2]
    assert (seen, cursor) == ([9, 6, 3, 8, 5, 2, 10, 7, 4, 1], None)


def test_the_web_and_three_workers_fit_postgresqls_default_limit():
    pool = connect("postgresql+psycopg://127.0.0.1/never_opened").pool
    processes, supervisors = 2 + 3 * 2, 1 + 3
    assert processes * (pool.size() + pool._max_overflow) + supervisors <= 100 - 3
