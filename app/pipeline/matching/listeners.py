from sqlalchemy.orm import Session

from app.archive.events import MatchingRequested
from app.jobs import enqueue
from app.pipeline.matching import JOB


def queue_matching(session: Session, event: MatchingRequested) -> None:
    enqueue(session, JOB)
