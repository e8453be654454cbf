from typing import Literal

from fastapi import APIRouter, Request, Response
from sqlalchemy import func

from app.core.database import now
from app.core.formatting import plural
from app.core.schemas import Id
from app.features.jobs import service
from app.jobs.tables import Job, JobStatus
from app.web.dependencies import PagingDep, SessionDep, UserDep
from app.web.templating import redirect, render

router = APIRouter()


@router.get("/jobs")
def jobs_page(
    request: Request,
    session: SessionDep,
    actor: UserDep,
    paging: PagingDep,
    status: JobStatus | Literal["all"] = "all",
) -> Response:
    jobs = service.visible_jobs(actor, () if status == "all" else [status])
    open_jobs = service.visible_jobs(actor, ["running", "queued", "failed"])
    counts = open_jobs.with_only_columns(Job.status, func.count()).group_by(Job.status)
    counted = dict(session.execute(counts).all())
    lapsed = service.visible_jobs(actor, ["running"]).where(Job.lease_until < now())
    interrupted = len(session.scalars(lapsed).all())
    return render(
        request,
        "jobs/jobs.html",
        page=service.list_jobs(session, jobs, paging),
        status=status,
        counts=counted,
        interrupted=interrupted,
    )


@router.post("/jobs/retry")
def retry_failed_jobs(request: Request, session: SessionDep, actor: UserDep) -> Response:
    if queued := service.retry_failed(session, actor):
        return redirect(request, "/jobs", f"Queued again: {plural(queued, 'job')}.")
    why = "what failed has since been deleted or taken up again, and alerts are retried one by one"
    return redirect(request, "/jobs", f"Nothing was queued: {why}.", "info")


@router.post("/jobs/{job_id}/retry")
def retry_job(request: Request, session: SessionDep, actor: UserDep, job_id: Id) -> Response:
    service.retry_job(session, actor, job_id)
    return redirect(request, "/jobs", "The job is queued again.")


@router.post("/jobs/{job_id}/cancel")
def cancel_job(request: Request, session: SessionDep, actor: UserDep, job_id: Id) -> Response:
    service.cancel_job(session, actor, job_id)
    return redirect(request, "/jobs", "The job is cancelled.")
