"""Recovers the jobs of workers that died, and shares periodic work among those that live."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.core.database import lock, now, transaction
from app.jobs.runner import record_crash, worker_name
from app.jobs.service import requeue
from app.jobs.tables import Heartbeat, Job, Schedule
from celebvoices.base.messages import Message

HEARTBEAT_SECONDS = 10
type Lease = tuple[int, datetime | None]


def release_jobs(pid: int, crashed: bool) -> None:
    """Put back at once what a process of this machine was doing when it ended."""
    with transaction() as session:
        session.execute(delete(Heartbeat).filter_by(worker=worker_name(pid)))
        running = select(Job).filter_by(status="running", worker=worker_name(pid))
        for job in session.scalars(running.with_for_update()).all():
            if crashed:
                record_crash(session, job, Message("worker_crashed"))
            else:
                requeue(session, job, None)


def sweep_leases(suspects: set[Lease]) -> set[Lease]:
    """Take back the jobs whose lease had already expired at the last sweep; return the new suspects.

    The second look spares a live worker whose renewal was only waiting behind a long write.
    """
    expired = select(Job).filter_by(status="running").where(Job.lease_until < now())
    with transaction() as session:
        if not session.scalar(expired.limit(1)):
            return set()
        lock(session, "sweep")
        jobs = session.scalars(expired.with_for_update(skip_locked=True)).all()
        leases = {(job.id, job.lease_until) for job in jobs}
        for job in jobs:
            if (job.id, job.lease_until) in suspects:
                record_crash(session, job, Message("worker_silent"))
        return leases - suspects


def record_heartbeat(queues: Sequence[str]) -> None:
    with transaction() as session:
        for queue in queues:
            session.merge(Heartbeat(worker=worker_name(), queue=queue, seen_at=now()))


def live_workers(session: Session) -> list[Heartbeat]:
    recently = now() - timedelta(seconds=4 * HEARTBEAT_SECONDS)
    return list(session.scalars(select(Heartbeat).where(Heartbeat.seen_at > recently)))


def claim_interval(name: str, seconds: float) -> bool:
    """True for one caller in each interval, however many workers ask."""
    try:
        with transaction() as session:
            schedule = session.get(Schedule, name)
            # Only now, or a rival's turn of a moment ago would look like a clock that was set back.
            next_due = now() + timedelta(seconds=seconds)
            if schedule is None:
                session.add(Schedule(name=name, due_at=next_due))
                return True
            if now() < schedule.due_at <= next_due:
                return False
            unchanged = update(Schedule).filter_by(name=name, due_at=schedule.due_at)
            return session.scalar(unchanged.values(due_at=next_due).returning(Schedule.name)) is not None
    except IntegrityError:
        return False
