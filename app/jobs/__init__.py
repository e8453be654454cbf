"""Background work. The jobs table is the truth; a broker's message only wakes a worker."""

from app.jobs.registry import Queue, handler, on_start, periodic
from app.jobs.run import Run, Stopped, Wait
from app.jobs.service import cancel_jobs, enqueue
from app.jobs.tables import Job, Priority

__all__ = [
    "Job",
    "Priority",
    "Queue",
    "Run",
    "Stopped",
    "Wait",
    "cancel_jobs",
    "enqueue",
    "handler",
    "on_start",
    "periodic",
]
