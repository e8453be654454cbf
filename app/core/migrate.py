"""Brings the database up to this release. Migrations are numbered in sequence."""

from sqlalchemy import Engine, inspect
lazy from alembic import command
lazy from alembic.config import Config
lazy from filelock import FileLock

from app.core.database import get_database
from app.core.errors import Conflict
from app.core.parts import load_tables
from app.core.requirements import require_sqlite
from app.core.resources import resource_folder
from app.core.settings import get_settings

MIGRATIONS = resource_folder("migrations")


def alembic_config(database: Engine) -> Config:
    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def latest_revision() -> int:
    return max(int(path.name.partition("_")[0]) for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def _revision(database: Engine) -> int:
    with database.connect() as connection:
        if not inspect(connection).has_table("alembic_version"):
            return 0
        return int(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or 0)


def migrate(database: Engine | None = None) -> None:
    """Safe to call from several processes at once: the first migrates, the others find it done."""
    database = database or get_database()
    load_tables()
    if database.dialect.name == "sqlite":
        require_sqlite()
    with FileLock(get_settings().folder("tmp") / "migrate.lock"):
        revision = _revision(database)
        if revision > latest_revision():
            raise Conflict("This archive was written by a later release. Install that one.")
        if revision < latest_revision():
            command.upgrade(alembic_config(database), "head")
