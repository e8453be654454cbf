from sqlalchemy.orm import Session

from app.archive.events import ReanalysisRequested, ShowAccepted, ShowDeleted
from app.archive.tables.shows import Show
from app.jobs import Priority, cancel_jobs, enqueue
from app.pipeline.analysis import JOB


def queue_analysis(session: Session, event: ShowAccepted) -> None:
    if (show := session.get_one(Show, event.show_id)).status in ("queued", "failed"):
        _queue(session, show)


def start_afresh(session: Session, event: ReanalysisRequested) -> None:
    cancel_jobs(session, JOB, event.show_id)
    _queue(session, session.get_one(Show, event.show_id))


def cancel_analysis(session: Session, event: ShowDeleted) -> None:
    cancel_jobs(session, JOB, event.show_id)


def _queue(session: Session, show: Show) -> None:
    show.status, show.error = "queued", None
    priority = Priority.BACKLOG if show.backlog and not show.wants_fresh_analysis else Priority.NORMAL
    enqueue(session, JOB, show.id, priority=priority, label=show.title)
