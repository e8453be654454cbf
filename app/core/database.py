"""Sessions that behave alike on SQLite and PostgreSQL.

On both, a read sees what is committed and locks nothing. SQLite takes its one write lock at a
transaction's first write and makes other writers wait, so slow work belongs before that write.
"""

import logging
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, ClassVar

from sqlalchemy import (
    Connection,
    Dialect,
    Double,
    Engine,
    MetaData,
    Table,
    Text,
    create_engine,
    event,
    func,
    select,
)
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.orm import DeclarativeBase, Session, SessionTransaction
from sqlalchemy.pool import ConnectionPoolEntry
lazy from psycopg.abc import Buffer
lazy from psycopg.adapt import Loader

from app.core.columns import Int64, MessageText, UtcDateTime
from app.core.settings import get_settings
from celebvoices.base.messages import Message

log = logging.getLogger(__name__)
WRITE_WAIT_SECONDS = 300
IDLE_SECONDS = 1


def now() -> datetime:
    return datetime.now(UTC)


class Base(DeclarativeBase):
    type_annotation_map: ClassVar = {
        int: Int64,
        float: Double,
        str: Text,
        datetime: UtcDateTime,
        Message: MessageText,
    }
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )


@event.listens_for(Table, "after_parent_attach")
def _never_reuse_ids(table: Table, metadata: MetaData) -> None:
    """An old link or message must not lead to whatever was added after a deletion."""
    table.dialect_options["sqlite"]["autoincrement"] = True


def _prepare_sqlite(connection: sqlite3.Connection, record: object) -> None:
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_writing(connection: Connection, *_: object) -> None:
    driver: Any = connection.connection.driver_connection
    if not driver.in_transaction:
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _prepare_postgresql(connection: Any, record: object) -> None:
    class Number(Loader):
        """Sums of integers come back as integers, as they do from SQLite."""

        def load(self, data: Buffer) -> float:
            text = bytes(data)
            return int(text) if text.lstrip(b"-").isdigit() else float(text)

    connection.adapters.register_loader("numeric", Number)


def _ping_if_idle(dialect: Dialect, driver: Any, record: ConnectionPoolEntry, proxy: object) -> None:
    """`pool_pre_ping`, except for a connection that served a moment ago: a page takes one three times."""
    used_at, record.info["used_at"] = record.info.get("used_at", time.monotonic()), time.monotonic()
    if time.monotonic() - used_at > IDLE_SECONDS:
        try:
            dialect.do_ping(driver)
        except dialect.loaded_dbapi.Error as error:
            raise DisconnectionError from error


@cache
def connect(url: str) -> Engine:
    if url.startswith("sqlite"):
        options = {"timeout": WRITE_WAIT_SECONDS, "isolation_level": "IMMEDIATE"}
        engine = create_engine(url, connect_args=options, pool_size=20, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "savepoint", _begin_writing)
    else:
        # Compiling one of our short queries costs more than it saves.
        options = {"options": "-c jit=off -c timezone=UTC", "connect_timeout": 10}
        most = get_settings().database_connections
        engine = create_engine(url, connect_args=options, pool_size=most, max_overflow=0)
        event.listen(engine, "connect", _prepare_postgresql)
        event.listen(engine, "checkout", partial(_ping_if_idle, engine.dialect))
    return engine


def get_database() -> Engine:
    settings = get_settings()
    if not settings.database_url and not settings.data.is_dir():
        settings.folder()
    return connect(settings.database_url or f"sqlite:///{settings.data / 'celebvoices.db'}")


def map_into_memory(database: Engine) -> None:
    """Read SQLite faster, at the price of mapped pages that count towards the process's size."""
    if database.dialect.name == "sqlite":
        event.listen(database, "connect", lambda driver, _: driver.execute(f"PRAGMA mmap_size={2**30}"))


@contextmanager
def transaction() -> Iterator[Session]:
    """A session that commits when the block ends, and rolls back when it raises."""
    with Session(get_database(), expire_on_commit=False) as session:
        yield session
        session.commit()


def lock(session: Session, name: str) -> None:
    """Wait until no other transaction holds `name`, and hold it until this one ends."""
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        _begin_writing(connection)
    else:
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


def after_commit(session: Session, action: Callable[[], object]) -> None:
    """Do something that cannot be undone, such as deleting a file, only if the transaction commits."""
    session.connection()
    session.info.setdefault("after_commit", []).append(action)


@event.listens_for(Session, "after_commit")
def _run_actions(session: Session) -> None:
    if session.in_nested_transaction():
        return
    for action in session.info.pop("after_commit", []):
        try:
            action()
        except Exception:
            log.exception("A step after the commit failed")


@event.listens_for(Session, "after_transaction_end")
def _forget_actions(session: Session, ended: SessionTransaction) -> None:
    if ended.parent is None:
        session.info.pop("after_commit", None)
