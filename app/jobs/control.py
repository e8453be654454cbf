"""What people do with jobs: look, retry and cancel."""

from collections.abc import Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.accounts.audit import audit
from app.accounts.roles import Actor
from app.errors import Conflict, NotFound
from app.jobs.models import Job, JobStatus
from app.jobs.schemas import JobOut
from app.jobs.service import fail, hold, requeue


def visible_jobs(actor: Actor, statuses: Sequence[JobStatus] = ()) -> Select[Job]:
    """Alerts are for administrators, since a cause may name a destination."""
    jobs = select(Job) if actor.is_admin else select(Job).where(Job.queue != "alerts")
    return jobs.where(Job.status.in_(statuses)) if statuses else jobs


def get_job(session: Session, actor: Actor, job_id: int) -> Job:
    if job := session.scalar(visible_jobs(actor).filter_by(id=job_id)):
        return job
    raise NotFound(f"There is no job {job_id}.")


def retry_job(session: Session, actor: Actor, job_id: int) -> Job:
    hold(session, job_id)
    job = get_job(session, actor, job_id)
    if not JobOut.model_validate(job).can_retry:
        raise Conflict(f"Job {job_id} is {job.status}, and there is nothing to try again.")
    job.failures = 0
    requeue(session, job, None)
    audit(session, "job.retry", job.id, f"{job.kind} {job.label}")
    return job


def cancel_job(session: Session, actor: Actor, job_id: int) -> Job:
    hold(session, job_id)
    job = get_job(session, actor, job_id)
    if not JobOut.model_validate(job).can_cancel:
        raise Conflict(f"Job {job_id} has already ended: it is {job.status}.")
    fail(session, job, f"Cancelled by {actor.name}.", "cancelled")
    audit(session, "job.cancel", job.id, f"{job.kind} {job.label}")
    return job
