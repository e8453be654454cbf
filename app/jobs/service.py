"""Puts jobs in the queue and moves them between states."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.core.database import after_commit, now
from app.jobs.broker import wake
from app.jobs.registry import registry
from app.jobs.tables import ACTIVE, NOT_NEEDED, Job, JobStatus, Priority
from celebvoices.base.messages import Message


def enqueue(
    session: Session,
    kind: str,
    subject_id: int = 0,
    *,
    priority: int = Priority.NORMAL,
    label: str = "",
    payload: dict[str, Any] | None = None,
    delay_seconds: float = 0,
) -> Job:
    """Queue a job with the session's transaction, or bring forward the same one if it is still queued.

    Two jobs of one kind and subject never run at once, so the job always sees this transaction's changes.
    """
    due_at = now() + timedelta(seconds=delay_seconds)
    # Updating the twins locks them: no worker can start one before this transaction commits.
    twins = update(Job).filter_by(kind=kind, subject_id=subject_id, status="queued").values(status="queued")
    job = next((j for j in session.scalars(twins.returning(Job)).all() if j.payload == (payload or {})), None)
    if job:
        job.priority, job.due_at = min(job.priority, int(priority)), min(job.due_at, due_at)
    else:
        queue = registry().handlers[kind].queue.name
        job = Job(kind=kind, subject_id=subject_id, queue=queue, priority=int(priority), due_at=due_at)
        job.label, job.payload = label, payload or {}
        session.add(job)
    session.flush()
    after_commit(session, partial(wake, job.queue, job.id))
    return job


def enqueue_many(session: Session, kind: str, subjects: Sequence[tuple[int, str]], priority: int) -> None:
    """Queue a job for each id and label, in that order. The caller sees to it that none `has_job`."""
    if subjects:
        shared = {
            "kind": kind,
            "queue": (queue := registry().handlers[kind].queue.name),
            "priority": int(priority),
        }
        session.execute(insert(Job), [shared | {"subject_id": n, "label": label} for n, label in subjects])
        after_commit(session, partial(wake, queue, session.scalars(select(func.max(Job.id))).one()))


def has_job(kind: str, subject_id: InstrumentedAttribute[int]) -> ColumnElement[bool]:
    """Whether one is queued or running."""
    return subject_id.in_(select(Job.subject_id).where(Job.kind == kind, Job.status.in_(ACTIVE)))


def cancel_jobs(session: Session, kind: str, subject_id: int | None = None) -> None:
    """Stop the jobs of a subject that was deleted or is starting afresh, or of all. No hook is called."""
    jobs = update(Job).filter_by(kind=kind).where(Job.status.in_(ACTIVE))
    jobs = jobs if subject_id is None else jobs.filter_by(subject_id=subject_id)
    session.execute(jobs.values(status="cancelled", cause=NOT_NEEDED, finished_at=now()))


def requeue(session: Session, job: Job, cause: Message | None, delay_seconds: float = 0) -> None:
    job.status, job.cause, job.progress, job.finished_at = "queued", cause, 0.0, None
    job.due_at = now() + timedelta(seconds=delay_seconds)
    if hook := registry().handlers[job.kind].on_requeue:
        hook(session, job.subject_id)
    if not delay_seconds:
        after_commit(session, partial(wake, job.queue, job.id))


def fail(session: Session, job: Job, cause: Message, status: JobStatus = "failed") -> None:
    """End a job. Its subject is told, unless another job is about to do the same work."""
    job.status, job.cause, job.finished_at = status, cause, now()
    others = select(Job.id).filter_by(kind=job.kind, subject_id=job.subject_id).where(Job.status.in_(ACTIVE))
    if (hook := registry().handlers[job.kind].on_failure) and not session.scalar(others.limit(1)):
        hook(session, job.subject_id, cause)
