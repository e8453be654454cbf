"""Keeps a show with its file when that grows, is retagged or is moved: a second show would count twice."""

import hashlib
import os
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.events import ShowAccepted
from app.archive.shows.files import release_media
from app.archive.shows.service import analyse_again
from app.archive.tables.shows import Show
from app.core.events import announce
from app.core.folders import name_of
from app.core.settings import get_settings
from app.features.imports.fingerprints import Fingerprint, hash_spots
from app.features.imports.tables import SeenFile


def source_of(path: Path) -> str:
    """The path, or the name of a link to it if its bytes are not UTF-8, which the database needs."""
    spelling = os.fsencode(path)
    if spelling.decode(errors="replace") == str(path):
        return str(path)
    link = get_settings().folder("links") / hashlib.sha256(spelling).hexdigest()
    if not link.is_symlink():
        link.symlink_to(path)
    return f"links/{link.name}"


def _shows_of(session: Session, seen: SeenFile) -> list[Show]:
    return list(session.scalars(select(Show).filter_by(sha256=seen.sha256, source=source_of(seen.location))))


def follow_changes(session: Session, seen: SeenFile, now: Fingerprint, name_has_time: bool) -> bool:
    """Give a file's shows its new bytes, unless it has been overwritten with another recording.

    Where its former sound is not on record, a time in its name says that it is the same broadcast.
    """
    if seen.sha256 in (None, now.sha256):
        return False
    path = seen.location
    is_retagged = now.sound_sha256 is not None and now.sound_sha256 == seen.sound_sha256
    shows = [
        show
        for show in _shows_of(session, seen)
        if is_retagged
        or (name_has_time and seen.sound_sha256 is None)
        or show.analysis is None
        or hash_spots(path, seen.filled_bytes or show.size_bytes) == seen.spots_sha256
    ]
    for show in shows:
        _take_file(session, show, path, now)
        if not is_retagged:
            show.media_expired_at = None
            analyse_again(session, show.id)
    return bool(shows)


def follow_move(session: Session, path: Path, now: Fingerprint, aired_at_stated: bool) -> bool:
    """Give a new file the shows of the same recording whose own file has gone.

    A recorder also deletes files, so one that states an air time may be a repeat. It is the same file only if
    it has kept its name or its modification time.
    """
    same = SeenFile.sha256 == now.sha256
    if now.sound_sha256:
        same |= SeenFile.sound_sha256 == now.sound_sha256
    for former in session.scalars(select(SeenFile).where(same).order_by(SeenFile.id)).all():
        is_itself = former.read_stamp == now.read_stamp or former.location.name == path.name
        if former.location.exists() or (aired_at_stated and not is_itself):
            continue
        if shows := _shows_of(session, former):
            for show in shows:
                _take_file(session, show, path, now)
            # Should it be moved back, it is a new file there.
            former.stamp, former.read_stamp, former.sha256, former.sound_sha256 = "", None, None, None
            return True
    return False


def _take_file(session: Session, show: Show, path: Path, now: Fingerprint) -> None:
    if show.sha256 != now.sha256:
        release_media(session, show)
    show.source, show.filename, show.unusable_media = source_of(path), name_of(path), None
    show.sha256, show.size_bytes = now.sha256, path.stat().st_size
    session.flush()
    if not show.media_expired_at:
        announce(session, ShowAccepted(show.id))
