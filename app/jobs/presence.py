"""Whether work is being done, so that no page says that it is while the workers are down."""

from datetime import timedelta
from itertools import compress

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.core.database import lock, now, transaction
from app.jobs.registry import registry
from app.jobs.sweeper import live_workers
from app.jobs.tables import ACTIVE, Job, Schedule

FIRST_HEARTBEAT = "first heartbeat"
STARTING = timedelta(seconds=30)


def expect_worker() -> None:
    """The worker that starts with the service takes a moment to report, and is not missing until then."""
    with transaction() as session:
        lock(session, FIRST_HEARTBEAT)
        session.merge(Schedule(name=FIRST_HEARTBEAT, due_at=now() + STARTING))


def unserved_queues(session: Session) -> list[str]:
    served = {heartbeat.queue for heartbeat in live_workers(session)}
    return [queue for queue in registry().queues if queue not in served]


def abandoned_queues(session: Session) -> list[str]:
    """Those that have no worker, and are not about to get their first."""
    unserved = unserved_queues(session)
    is_starting = exists().where(Schedule.name == FIRST_HEARTBEAT, Schedule.due_at > now())
    return [] if unserved and session.scalar(select(is_starting)) else unserved


def with_work(session: Session, queues: list[str]) -> list[str]:
    if not queues:
        return []
    asked = (exists().where(Job.status.in_(ACTIVE), Job.queue == queue) for queue in queues)
    return list(compress(queues, session.execute(select(*asked)).one()))
