from typing import Literal

from fastapi import APIRouter, Request, Response
from sqlalchemy import func

from app.dependencies import SessionDep, UserDep
from app.jobs import control
from app.jobs.models import Job, JobStatus
from app.jobs.schemas import JobOut
from app.jobs.sweeper import live_workers
from app.paging import PagingDep, paginate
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
    waiting = control.visible_jobs(actor, ["queued"]).with_only_columns(Job.queue).distinct()
    return render(
        request,
        "jobs/jobs.html",
        page=paginate(session, jobs, paging, Job.id, descending=True).map(JobOut.model_validate),
        status=status,
        counts=dict(session.execute(counts).all()),
        unserved=sorted(set(session.scalars(waiting)) - {each.queue for each in live_workers(session)}),
    )


@router.post("/jobs/{job_id}/retry")
def retry_job(request: Request, session: SessionDep, actor: UserDep, job_id: Id) -> Response:
    control.retry_job(session, actor, job_id)
    return redirect(request, "/jobs", "The job is queued again.")


@router.post("/jobs/{job_id}/cancel")
def cancel_job(request: Request, session: SessionDep, actor: UserDep, job_id: Id) -> Response:
    control.cancel_job(session, actor, job_id)
    return redirect(request, "/jobs", "The job is cancelled.")
