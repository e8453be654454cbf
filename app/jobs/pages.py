from typing import Literal

from fastapi import APIRouter, Request, Response
from sqlalchemy import func

from app.database import now
from app.dependencies import SessionDep, UserDep
from app.formatting import plural
from app.jobs import control
from app.jobs.models import Job, JobStatus
from app.paging import PagingDep
from app.schemas import Id
from app.templating import redirect, render

router = APIRouter()


@router.get("/jobs")
def jobs_page(
    request: Request,
    session: SessionDep,
    actor: UserDep,
    paging: PagingDep,
    status: JobStatus | Literal["all"] = "all",
) -> Response:
    jobs = control.visible_jobs(actor, () if status == "all" else [status])
    open_jobs = control.visible_jobs(actor, ["running", "queued", "failed"])
    counts = open_jobs.with_only_columns(Job.status, func.count()).group_by(Job.status)
    counted = dict(session.execute(counts).all())
    lapsed = control.visible_jobs(actor, ["running"]).where(Job.lease_until < now())
    interrupted = len(session.scalars(lapsed).all())
    return render(
        request,
        "jobs/jobs.html",
        page=control.list_jobs(session, jobs, paging),
        status=status,
        counts=counted,
        interrupted=interrupted,
    )


@router.post("/jobs/retry")
def retry_failed_jobs(request: Request, session: SessionDep, actor: UserDep) -> Response:
    if queued := control.retry_failed(session, actor):
        return redirect(request, "/jobs", f"Queued again: {plural(queued, 'job')}.")
    why = "what failed has since been deleted or taken up again, and alerts are retried one by one"
    return redirect(request, "/jobs", f"Nothing was queued: {why}.", "info")


@router.post("/jobs/{job_id}/retry")
def retry_job(request: Request, session: SessionDep, actor: UserDep, job_id: Id) -> Response:
    control.retry_job(session, actor, job_id)
    return redirect(request, "/jobs", "The job is queued again.")


@router.post("/jobs/{job_id}/cancel")
def cancel_job(request: Request, session: SessionDep, actor: UserDep, job_id: Id) -> Response:
    control.cancel_job(session, actor, job_id)
    return redirect(request, "/jobs", "The job is cancelled.")
