from sqlalchemy.orm import Session

from app.archive.events import SpeakerErased
from app.jobs import enqueue
from app.pipeline.erasure import JOB


def queue_erasure(session: Session, event: SpeakerErased) -> None:
    payload = {str(analysis_id): list(positions) for analysis_id, positions in event.positions.items()}
    enqueue(session, JOB, event.speaker_id, payload=payload)
