"""Data folders of earlier releases, with synthetic voices, each beside what the API answered then."""

import tarfile
from pathlib import Path

from alembic import command
from sqlalchemy import MetaData, create_engine, select

from app.core.migrate import alembic_config

ARCHIVES = sorted((Path(__file__).parent / "deployment" / "archives").glob("*.tar.gz"))
[METHOD_1] = [path for path in ARCHIVES if "0.2.1" in path.name]
"""On the neural engine, with a retuned threshold, a frozen report, a destination, and the share link and feed
in `links.json`. Speaker 1 is Ada. Bruno was enrolled, and then erased.

    show 1  the evening news, with a trimmed turn of Ada's at 0:04 and a rejected one at 0:37
    show 2  the morning radio, the newest
    show 3  its repeat, the oldest
"""


def unpack(archive, folder):
    with tarfile.open(archive) as tar:
        tar.extractall(folder)
    return folder / "data"


def move_to(database, file):
    """Fill an empty PostgreSQL database from a SQLite file, in the schema of that file's release."""
    old, new, source = MetaData(), MetaData(), create_engine(f"sqlite:///{file}")
    with source.connect() as reading:
        old.reflect(reading)
        command.upgrade(alembic_config(database), reading.scalar(select(old.tables["alembic_version"])))
        with database.begin() as writing:
            new.reflect(writing)
            writing.exec_driver_sql("SET LOCAL session_replication_role = replica")
            for name in old.tables.keys() - {"alembic_version"}:
                if rows := reading.execute(select(old.tables[name])).mappings().all():
                    writing.execute(new.tables[name].insert(), list(map(dict, rows)))
                    if "id" in rows[0]:
                        writing.exec_driver_sql(
                            f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}"
                        )
    source.dispose()
    file.unlink()
