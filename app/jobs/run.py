"""One attempt at a job, as its handler sees it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import text, update
from sqlalchemy.orm import Session

from app.core.database import now, transaction
from app.jobs.tables import Job
from celebvoices.base.messages import Message


class Stopped(Exception):
    """The job was cancelled or given to another worker. A handler lets this pass."""


class Wait(Exception):
    """Raised by a handler whose job cannot start yet. It stays queued, with the reason."""

    def __init__(self, reason: Message, seconds: float = 2) -> None:
        super().__init__(reason)
        self.reason, self.seconds = reason, seconds


class Run:
    def __init__(self, job: Job) -> None:
        self.job_id, self.kind, self.subject_id = job.id, job.kind, job.subject_id
        self.payload, self.priority = job.payload, job.priority
        self.attempt, self.failures = job.attempt, job.failures
        self.fraction = 0.0
        self.advanced_at = time.monotonic()
        self.stopped = False

    def progress(self, fraction: float | None = None) -> None:
        """Say that the work advances, and how far it is from 0 to 1. Cheap: call it often.

        Raises `Stopped` once the job is no longer wanted. The watchdog ends work that stops calling it.
        """
        if self.stopped:
            raise Stopped
        self.advanced_at = time.monotonic()
        if fraction is not None:
            self.fraction = min(max(float(fraction), 0.0), 1.0)

    def hold(self, session: Session) -> Job:
        """Lock the job for this transaction; raises `Stopped` unless this attempt still owns it."""
        if job := hold(session, self.job_id, status="running", attempt=self.attempt):
            return job
        raise Stopped

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """A short write transaction that happens only while this attempt owns the job."""
        with transaction() as session:
            self.hold(session)
            yield session
        self.advanced_at = time.monotonic()

    @contextmanager
    def publish(self) -> Iterator[Session]:
        """The transaction that stores the results and ends the job: it commits exactly once."""
        with transaction() as session:
            job = self.hold(session)
            job.status, job.progress, job.cause, job.finished_at = "done", 1.0, None, now()
            yield session


def hold(session: Session, job_id: int, **conditions: object) -> Job | None:
    """The job, locked until the transaction ends, if it meets the conditions."""
    if session.connection().dialect.name == "postgresql":
        # A frozen worker must not keep the lock. On SQLite its supervisor, on the same machine, kills it.
        session.execute(text("SET LOCAL idle_in_transaction_session_timeout = '40s'"))
    locking = update(Job).filter_by(id=job_id, **conditions).values(attempt=Job.attempt).returning(Job)
    return session.scalars(locking, execution_options={"populate_existing": True}).one_or_none()
