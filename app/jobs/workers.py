"""The processes that make up one worker."""

from collections.abc import Collection

from app.jobs.models import QUEUES, Queue
from app.jobs.sweeper import release_jobs
from app.supervisor import Child

# These share the networks. The others live apart, so that a file which crashes the engine delays no alert.
ENGINE_QUEUES: tuple[Queue, ...] = ("analysis", "samples")


def worker_processes(queues: Collection[str] = QUEUES) -> list[Child]:
    groups = [
        [queue for queue in QUEUES if queue in queues and (queue in ENGINE_QUEUES) == needs_engine]
        for needs_engine in (True, False)
    ]
    return [Child("worker", *group, on_exit=release_jobs) for group in groups if group]
