"""Changes of speaker models that the archive has yet to be matched against."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.descriptions.contested import Scan
from app.archive.events import MatchingRequested
from app.archive.tables.archive import GalleryChange, lock_archive
from app.archive.tables.speakers import Speaker
from app.core.events import announce
from app.core.storage import discard
lazy from celebvoices.matching.calibration import crowding


def request_matching(session: Session) -> None:
    announce(session, MatchingRequested())


def note_change(
    session: Session, speaker_id: int | None = None, former_model_file: str | None = None
) -> None:
    """Have the archive matched again: where this speaker's model matters, or else everywhere."""
    lock_archive(session).version += 1
    session.add(GalleryChange(speaker_id=speaker_id, former_model_file=former_model_file))
    request_matching(session)


def note_headcount(session: Session, change: int) -> None:
    """Call before a speaker gains (1) or loses (-1) a model: at certain numbers, every confidence moves."""
    enrolled = session.scalar(select(func.count(Speaker.model_file))) or 0
    if crowding(enrolled) != crowding(enrolled + change):
        note_change(session)


def erase_models(session: Session, speaker_id: int, model_file: str | None, scan: Scan | None = None) -> None:
    """Erase a speaker's model, and former ones that matching still holds, and take back what they decided."""
    files = [model_file] if model_file else []
    note_headcount(session, -len(files))
    for change in session.scalars(select(GalleryChange).filter_by(speaker_id=speaker_id)):
        if change.former_model_file and not change.is_rows:
            files.append(change.former_model_file)
            change.former_model_file = None
    discard(session, *files)
    if not files:
        note_change(session, speaker_id)
    elif scan and (rows_file := scan.save(session, files)):
        note_change(session, speaker_id, rows_file)
    else:
        note_change(session)
