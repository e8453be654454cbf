from typing import Annotated

from fastapi import APIRouter, Query

from app.core.paging import Page
from app.core.schemas import Id, Name
from app.features.jobs import service
from app.features.jobs.schemas import JobOut, KnownQueue, Retried
from app.jobs.tables import JobStatus
from app.web.dependencies import PagingDep, SessionDep, UserDep

router = APIRouter(tags=["Jobs"])


@router.get("/jobs")
def list_jobs(
    session: SessionDep,
    actor: UserDep,
    paging: PagingDep,
    status: Annotated[list[JobStatus] | None, Query()] = None,
    queue: KnownQueue | None = None,
    kind: Name | None = None,
    subject_id: Id | None = None,
) -> Page[JobOut]:
    """The latest first. Finished jobs are kept for 30 days, failed ones for good."""
    wanted = {"queue": queue, "kind": kind, "subject_id": subject_id}
    jobs = service.visible_jobs(actor, status or ()).filter_by(**{k: v for k, v in wanted.items() if v})
    return service.list_jobs(session, jobs, paging)


@router.post("/jobs/retry", status_code=202)
def retry_failed_jobs(session: SessionDep, actor: UserDep, kind: Name | None = None) -> Retried:
    """Every failed job whose work is still undone. Alerts are left out unless `kind` is `deliver`."""
    return Retried(queued=service.retry_failed(session, actor, kind))


@router.get("/jobs/{job_id}")
def read_job(session: SessionDep, actor: UserDep, job_id: Id) -> JobOut:
    return service.get_job(session, actor, job_id)


@router.post("/jobs/{job_id}/retry", status_code=202)
def retry_job(session: SessionDep, actor: UserDep, job_id: Id) -> JobOut:
    return service.retry_job(session, actor, job_id)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(session: SessionDep, actor: UserDep, job_id: Id) -> JobOut:
    return service.cancel_job(session, actor, job_id)
