from typing import Annotated

from fastapi import APIRouter, Query

from app.dependencies import SessionDep, UserDep
from app.jobs import control
from app.jobs.models import JobStatus, Queue
from app.jobs.schemas import JobOut, Retried
from app.paging import Page, PagingDep
from app.schemas import Id, Name

router = APIRouter(tags=["Jobs"])


@router.get("/jobs")
def list_jobs(
    session: SessionDep,
    actor: UserDep,
    paging: PagingDep,
    status: Annotated[list[JobStatus] | None, Query()] = None,
    queue: Queue | None = None,
    kind: Name | None = None,
    subject_id: Id | None = None,
) -> Page[JobOut]:
    """The latest first. Finished jobs are kept for 30 days, failed ones for good."""
    wanted = {"queue": queue, "kind": kind, "subject_id": subject_id}
    jobs = control.visible_jobs(actor, status or ()).filter_by(**{k: v for k, v in wanted.items() if v})
    return control.list_jobs(session, jobs, paging)


@router.post("/jobs/retry", status_code=202)
def retry_failed_jobs(session: SessionDep, actor: UserDep, kind: Name | None = None) -> Retried:
    """Every failed job whose work is still undone. Alerts are left out unless `kind` is `deliver`."""
    return Retried(queued=control.retry_failed(session, actor, kind))


@router.get("/jobs/{job_id}")
def read_job(session: SessionDep, actor: UserDep, job_id: Id) -> JobOut:
    return control.get_job(session, actor, job_id)


@router.post("/jobs/{job_id}/retry", status_code=202)
def retry_job(session: SessionDep, actor: UserDep, job_id: Id) -> JobOut:
    return control.retry_job(session, actor, job_id)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(session: SessionDep, actor: UserDep, job_id: Id) -> JobOut:
    return control.cancel_job(session, actor, job_id)
