from datetime import timedelta

from sqlalchemy import delete

from app.database import now, transaction
from app.jobs import Job, periodic
from app.jobs.broker import purge_delivered
from app.jobs.models import Heartbeat

HISTORY = timedelta(days=30)


@periodic(600)
def forget_old_jobs() -> None:
    """A failed job stays, since it may be all that tells of its failure."""
    with transaction() as session:
        ended = Job.status.in_(("done", "cancelled"))
        session.execute(delete(Job).where(ended, Job.finished_at < now() - HISTORY))
        session.execute(delete(Heartbeat).where(Heartbeat.seen_at < now() - timedelta(hours=1)))
    purge_delivered()
