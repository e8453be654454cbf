from sqlalchemy import update
from sqlalchemy.orm import Session

from app.archive.events import SpeakersMerged
from app.features.feeds.tables import Feed


def hand_over_feeds(session: Session, event: SpeakersMerged) -> None:
    session.execute(update(Feed).filter_by(speaker_id=event.source_id).values(speaker_id=event.target_id))
