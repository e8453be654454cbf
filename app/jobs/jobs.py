from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select

from app.core.database import now, transaction
from app.jobs import Job, periodic
from app.jobs.broker import purge_delivered
from app.jobs.registry import registry
from app.jobs.retrying import retry_all
from app.jobs.tables import Heartbeat

HISTORY = timedelta(days=30)


def _is_binding() -> ColumnElement[bool]:
    return Job.kind.in_([kind for kind, handler in registry().handlers.items() if handler.is_binding])


@periodic(600)
def resume_binding_jobs() -> None:
    undone = select(Job).where(Job.status.in_(("failed", "cancelled")), _is_binding())
    with transaction() as session:
        if session.scalar(select(undone.exists())):
            retry_all(session, undone)


@periodic(600)
def forget_old_jobs() -> None:
    """A failed job stays, since it may be all that tells of its failure."""
    with transaction() as session:
        ended = (Job.status == "done") | ((Job.status == "cancelled") & ~_is_binding())
        session.execute(delete(Job).where(ended, Job.finished_at < now() - HISTORY))
        session.execute(delete(Heartbeat).where(Heartbeat.seen_at < now() - timedelta(hours=1)))
    purge_delivered()
