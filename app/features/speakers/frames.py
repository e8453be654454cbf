"""A speaker's photo from one of their own segments."""

from sqlalchemy.orm import Session

from app.archive.speakers.photos import PHOTO_SIZE, set_photo
from app.archive.tables.segments import COUNTED, Segment
from app.archive.tables.speakers import Speaker
from app.core.errors import Invalid
from app.core.storage import store
from app.pipeline.playback.copies import playback_file
from celebvoices.media.pictures import save_frame


def use_frame(session: Session, speaker: Speaker, segment: Segment) -> None:
    if segment.speaker_id != speaker.id or segment.status not in COUNTED:
        raise Invalid(f"Segment {segment.id} is not one of {speaker.name}'s.", field="segment_id")
    if not segment.show.has_video:
        raise Invalid("That show has no picture. Choose a segment of a video.", field="segment_id")
    copy, middle = playback_file(segment.show_id), (segment.start_ms + segment.end_ms) / 2000
    set_photo(
        session, speaker, store("photos", ".jpg", lambda path: save_frame(copy, path, middle, PHOTO_SIZE))
    )
