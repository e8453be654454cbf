"""A speaker's photo: an uploaded picture, or a frame of one of their own segments."""

from functools import partial
from pathlib import Path

from sqlalchemy.orm import Session

from app.accounts.audit import audit
from app.errors import Invalid
from app.playback.service import playback_file
from app.segments.models import COUNTED, Segment
from app.speakers.models import Speaker
from app.storage import discard, store
from celebvoices.media.pictures import normalise_photo, save_frame


def use_picture(session: Session, speaker: Speaker, picture: Path) -> None:
    set_photo(session, speaker, store("photos", ".jpg", partial(normalise_photo, picture)))


def use_frame(session: Session, speaker: Speaker, segment: Segment) -> None:
    if segment.speaker_id != speaker.id or segment.status not in COUNTED:
        raise Invalid(f"Segment {segment.id} is not one of {speaker.name}'s.", field="segment_id")
    if not segment.show.has_video:
        raise Invalid("That show has no picture. Choose a segment of a video.", field="segment_id")
    copy, middle = playback_file(segment.show_id), (segment.start_ms + segment.end_ms) / 2000
    set_photo(session, speaker, store("photos", ".jpg", lambda path: save_frame(copy, path, middle, 512)))


def set_photo(session: Session, speaker: Speaker, photo: str | None) -> None:
    discard(session, speaker.photo)
    speaker.photo = photo
    audit(session, "speaker.photo" if photo else "speaker.remove_photo", speaker.id, speaker.name)
