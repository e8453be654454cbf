"""Brings the database up to this release."""

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.script.revision import ResolutionError
from alembic.util import CommandError
from filelock import FileLock

from app.discovery import resource_folder
from app.errors import Conflict
from app.settings import get_settings


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(resource_folder("migrations")).replace("%", "%%"))
    return config


def head_revision() -> str | None:
    return ScriptDirectory.from_config(alembic_config()).get_current_head()


def migrate(revision: str = "head") -> None:
    """Safe to call from several processes at once: the first migrates, the others find it done."""
    with FileLock(get_settings().folder("tmp") / "migrate.lock"):
        try:
            command.upgrade(alembic_config(), revision)
        except CommandError as error:
            if isinstance(error.__cause__, ResolutionError):
                raise Conflict("This archive was written by a later release. Install that one.") from error
            raise
