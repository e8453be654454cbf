"""Keeps room on the data disk, so that a full one stops new work and damages nothing."""

import errno
import shutil
import sqlite3

from app.core.errors import DiskFull
from app.core.settings import get_settings
from celebvoices.base.messages import Message

DISK_FULL = Message("disk_full")


def require_space(size_bytes: int = 0) -> None:
    """Refuse to write `size_bytes` more if that would eat into the reserve kept for the database."""
    settings = get_settings()
    if shutil.disk_usage(settings.folder()).free - size_bytes < settings.min_free_bytes:
        raise DiskFull(DISK_FULL)


def is_disk_full(error: BaseException | None) -> bool:
    """Whether an error, or one that caused it, came of a full disk."""
    if error is None:
        return False
    return (
        isinstance(error, DiskFull)
        or (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == "53100"
        or is_disk_full(error.__cause__)
    )
