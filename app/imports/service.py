"""Makes shows of a file where it lies. The file is only ever read."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.database import transaction
from app.errors import Conflict
from app.imports.folders import name_of, stamp_of
from app.imports.listing import Listing
from app.imports.models import SeenFile
from app.matching.state import lock_archive
from app.records import fold
from app.settings import get_settings
from app.shows.files import release_media
from app.shows.models import Show
from app.shows.service import accept_show, analyse_again, edit_show
from app.storage import stored
from celebvoices.media import limits

Outcome = Literal["added", "updated", "already there"]


@dataclass(frozen=True)
class Recording:
    path: Path
    named: Listing
    """What its name says."""
    stated: Sequence[Listing] = ()
    """What a person says instead: one listing for each time that it was aired."""


@dataclass(frozen=True)
class _Reading:
    stamp: str
    sha256: str
    spots_sha256: str


def import_recording(
    recording: Recording, *, backlog: bool, progress: Callable[[int], object] = lambda size_bytes: None
) -> Outcome:
    """Safe to repeat: a file that has not changed is not read again, and makes no second show."""
    path = recording.path
    reading = _read(path, progress)
    source = _storable(path)
    with transaction() as session:
        lock_archive(session)
        seen = seen_file(session, path)
        grew = _follow_growth(session, seen, source, reading)
        seen.stamp = seen.read_stamp = reading.stamp
        seen.sha256, seen.spots_sha256, seen.settling_since = reading.sha256, reading.spots_sha256, None
        shows = session.scalars(select(Show).filter_by(sha256=reading.sha256, source=source)).all()
        corrected = _correct(session, shows, recording)
        # A name is read once, so that what a person has since changed on the show stands.
        listings = recording.stated or ([] if shows else [recording.named])
        added = False
        for listing in listings:
            show, is_new = accept_show(
                session,
                stored(source),
                filename=name_of(path),
                sha256=reading.sha256,
                title=listing.title,
                channel=listing.channel,
                aired_at=listing.aired_at,
                date_only=listing.date_only,
                in_place=True,
                backlog=backlog,
            )
            added |= is_new
            if stored(show.source) == stored(source):
                show.source = source  # a link's name stays relative, so that the data folder can move
    return "added" if added else "updated" if grew or corrected else "already there"


def seen_file(session: Session, path: Path) -> SeenFile:
    key = os.fsencode(path)
    seen = session.scalar(select(SeenFile).filter_by(path=key)) or SeenFile(path=key, stamp="")
    session.add(seen)
    return seen


def _read(path: Path, progress: Callable[[int], object]) -> _Reading:
    stamp = stamp_of(path)
    with transaction() as session:
        seen = session.scalar(select(SeenFile).filter_by(path=os.fsencode(path), read_stamp=stamp))
    if seen and seen.sha256 and seen.spots_sha256:
        return _Reading(stamp, seen.sha256, seen.spots_sha256)
    if (size_bytes := path.stat().st_size) > limits.MAX_BYTES:
        raise Conflict(limits.TOO_LARGE)
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(2**22):
            digest.update(piece)
            progress(len(piece))
    if stamp_of(path) != stamp:
        raise Conflict("The file is still being written. Import it when it is complete.")
    return _Reading(stamp, digest.hexdigest(), _hash_spots(path, size_bytes))


def _hash_spots(path: Path, size_bytes: int) -> str:
    """Leaves out both ends of the first `size_bytes`: a recorder rewrites those when it closes the file."""
    with path.open("rb") as file:
        spots = (
            os.pread(file.fileno(), min(4096, size_bytes // 40), size_bytes * n // 20) for n in range(1, 19)
        )
        return hashlib.sha256(b"".join(spots)).hexdigest()


def _storable(path: Path) -> str:
    """The path, or the name of a link to it if its bytes are not UTF-8, which the database needs."""
    spelling = os.fsencode(path)
    if spelling.decode(errors="replace") == str(path):
        return str(path)
    link = get_settings().folder("links") / hashlib.sha256(spelling).hexdigest()
    if not link.is_symlink():
        link.symlink_to(path)
    return f"links/{link.name}"


def _follow_growth(session: Session, seen: SeenFile, source: str, reading: _Reading) -> bool:
    """If the recorder had only paused, the show takes the longer file: a second show would count twice."""
    if seen.sha256 in (None, reading.sha256):
        return False
    earlier = select(Show).filter_by(sha256=seen.sha256, source=source, media_expired_at=None)
    shows = [
        show
        for show in session.scalars(earlier).all()
        if show.analysis is None or _hash_spots(stored(source), show.size_bytes) == seen.spots_sha256
    ]
    for show in shows:
        release_media(session, show)
        show.sha256, show.size_bytes = reading.sha256, stored(source).stat().st_size
        session.flush()
        analyse_again(session, show.id)
    return bool(shows)


def _correct(session: Session, shows: Sequence[Show], recording: Recording) -> bool:
    """A catalogue replaces what an earlier import read from the name, rather than adding a repeat."""
    if len(shows) != 1 or not recording.stated:
        return False
    [show], named = shows, recording.named
    channel = fold(show.channel or "")
    if channel not in ("", fold(named.channel or "")) or show.aired_at not in (None, named.aired_at):
        return False
    same = [
        each
        for each in recording.stated
        if (fold(each.channel or ""), each.aired_at) == (channel, show.aired_at)
    ]
    listing = (same or recording.stated)[0]
    title = listing.title if listing.title and show.title == Path(show.filename).stem else show.title
    if same and (title, listing.date_only) == (show.title, show.date_only):
        return False
    edit_show(session, show.id, listing.details(title), ZoneInfo("UTC"))
    return True
