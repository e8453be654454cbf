from sqlalchemy.orm import Session

from app.archive.events import SegmentsChanged, ShowDeleted, ShowPublished, SpeakerErased
from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript
from app.archive.words.choice import archive_choice, scope_of
from app.archive.words.corrections import mark_erased
from app.archive.words.reading import WHOLE_SHOW
from app.archive.words.writing import replace_automatic
from app.jobs import cancel_jobs
from app.pipeline.transcription import JOB
from app.pipeline.transcription.following import follow, follow_later
from app.pipeline.transcription.requests import request_words


def queue_words(session: Session, event: ShowPublished) -> None:
    """An old show gets words only on request. A new analysis keeps them, unless it heard other sound."""
    show, transcript = session.get_one(Show, event.show_id), session.get(Transcript, event.show_id)
    assert show.analysis
    is_wanted = event.is_first
    if transcript and (event.sounds_different or transcript.track != show.analysis.track):
        cancel_jobs(session, JOB, show.id)
        replace_automatic(session, show, [WHOLE_SHOW], [])
        transcript.status, transcript.track, is_wanted = "off", show.analysis.track, True
        transcript.heard, transcript.unclear, transcript.unclear_ms = [], [], 0
    if is_wanted and scope_of(show, archive_choice(session)) != "off":
        request_words(session, show)


def follow_segments(session: Session, event: SegmentsChanged) -> None:
    if event.show_ids:
        follow(session, event.show_ids)


def cancel_words(session: Session, event: ShowDeleted) -> None:
    cancel_jobs(session, JOB, event.show_id)


def erase_words(session: Session, event: SpeakerErased) -> None:
    mark_erased(session, event.speaker_id)
    follow_later(session)
