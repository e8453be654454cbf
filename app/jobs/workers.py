"""The processes that make up one worker."""

import socket
from collections.abc import Collection

from app.database import transaction
from app.errors import NotFound
from app.jobs.models import QUEUES, Queue
from app.jobs.sweeper import live_workers, release_jobs
from app.supervisor import Child

# These share the networks. The others live apart, so that a file which crashes the engine delays no alert.
ENGINE_QUEUES: tuple[Queue, ...] = ("analysis", "samples")


def worker_processes(queues: Collection[str] = QUEUES) -> list[Child]:
    groups = [
        [queue for queue in QUEUES if queue in queues and (queue in ENGINE_QUEUES) == needs_engine]
        for needs_engine in (True, False)
    ]
    return [Child("worker", *group, on_exit=release_jobs) for group in groups if group]


def require_local_worker() -> None:
    with transaction() as session:
        hosts = {heartbeat.worker.rpartition(":")[0] for heartbeat in live_workers(session)}
    if socket.gethostname() not in hosts:
        raise NotFound("No worker on this machine has reported lately.")
