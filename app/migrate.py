"""Brings the database up to this release."""

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.script.revision import ResolutionError
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import Engine

from app.discovery import resource_folder
from app.errors import Conflict
from app.settings import get_settings


def alembic_config(database: Engine | None = None) -> Config:
    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(resource_folder("migrations")).replace("%", "%%"))
    return config


def head_revision() -> str | None:
    return ScriptDirectory.from_config(alembic_config()).get_current_head()


def migrate(database: Engine | None = None) -> None:
    """Safe to call from several processes at once: the first migrates, the others find it done."""
    config = alembic_config(database)
    with FileLock(get_settings().folder("tmp") / "migrate.lock"):
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            if isinstance(error.__cause__, ResolutionError):
                raise Conflict("This archive was written by a later release. Install that one.") from error
            raise
