"""Whether work is being done, so that no page says that it is while the workers are down."""

from itertools import compress
from time import monotonic

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.jobs.models import ACTIVE, QUEUES, Job, Queue
from app.jobs.sweeper import live_workers

# The worker that starts with the service takes a moment to report, and is not missing until then.
_WORKER_EXPECTED_AT = monotonic() + 30


def unserved_queues(session: Session) -> list[Queue]:
    served = {heartbeat.queue for heartbeat in live_workers(session)}
    return [queue for queue in QUEUES if queue not in served]


def abandoned_queues(session: Session) -> list[Queue]:
    """Those that have no worker, and are not about to get their first."""
    return [] if monotonic() < _WORKER_EXPECTED_AT else unserved_queues(session)


def with_work(session: Session, queues: list[Queue]) -> list[Queue]:
    if not queues:
        return []
    asked = (exists().where(Job.status.in_(ACTIVE), Job.queue == queue) for queue in queues)
    return list(compress(queues, session.execute(select(*asked)).one()))
