"""The Celery application, and its one task: do the jobs of a queue, one at a time, until none is due."""

import threading
from collections.abc import Sequence

from sqlalchemy import select

from app.core.database import transaction
from app.jobs import Job
from app.jobs.broker import TASK, broker_url, celery_app
from app.jobs.registry import registry
from app.jobs.runner import run_next
from worker.chores import start_chores

celery = celery_app(broker_url())
lanes = {queue: threading.Lock() for queue in registry().queues}


def run_jobs(job_id: int) -> None:
    """A repeated or late message does no harm: the jobs table says what is left to do."""
    with transaction() as session:
        queue = session.scalar(select(Job.queue).filter_by(id=job_id))
    if queue and lanes[queue].acquire(blocking=False):
        try:
            while run_next(queue):
                pass
        finally:
            lanes[queue].release()


celery.task(name=TASK)(run_jobs)


def serve(queues: Sequence[str]) -> None:
    start_chores({queue: lane for queue, lane in lanes.items() if queue in queues})
    # The spare thread discards the messages of queues that are already being worked.
    celery.WorkController(
        queues=queues,
        pool_cls="threads",
        concurrency=len(queues) + 1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
