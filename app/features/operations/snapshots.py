"""Copies the database to and from a SQLite file, so that one backup serves both kinds of database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Connection, Table, Text, cast, column, func, select, table, text

from app.core.database import Base, connect, get_database
from app.core.migrate import migrate
from app.core.parts import load_tables

BATCH_ROWS = 5000


def _tables() -> list[Table]:
    load_tables()
    return Base.metadata.sorted_tables


@contextmanager
def _sqlite_file(path: Path) -> Iterator[Connection]:
    """The file at this release's schema."""
    database = connect(f"sqlite:///{path}")
    migrate(database)
    with database.begin() as connection:
        yield connection
    database.dispose()


def _sequence(source: Table) -> Any:
    key = source.autoincrement_column
    return None if key is None else func.pg_get_serial_sequence(source.name, key.name)


def _last_id(connection: Connection, source: Table) -> int:
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name").bindparams(name=source.name)
        return int(connection.scalar(query) or 0)
    return int(connection.scalar(select(func.pg_sequence_last_value(_sequence(source)))) or 0)


def _set_last_id(connection: Connection, target: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (target.name,))
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (target.name, last))
    else:
        connection.execute(select(func.setval(_sequence(target), last)))


def _copy_rows(source: Connection, target: Connection) -> None:
    for each in reversed(_tables()):
        target.execute(each.delete())
    for each in _tables():
        # JSON travels as its text, which keeps a missing value apart from JSON's null.
        read = [cast(c, Text).label(c.name) if isinstance(c.type, JSON) else c for c in each.c]
        write = table(
            each.name, *(column(c.name, None if isinstance(c.type, JSON) else c.type) for c in each.c)
        )
        query = select(*read).order_by(*each.primary_key).execution_options(yield_per=BATCH_ROWS)
        # A row may refer to a later one of its own table, so those references are filled in afterwards.
        inward = [key.parent for key in each.foreign_keys if key.references(each)]
        unset = {reference.name: None for reference in inward}
        for rows in source.execute(query).mappings().partitions():
            target.execute(write.insert(), [dict(row) | unset for row in rows])
        for reference in inward:
            for row_id, value in source.execute(select(each.c.id, reference).where(reference.is_not(None))):
                target.execute(each.update().filter_by(id=row_id).values({reference: value}))
        if each.autoincrement_column is not None and (last := _last_id(source, each)):
            _set_last_id(target, each, last)


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def freeze(connection: Connection) -> None:
    """From now on this connection sees the database as it is, whatever others write."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execution_options(isolation_level="REPEATABLE READ")
    connection.exec_driver_sql("SELECT * FROM alembic_version").all()


def save_snapshot(frozen: Connection, path: Path) -> None:
    if frozen.dialect.name == "sqlite":
        with closing(sqlite3.connect(path)) as file:
            _driver(frozen).backup(file)
    else:
        with _sqlite_file(path) as target:
            _copy_rows(frozen, target)


def load_snapshot(path: Path) -> None:
    """Replace the database's contents, all or nothing. A snapshot of an earlier release is migrated first."""
    with _sqlite_file(path) as source, get_database().begin() as target:
        if target.dialect.name == "sqlite":
            _driver(source).backup(_driver(target))
        else:
            _copy_rows(source, target)
