"""A show's media and description, which repeats share: each goes when the last show lets go of it."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from app.archive.events import RecordingReleased
from app.archive.tables.archive import lock_archive
from app.archive.tables.shows import Analysis, Show
from app.core.audit import audit
from app.core.database import now
from app.core.errors import Conflict, Gone
from app.core.events import announce
from app.core.storage import discard, stored
from celebvoices.base.messages import Message
lazy from app.archive.descriptions.matrices import blank_analysis
lazy from celebvoices.voices.description import Description


def require_media(show: Show) -> Path:
    if show.media_expired_at:
        raise Gone(Message("media_expired", show_id=show.id))
    if not stored(show.source).is_file():
        raise Conflict(Message("media_missing", filename=show.filename, path=stored(show.source)))
    if stored(show.source).stat().st_size != show.size_bytes:
        raise _changed(show)
    return stored(show.source)


def _changed(show: Show) -> Conflict:
    return Conflict(Message("media_changed", path=stored(show.source)))


def verify_media(show: Show, progress: Callable[[], object]) -> None:
    """Read the whole file: the show's reviews and erasures hold only for the very recording that it had."""
    digest = hashlib.sha256()
    with require_media(show).open("rb") as file:
        while piece := file.read(2**22):
            digest.update(piece)
            progress()
    if digest.hexdigest() != show.sha256:
        raise _changed(show)


def may_have_changed(show: Show) -> bool:
    """Whether an original that was imported in place is gone, or has been touched since. Reads nothing."""
    if not show.in_place:
        return False
    try:
        status = stored(show.source).stat()
    except OSError:
        return True
    return status.st_size != show.size_bytes or status.st_ctime > show.created_at.timestamp()


def require_same_media(show: Show, progress: Callable[[], object] = lambda: None) -> Path:
    """The very recording that the show had. It is read whole only if it may have changed."""
    if may_have_changed(show):
        verify_media(show, progress)
    return require_media(show)


def media_stamp(source: str) -> str:
    """Changes whenever the file does, even if its size and date are kept. Empty while there is none."""
    try:
        status = stored(source).stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def load_description(analysis: Analysis, statistics: bool = True) -> Description:
    if not stored(analysis.file).is_file():
        raise Conflict(Message("description_missing", file=analysis.file))
    return Description.load(stored(analysis.file), statistics=statistics)


def release_media(session: Session, show: Show) -> None:
    others = (
        select(Show.source).filter_by(sha256=show.sha256, media_expired_at=None).where(Show.id != show.id)
    )
    in_use = session.scalars(others).all()
    if not show.in_place and show.source not in in_use:
        discard(session, show.source)
    if not in_use:
        announce(session, RecordingReleased(show.sha256))


def release_analysis(session: Session, analysis: Analysis | None) -> None:
    """Erase an analysis, with its voiceprints, unless a show still has it."""
    session.flush()
    if analysis and not session.scalar(select(exists().where(Show.analysis_id == analysis.id))):
        blank_analysis(session, analysis)
        discard(session, analysis.file)
        session.delete(analysis)


def expire_media(session: Session, days: float, limit: int = 200) -> int:
    """Remove the media of up to `limit` shows first analysed over `days` ago. Segments and reviews stay."""
    due = select(Show).filter_by(media_expired_at=None).where(Show.status.in_(["ready", "failed"]))
    due = due.where(func.coalesce(Show.ready_at, Show.created_at) < now() - timedelta(days=days)).limit(limit)
    if not session.scalar(select(due.exists())):
        return 0
    lock_archive(session)
    shows = session.scalars(due).all()
    for show in shows:
        release_media(session, show)
        show.media_expired_at = now()
        audit(session, "show.expire_media", show.id, show.title)
    return len(shows)
