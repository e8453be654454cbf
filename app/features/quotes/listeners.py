from sqlalchemy import update
from sqlalchemy.orm import Session

from app.archive.events import SpeakersMerged
from app.archive.tables.words import SavedSearch


def hand_over_searches(session: Session, event: SpeakersMerged) -> None:
    session.execute(
        update(SavedSearch).filter_by(speaker_id=event.source_id).values(speaker_id=event.target_id)
    )
