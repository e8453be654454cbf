"""Accepting, listing, editing and deleting shows."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Select, and_, exists, or_, select
from sqlalchemy.orm import Session, joinedload, selectinload

from app.archive.channels.names import channel_for, forget_if_unused, is_on_channel, zone_of
from app.archive.events import ReanalysisRequested, ShowAccepted, ShowDeleted
from app.archive.segments import writing
from app.archive.shows.files import media_stamp, release_analysis, release_media, require_media
from app.archive.shows.schemas import ShowDetails, ShowFilter
from app.archive.tables.archive import lock_archive
from app.archive.tables.channels import Channel
from app.archive.tables.segments import Tally
from app.archive.tables.shows import Show
from app.archive.words.choice import lacks_words
from app.core.audit import audit, audit_change
from app.core.database import now
from app.core.errors import Conflict, Invalid
from app.core.events import announce
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch, fold, has_words, identity
from app.core.storage import discard, move_in, stored
from celebvoices.base.messages import Message
from celebvoices.media.probe import probe


class Accepted(NamedTuple):
    show: Show
    is_new: bool


def accept_show(
    session: Session,
    path: Path,
    *,
    filename: str,
    sha256: str,
    title: str | None = None,
    channel: str | None = None,
    aired_at: datetime | None = None,
    date_only: bool = False,
    in_place: bool = False,
    backlog: bool = False,
) -> Accepted:
    """Take a file as a show and queue its analysis. `aired_at` has a zone.

    The same bytes are the show that is already there, unless both state a channel or an air time and differ
    in it. The file is moved into the data folder if its bytes are new to it; with `in_place` it is only read.
    """
    size_bytes = path.stat().st_size
    lock_archive(session)
    aired_by = channel_for(session, channel) if channel else None
    twins = session.scalars(select(Show).filter_by(sha256=sha256).order_by(Show.id)).all()
    possible = (twin for twin in twins if _could_be(twin, aired_by, aired_at, date_only))
    show = max(
        possible, key=lambda twin: (_same(twin.aired_at, aired_at), twin.channel is aired_by), default=None
    )
    is_new = show is None
    if show is None:
        show = Show(
            filename=filename, sha256=sha256, size_bytes=size_bytes, channel=aired_by, created_at=now()
        )
        show.status, show.backlog = "queued", backlog
        show.track = next((twin.track for twin in reversed(twins) if twin.track), None)
        _set_title(show, title or Path(filename).stem or filename)
        _set_air_time(show, aired_at, date_only)
    else:
        _complete(session, show, title, aired_by, aired_at, date_only)
    is_back = not is_new and not _has_media(show)
    if (
        is_back
        and not show.in_place
        and all(twin.source != show.source for twin in twins if twin is not show)
    ):
        discard(session, show.source)
    if is_new or is_back or (show.in_place and show.status == "failed"):
        copy = next((twin.source for twin in twins if not twin.in_place and _has_media(twin)), None)
        show.source = str(path.absolute()) if in_place else copy or move_in("shows", path)
        show.in_place, show.media_expired_at, show.unusable_media = in_place, None, None
    show.backlog &= backlog
    session.add(show)
    session.flush()
    announce(session, ShowAccepted(show.id))
    if is_new:
        audit(session, "show.add", show.id, show.title)
    return Accepted(show, is_new)


def _could_be(show: Show, channel: Channel | None, aired_at: datetime | None, date_only: bool) -> bool:
    if channel and show.channel and channel is not show.channel:
        return False
    if aired_at is None or show.aired_at is None:
        return True
    if show.aired_on:
        return show.aired_on == aired_at.date()
    if date_only:
        return show.aired_at.astimezone(aired_at.tzinfo).date() == aired_at.date()
    return _same(show.aired_at, aired_at)


def _complete(
    session: Session,
    show: Show,
    title: str | None,
    channel: Channel | None,
    aired_at: datetime | None,
    date_only: bool,
) -> None:
    """Give a show what a copy of it states and it lacks, so that their order of arrival does not matter."""
    before = _facts(show)
    if title and show.title == Path(show.filename).stem:
        _set_title(show, title)
    show.channel = show.channel or channel
    if aired_at and (show.aired_at is None or (show.date_only and not date_only)):
        _set_air_time(show, aired_at, date_only)
    _record_edit(session, show, before)


def _facts(show: Show) -> dict[str, str | None]:
    when = show.aired_on or show.aired_at
    return {
        "title": show.title,
        "channel": show.channel_name,
        "aired_at": str(when) if when else None,
        "zone": show.zone,
    }


def _record_edit(session: Session, show: Show, before: dict[str, str | None]) -> None:
    if _facts(show) != before:
        writing.follow_show(session, show)
        audit_change(session, "show.edit", show.id, show.title, before, _facts(show))


def _same(one: datetime | None, other: datetime | None) -> bool:
    # Python holds a time in an hour that the clocks repeat unequal to any in another zone.
    return (one and one.timestamp()) == (other and other.timestamp())


def _has_media(show: Show) -> bool:
    is_refused = show.unusable_media == media_stamp(show.source)
    return not show.media_expired_at and stored(show.source).is_file() and not is_refused


def _set_title(show: Show, title: str) -> None:
    show.title, show.search_title = title, fold(title)


def _set_channel(session: Session, show: Show, name: str | None) -> None:
    former, show.channel = show.channel, channel_for(session, name) if name else None
    session.flush()
    if former is not show.channel:
        forget_if_unused(session, former)
    elif former and name and identity(name) == identity(former.name):
        others = exists().where(Show.channel_id == former.id, Show.id != show.id)
        former.name = former.name if session.scalar(select(others)) else name  # its only show can respell it


def _set_air_time(show: Show, aired_at: datetime | None, date_only: bool) -> None:
    show.date_only = date_only and aired_at is not None
    show.aired_on = aired_at.date() if aired_at and date_only else None
    show.aired_at = aired_at and aired_at.astimezone(UTC)
    show.zone = str(aired_at.tzinfo) if aired_at else None
    show.recency = -int((aired_at or show.created_at).timestamp())


def analyse_again(session: Session, show_id: int, track: int | None = None) -> Show:
    """Its segments stay as they are until the new ones are published, and its reviews stay for good."""
    source = require_media(fetch(session, Show, show_id))
    if track is not None:
        probe(source).track(track)
    show = _lock_show(session, show_id)
    show.track, show.wants_fresh_analysis = track or show.track, True
    announce(session, ReanalysisRequested(show.id))
    audit(
        session,
        "show.analyse",
        show.id,
        Message("on_track", title=show.title, track=track) if track else show.title,
    )
    return show


def _lock_show(session: Session, show_id: int) -> Show:
    lock_archive(session)
    session.expire_all()
    return fetch(session, Show, show_id)


def edit_show(session: Session, show_id: int, details: ShowDetails, zone: ZoneInfo) -> Show:
    """Change the fields that were given. Null clears the channel or the air time."""
    show = _lock_show(session, show_id)
    given, before = details.model_fields_set, _facts(show)
    if "title" in given:
        if not details.title:
            raise Invalid("A show needs a title.", field="title")
        _set_title(show, details.title)
    if "channel" in given:
        _set_channel(session, show, details.channel)
    if "aired_at" in given:
        aired_at = details.air_time(zone_of(show.channel, zone))
        # A form sends back the midnight that stands for an unknown time, which does not make it known.
        keeps_day = show.date_only and (details.date_only or "date_only" not in given)
        if not (keeps_day and _same(aired_at, show.aired_at)):
            _set_air_time(show, aired_at, details.date_only)
    same = select(Show.id).filter_by(sha256=show.sha256, channel_id=show.channel_id, aired_at=show.aired_at)
    if twin_id := session.scalar(same.where(Show.id != show.id)):
        raise Conflict(f"Show {twin_id} is this same recording on that channel at that time.")
    _record_edit(session, show, before)
    return show


def delete_show(session: Session, show_id: int) -> None:
    """Its segments, reviews and files go too. Samples cut from it stay, and so does an imported original."""
    show = _lock_show(session, show_id)
    analysis, channel = show.analysis, show.channel
    announce(session, ShowDeleted(show.id))
    release_media(session, show)
    writing.remove_show(session, show)
    release_analysis(session, analysis)
    forget_if_unused(session, channel)
    audit(session, "show.delete", show.id, show.title)


def list_shows(session: Session, wanted: ShowFilter, paging: Paging, zone: ZoneInfo) -> Page[Show]:
    """Newest first: by air time, or by arrival when there is none."""
    query = shows_like(session, wanted, zone).options(joinedload(Show.analysis))
    return paginate(session, query, paging, Show.recency, Show.id)


def shows_like(session: Session, wanted: ShowFilter, zone: ZoneInfo) -> Select[Show]:
    query = select(Show).where(has_words(Show.search_title, wanted.q))
    if wanted.status:
        query = query.where(Show.status == wanted.status)
    if wanted.without_words:
        query = query.where(lacks_words())
    if wanted.channel:
        query = query.where(is_on_channel(session, Show.channel_id, wanted.channel))
    if wanted.first_day or wanted.last_day:
        query = query.where(_in_period(wanted, zone))
    return query


def _in_period(wanted: ShowFilter, zone: ZoneInfo) -> ColumnElement[bool]:
    since, until = wanted.period(zone)
    timed: list[ColumnElement[bool]] = [Show.aired_on.is_(None)]
    if since:
        timed.append(Show.aired_at >= since)
    if until:
        timed.append(Show.aired_at < until)
    return or_(and_(*timed), Show.aired_on.between(wanted.first_day or date.min, wanted.last_day or date.max))


def tallies_of(session: Session, shows: Sequence[Show]) -> dict[int, list[Tally]]:
    """For each show's id, the speakers heard or suggested in it, the longest first."""
    query = select(Tally).where(Tally.show_id.in_([show.id for show in shows]))
    tallies = defaultdict(list)
    for tally in session.scalars(query.options(selectinload(Tally.speaker)).order_by(Tally.speech_ms.desc())):
        tallies[tally.show_id].append(tally)
    return tallies
