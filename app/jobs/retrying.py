"""Putting ended jobs back in the queue, many at a time."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session, aliased

from app.database import Base, lock
from app.jobs.models import Job
from app.jobs.registry import registry
from app.jobs.schemas import JobOut
from app.jobs.service import hold, requeue
from app.records import batches


def with_subjects(session: Session, jobs: Sequence[Job]) -> list[JobOut]:
    """The jobs as the API gives them, each knowing whether its subject is still there."""
    described = [JobOut.model_validate(job) for job in jobs]
    by_table = defaultdict(list)
    for job in described:
        if (handler := registry().handlers.get(job.kind)) and handler.link and "{id}" in handler.link:
            by_table[handler.link.split("/")[1]].append(job)
    for table, own in by_table.items():
        column = Base.metadata.tables[table].c.id
        present: set[int] = set()
        for ids in batches({job.subject_id for job in own}):
            present.update(session.scalars(select(column).where(column.in_(ids))))
        for job in own:
            job.subject_deleted = job.subject_id not in present
    return described


def retry(session: Session, job: Job) -> None:
    job.failures = 0
    requeue(session, job, None)


def retry_all(session: Session, ended: Select[Job]) -> int:
    """Oldest first, leaving out those whose work a later job took over. Returns how many are queued."""
    later = aliased(Job)
    is_followed = exists().where(
        later.kind == Job.kind, later.subject_id == Job.subject_id, later.id > Job.id
    )
    lock(session, "archive")  # the hooks change shows and samples
    rows = session.execute(ended.add_columns(is_followed).order_by(None).order_by(Job.id))
    # A payload makes a job's work its own: one speaker has many reels.
    wanted = [job for job, followed in rows if job.payload or not followed]
    queued = 0
    for each in with_subjects(session, wanted):
        if each.can_retry and (job := hold(session, each.id, status=each.status)):
            retry(session, job)
            queued += 1
    return queued
