"""Background work. The jobs table is the truth; a broker's message only wakes a worker."""

from app.jobs.models import Job, Priority
from app.jobs.registry import handler, on_start, periodic
from app.jobs.run import Run, Stopped, Wait
from app.jobs.service import cancel_jobs, enqueue

__all__ = [
    "Job",
    "Priority",
    "Run",
    "Stopped",
    "Wait",
    "cancel_jobs",
    "enqueue",
    "handler",
    "on_start",
    "periodic",
]
