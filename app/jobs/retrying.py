"""Putting ended jobs back in the queue. The caller holds any lock that their hooks need."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session, aliased

from app.core.records import batches
from app.jobs.registry import registry
from app.jobs.run import hold
from app.jobs.service import requeue
from app.jobs.tables import Job


def without_subject(session: Session, jobs: Sequence[Job]) -> set[int]:
    """The ids of those jobs whose subject has been deleted."""
    by_table = defaultdict(list)
    for job in jobs:
        if (handler := registry().handlers.get(job.kind)) and handler.subject:
            by_table[handler.subject].append(job)
    orphans: set[int] = set()
    for table, own in by_table.items():
        column, present = table.__table__.c.id, set[int]()
        for ids in batches({job.subject_id for job in own}):
            present.update(session.scalars(select(column).where(column.in_(ids))))
        orphans.update(job.id for job in own if job.subject_id not in present)
    return orphans


def retry(session: Session, job: Job) -> None:
    job.failures = 0
    requeue(session, job, None)


def retry_all(session: Session, ended: Select[Job]) -> int:
    """Oldest first, leaving out those whose work a later job took over. Returns how many are queued."""
    later = aliased(Job)
    is_followed = exists().where(
        later.kind == Job.kind, later.subject_id == Job.subject_id, later.id > Job.id
    )
    rows = session.execute(ended.add_columns(is_followed).order_by(None).order_by(Job.id))
    # A payload makes a job's work its own, whatever else is done for its subject.
    wanted = [job for job, followed in rows if job.is_unfinished and (job.payload or not followed)]
    orphans, queued = without_subject(session, wanted), 0
    for each in wanted:
        if each.id not in orphans and (job := hold(session, each.id, status=each.status)):
            retry(session, job)
            queued += 1
    return queued
