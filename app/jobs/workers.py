"""The processes that make up one worker."""

import socket
from collections.abc import Collection

from app.core.database import transaction
from app.core.errors import NotFound
from app.core.supervisor import Child
from app.jobs.registry import registry
from app.jobs.sweeper import live_workers, release_jobs


def worker_processes(names: Collection[str] | None = None) -> list[Child]:
    queues = [queue for queue in registry().queues.values() if names is None or queue.name in names]
    groups: dict[str, list[str]] = {}
    for queue in queues:
        groups.setdefault(queue.process, []).append(queue.name)
    return [Child("worker", *group, on_exit=release_jobs) for group in groups.values()]


def require_local_worker() -> None:
    with transaction() as session:
        hosts = {heartbeat.worker.rpartition(":")[0] for heartbeat in live_workers(session)}
    if socket.gethostname() not in hosts:
        raise NotFound("No worker on this machine has reported lately.")
