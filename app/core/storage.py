"""Files in the data folder. The database holds their names relative to it, so that it can be moved."""

import os
import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sqlalchemy.orm import Session

from app.core.database import after_commit
from app.core.settings import get_settings


def stored(name: str) -> Path:
    """Where a file is. The name of an original that was imported in place is its absolute path."""
    return get_settings().data / name


def store(folder: str, suffix: str, write: Callable[[Path], object]) -> str:
    """Have `write` make a new file, and give its name once it is safely on disk.

    No name is ever used twice, so a reader or a backup never meets a file that is half replaced.
    """
    name = f"{folder}/{secrets.token_hex(12)}{suffix}"
    get_settings().folder(folder)
    try:
        write(stored(name))
        with stored(name).open("rb") as file:
            os.fsync(file.fileno())
    except BaseException:
        remove(name)
        raise
    return name


def move_in(folder: str, path: Path) -> str:
    return store(folder, "", partial(shutil.move, path))


def remove(*names: str | None) -> None:
    for name in filter(None, names):
        stored(name).unlink(missing_ok=True)


def discard(session: Session, *names: str | None) -> None:
    """Remove files if the transaction commits."""
    after_commit(session, partial(remove, *names))
