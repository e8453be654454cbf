"""How a stage writes: briefly, under the lock, and only what still holds."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from app.archive.tables.archive import Archive, lock_archive
from app.core.database import transaction
from app.jobs import Run


class Outdated(Exception):
    """The archive changed while something was being worked out from it. Work it out again."""


@contextmanager
def locked_archive(run: Run) -> Iterator[tuple[Session, Archive]]:
    """A job's write transaction. It locks the archive before the job, as requests do, so none deadlock."""
    with transaction() as session:
        archive = lock_archive(session)
        run.hold(session)
        yield session, archive
    run.progress()
