"""What people do with jobs: look, retry and cancel."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from app.archive.tables.archive import lock_archive
from app.core.audit import audit
from app.core.database import now
from app.core.errors import Conflict, NotFound
from app.core.paging import Page, Paging, paginate
from app.features.jobs.schemas import JobOut
from app.jobs.registry import registry
from app.jobs.retrying import retry, retry_all, without_subject
from app.jobs.run import hold
from app.jobs.service import fail
from app.jobs.tables import ACTIVE, Job, JobStatus
from app.web.roles import Actor
from celebvoices.base.messages import Message


def _is_public() -> ColumnElement[bool]:
    return Job.queue.not_in([queue.name for queue in registry().queues.values() if queue.is_private])


def _described(session: Session, jobs: Sequence[Job]) -> list[JobOut]:
    orphans = without_subject(session, jobs)
    return [
        JobOut.model_validate(job).model_copy(update={"subject_deleted": job.id in orphans}) for job in jobs
    ]


def visible_jobs(actor: Actor, statuses: Sequence[JobStatus] = ()) -> Select[Job]:
    """Alerts are for administrators, since a cause may name a destination."""
    jobs = select(Job) if actor.is_admin else select(Job).where(_is_public())
    return jobs.where(Job.status.in_(statuses)) if statuses else jobs


def list_jobs(session: Session, jobs: Select[Job], paging: Paging) -> Page[JobOut]:
    page = paginate(session, jobs, paging, Job.id, descending=True)
    described = {job.id: job for job in _described(session, page.items)}
    return page.map(lambda job: described[job.id])


def get_job(session: Session, actor: Actor, job_id: int) -> JobOut:
    return _described(session, [_find(session, actor, job_id)])[0]


def _find(session: Session, actor: Actor, job_id: int) -> Job:
    if job := session.scalar(visible_jobs(actor).filter_by(id=job_id)):
        return job
    raise NotFound(f"There is no job {job_id}.")


def _take(session: Session, actor: Actor, job_id: int) -> Job:
    """The archive is locked before the job, as workers do, since the hooks change shows and samples."""
    lock_archive(session)
    hold(session, job_id)
    return _find(session, actor, job_id)


def retry_job(session: Session, actor: Actor, job_id: int) -> JobOut:
    job = _take(session, actor, job_id)
    if not get_job(session, actor, job_id).can_retry:
        raise Conflict(f"Job {job_id} is {job.status}, and there is nothing to try again.")
    retry(session, job)
    audit(session, "job.retry", job.id, Message("job", kind=job.kind, label=job.label))
    return get_job(session, actor, job_id)


def retry_failed(session: Session, actor: Actor, kind: str | None = None) -> int:
    """Alerts are sent again only if their kind is asked for: they may be stale by now."""
    failed = visible_jobs(actor, ["failed"]).where(Job.kind == kind if kind else _is_public())
    lock_archive(session)
    if queued := retry_all(session, failed):
        audit(session, "job.retry", detail=Message("failed_jobs", count=queued))
    return queued


def cancel_job(session: Session, actor: Actor, job_id: int) -> JobOut:
    job = _take(session, actor, job_id)
    if job.status not in ACTIVE:
        raise Conflict(f"Job {job_id} has already ended: it is {job.status}.")
    handler, cause = registry().handlers[job.kind], Message("cancelled", name=actor.name)
    if handler.is_binding:
        raise Conflict(f"Job {job_id} cannot be cancelled: it completes a change that has been made.")
    if handler.on_cancel and handler.on_cancel(session, job.subject_id):
        job.status, job.cause, job.finished_at = "cancelled", Message("called_off", cause=cause), now()
    else:
        fail(session, job, cause, "cancelled")
    audit(session, "job.cancel", job.id, Message("job", kind=job.kind, label=job.label))
    return get_job(session, actor, job_id)
