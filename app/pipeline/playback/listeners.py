import shutil
from functools import partial

from sqlalchemy.orm import Session

from app.archive.events import RecordingReleased, SampleDeleted, ShowAccepted, ShowDeleted, ShowPublished
from app.archive.shows.results import is_made_otherwise
from app.archive.tables.shows import Show
from app.core.database import after_commit
from app.core.storage import discard
from app.jobs import cancel_jobs
from app.pipeline.playback import JOB, RECIPE
from app.pipeline.playback.copies import folder_of, request_copy
from app.pipeline.playback.previews import sample_sound_path


def restore_copy(session: Session, event: ShowAccepted) -> None:
    request_copy(session, session.get_one(Show, event.show_id))


def make_copy(session: Session, event: ShowPublished) -> None:
    show = session.get_one(Show, event.show_id)
    if show.analysis and not show.analysis.regrouped:
        if event.sounds_different or is_made_otherwise(session, show.id, JOB, RECIPE):
            _remove_copies(show.sha256)
        request_copy(session, show)


def cancel_copy(session: Session, event: ShowDeleted) -> None:
    cancel_jobs(session, JOB, event.show_id)


def discard_copies(session: Session, event: RecordingReleased) -> None:
    after_commit(session, partial(_remove_copies, event.sha256))


def discard_sound(session: Session, event: SampleDeleted) -> None:
    discard(session, str(sample_sound_path(event.sample_id)))


def _remove_copies(sha256: str) -> None:
    """With the clips and thumbnails that were cut from them."""
    shutil.rmtree(folder_of(sha256), ignore_errors=True)
