"""A later import corrects the shows of a file. What it only says again leaves a person's edits standing."""

from collections.abc import Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from app.archive.listings.listing import Listing
from app.archive.shows.schemas import ShowDetails
from app.archive.shows.service import edit_show
from app.archive.tables.shows import Imported, Show
from app.core.records import identity

_FIELDS = {"title": {"title"}, "channel": {"channel"}, "time": {"aired_at", "date_only", "zone"}}


def _statement(listing: Listing) -> Imported:
    """What a listing says, in a form that compares equal whenever it means the same."""
    said = {
        "title": listing.title,
        "channel": listing.channel and identity(listing.channel),
        "time": listing.aired_at
        and f"{listing.aired_at.timestamp():.0f}{' day' if listing.date_only else ''}",
    }
    return {fact: value for fact, value in said.items() if value}


def remember(show: Show, listing: Listing, from_name: bool) -> None:
    origin = {"time from": "name" if from_name else "catalogue"} if from_name or listing.aired_at else {}
    show.imported_as = (show.imported_as or {}) | _statement(listing) | origin


def is_read_from_name(show: Show) -> bool:
    """Whether its air time came from its file's name, and so follows a new name."""
    return _last_said(show).get("time from") == "name"


def _standing(show: Show) -> Imported:
    return _statement(Listing(show.title, show.channel_name, show.aired_at, show.date_only))


def _last_said(show: Show) -> Imported:
    return _standing(show) if show.imported_as is None else show.imported_as


def _likeness(show: Show, listing: Listing) -> list[bool]:
    versions, said = (_last_said(show), _standing(show)), _statement(listing)
    return [
        any(fact in said and said[fact] == version.get(fact) for version in versions)
        for fact in ("time", "channel", "title")
    ]


def pair(shows: Sequence[Show], listings: Sequence[Listing]) -> list[Show | None]:
    """For each listing the show that it speaks of, the most alike first. None when no show is left for it."""
    paired: list[Show | None] = [None] * len(listings)
    options = [(n, show) for n in range(len(listings)) for show in shows]
    for n, show in sorted(options, key=lambda each: _likeness(each[1], listings[each[0]]), reverse=True):
        if paired[n] is None and show not in paired:
            paired[n] = show
    return paired


def correct(session: Session, show: Show, listing: Listing, from_name: bool) -> bool:
    """Take over what the listing says anew. Gives whether that changed the show."""
    before, last_said = _standing(show), _last_said(show)
    if show.imported_as is None and show.title != Path(show.filename).stem:
        last_said = last_said | _statement(Listing(listing.title))  # a person may have given this title
    said = _statement(listing)
    news = [fact for fact, value in said.items() if value not in (last_said.get(fact), before.get(fact))]
    if news:
        details = listing.details()
        fields = {field: getattr(details, field) for fact in news for field in _FIELDS[fact]}
        edit_show(session, show.id, ShowDetails(**fields), ZoneInfo("UTC"))
    show.imported_as = last_said
    remember(show, listing, from_name)
    return bool(news)
