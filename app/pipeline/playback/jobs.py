import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import select, update

from app.archive.shows.files import media_stamp, verify_media
from app.archive.shows.results import record_results
from app.archive.tables.shows import Show
from app.core.database import transaction
from app.core.disk import require_space
from app.core.errors import Conflict
from app.core.settings import get_settings
from app.core.storage import stored
from app.jobs import Run, Wait, handler, periodic
from app.pipeline.playback import JOB, RECIPE
from app.pipeline.playback.copies import copy_path
from app.pipeline.queues import PLAYBACK
from celebvoices.base.messages import Message
lazy from celebvoices.media.encode import write_playback_copy

FRAMES_KEPT_SECONDS = 14 * 86400


@handler(JOB, queue=PLAYBACK, title="Playback copy", link="/shows/{id}", subject=Show)
def make_playback_copy(run: Run) -> None:
    with transaction() as session:
        show = session.get(Show, run.subject_id)
        if not (show and show.analysis and (target := copy_path(show))) or target.exists():
            return
        track, duration_ms = show.analysis.track, show.analysis.duration_ms

    def advance(seconds: float) -> None:
        require_space()
        run.progress(seconds * 1000 / max(duration_ms, 1))

    made = get_settings().folder("tmp", "playback") / secrets.token_hex(16)
    try:
        with _unchanged(run, show):
            write_playback_copy(stored(show.source), made, track, advance)
        with run.publish() as session:
            # Meanwhile the show may have been deleted, or have expired, or have changed its track.
            airings = session.scalars(
                select(Show).filter_by(sha256=show.sha256).with_for_update(read=True, of=Show)
            )
            wanted = {copy_path(airing) for airing in airings}
            if target in wanted:
                target.parent.mkdir(parents=True, exist_ok=True)
                made.replace(target)
                record_results(session, JOB, RECIPE, Show.sha256 == show.sha256)
            for unused in set(target.parent.glob("track-*.mp4")) - wanted:
                unused.unlink()
    finally:
        made.unlink(missing_ok=True)


@contextmanager
def _unchanged(run: Run, show: Show) -> Iterator[None]:
    """An original that was imported in place may since have been overwritten with another recording."""
    if not show.in_place:
        yield
        return
    stamp = media_stamp(show.source)
    try:
        verify_media(show, run.progress)
    except Conflict:
        # Adding the true recording again then takes this one's place.
        with run.transaction() as session:
            same = update(Show).filter_by(id=show.id, source=show.source)
            session.execute(same.values(unusable_media=stamp))
        raise
    yield
    if media_stamp(show.source) != stamp:
        raise Wait(Message("changed_while_copying"), 60)


@periodic(24 * 3600)
def remove_old_frames() -> None:
    """Each is made again when it is next asked for."""
    for frame in get_settings().data.glob("playback/*/frames/*.jpg"):
        with suppress(FileNotFoundError):
            if frame.stat().st_mtime < time.time() - FRAMES_KEPT_SECONDS:
                frame.unlink()
