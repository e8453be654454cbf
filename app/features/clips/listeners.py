from sqlalchemy import exists, func, update
from sqlalchemy.orm import Session

from app.archive.events import SpeakerErased
from app.archive.tables.segments import Segment
from app.core.database import now
from app.features.clips.tables import Share


def revoke_shares(session: Session, event: SpeakerErased) -> None:
    """Those that are of the speaker's words. A lead-in does not count, where the link tells it apart."""
    theirs = exists().where(
        Segment.speaker_id == event.speaker_id,
        Segment.show_id == Share.show_id,
        Segment.start_ms < func.coalesce(Share.words_end_ms, Share.end_ms),
        Segment.end_ms > func.coalesce(Share.words_start_ms, Share.start_ms),
    )
    session.execute(update(Share).filter_by(revoked_at=None).where(theirs).values(revoked_at=now()))
