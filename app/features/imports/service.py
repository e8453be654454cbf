"""Makes shows of a file where it lies. The file is only ever read."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.archive.listings.listing import Listing
from app.archive.shows.service import Accepted, accept_show
from app.archive.tables.archive import lock_archive
from app.archive.tables.shows import Show
from app.core.audit import audit
from app.core.database import transaction
from app.core.folders import name_of, stamp_of
from app.core.storage import stored
from app.features.imports.corrections import correct, is_read_from_name, pair, remember
from app.features.imports.fingerprints import Fingerprint, take_fingerprint
from app.features.imports.following import follow_changes, follow_move, source_of
from app.features.imports.tables import SeenFile
from celebvoices.base.messages import Message

Change = Literal["added", "updated", "moved", "duplicate", "already there"]


@dataclass(frozen=True)
class FoundFile:
    path: Path
    named: Listing
    """What its name says."""
    stated: Sequence[Listing] = ()
    """What a person says: one listing for each time that it was aired."""

    @property
    def airings(self) -> list[Listing]:
        return [listing.completed_by(self.named) for listing in self.stated] or [self.named]


@dataclass
class Outcome:
    change: Change = "already there"
    notes: list[str] = field(default_factory=list)


def import_recording(
    recording: FoundFile, *, backlog: bool, progress: Callable[[int], object] = lambda size_bytes: None
) -> Outcome:
    """Safe to repeat: a file that has not changed is not read again, and makes no second show."""
    path, outcome = recording.path, Outcome()
    fingerprint = _remembered(path) or take_fingerprint(stored(source_of(path)), progress)
    with transaction() as session:
        lock_archive(session)
        seen = _seen_file(session, path)
        is_known = seen.sha256 == fingerprint.sha256
        own = select(Show).filter_by(sha256=fingerprint.sha256, source=source_of(path)).order_by(Show.id)
        is_dated = any(airing.aired_at for airing in recording.airings)
        name_has_time = recording.named.aired_at is not None and not recording.named.date_only
        if follow_changes(session, seen, fingerprint, name_has_time):
            outcome.change = "updated"
        elif not session.scalar(own) and follow_move(session, path, fingerprint, is_dated):
            outcome.change = "moved"
        for name, value in asdict(fingerprint).items():
            setattr(seen, name, value)
        seen.stamp, seen.settling_since = fingerprint.read_stamp, None

        if shows := session.scalars(own).all():
            unplaced = _correct_shows(session, shows, recording, outcome)
        elif (
            is_known
            and not recording.stated
            and session.scalar(select(exists().where(Show.sha256 == seen.sha256)))
        ):
            # A copy's name is read once, so that it makes no second show when the first has been edited.
            outcome.change, unplaced = "duplicate", []
        else:
            unplaced = recording.airings
        for listing in unplaced:
            show, is_new = _accept(session, path, fingerprint.sha256, listing, backlog)
            if is_new:
                outcome.change = "added"
                remember(show, listing, from_name=listing.aired_at == recording.named.aired_at)
            elif show.source != source_of(path):
                outcome.notes.append(f"the same recording as show {show.id}, {show.title}")
                if outcome.change == "already there":
                    outcome.change = "duplicate"
                if not is_known:
                    audit(
                        session,
                        "show.duplicate",
                        show.id,
                        Message("duplicate_file", filename=name_of(path), title=show.title),
                    )
    return outcome


def _correct_shows(
    session: Session, shows: Sequence[Show], recording: FoundFile, outcome: Outcome
) -> list[Listing]:
    """Gives the airings that have no show yet."""
    listings = list(recording.stated)
    if outcome.change == "moved" and not listings and len(shows) == 1 and is_read_from_name(shows[0]):
        listings = [recording.named]
    paired = pair(shows, listings)
    for show, listing in zip(paired, listings, strict=True):
        from_name = listing is recording.named
        if show and correct(session, show, listing, from_name) and outcome.change != "moved":
            outcome.change = "updated"
    if any(listing.aired_at for listing in recording.stated):
        outcome.notes += [f"show {show.id} has no row, and is kept" for show in shows if show not in paired]
    return [
        each.completed_by(recording.named) for each, show in zip(listings, paired, strict=True) if not show
    ]


def _accept(session: Session, path: Path, sha256: str, listing: Listing, backlog: bool) -> Accepted:
    source = source_of(path)
    show, _ = accepted = accept_show(
        session,
        stored(source),
        filename=name_of(path),
        sha256=sha256,
        title=listing.title,
        channel=listing.channel,
        aired_at=listing.aired_at,
        date_only=listing.date_only,
        in_place=True,
        backlog=backlog,
    )
    if stored(show.source) == stored(source):
        show.source = source  # a link's name stays relative, so that the data folder can move
    return accepted


def _seen_file(session: Session, path: Path) -> SeenFile:
    key = os.fsencode(path)
    seen = session.scalar(select(SeenFile).filter_by(path=key)) or SeenFile(path=key, stamp="")
    session.add(seen)
    return seen


def _remembered(path: Path) -> Fingerprint | None:
    stamp = stamp_of(path)
    with transaction() as session:
        seen = session.scalar(select(SeenFile).filter_by(path=os.fsencode(path), read_stamp=stamp))
    if seen and seen.sha256 and seen.spots_sha256:
        return Fingerprint(stamp, seen.sha256, seen.spots_sha256, seen.filled_bytes, seen.sound_sha256)
    return None
