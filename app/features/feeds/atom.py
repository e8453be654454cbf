"""A speaker's latest appearances, or a saved search's latest quotes, as Atom (RFC 4287)."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.counting.appearances import Appearance, add_words, appearance_of
from app.archive.counting.packing import SEGMENT
from app.archive.tables.segments import Tally
from app.archive.tables.sheets import Sheet
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.archive.tables.words import SavedSearch, Transcript
from app.archive.words.schemas import QuoteOut
from app.archive.words.search import Search, filter_of
from app.core.database import now
from app.core.settings import get_settings
from app.features.feeds.tables import Subject

ENTRIES = 50
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _add(parent: Element, tag: str, text: str | datetime) -> None:
    SubElement(parent, tag).text = (
        text.isoformat() if isinstance(text, datetime) else _NOT_IN_XML.sub("", text)
    )


def _urn(subject: Subject, part: object = 0) -> str:
    """The same whatever is renamed, matched or analysed again, and wherever the service moves."""
    return uuid5(NAMESPACE_URL, f"celebvoices:{subject.created_at.isoformat()}:{subject.id}:{part}").urn


class Entry(NamedTuple):
    key: object
    about: Appearance | QuoteOut
    published: datetime
    updated: datetime


def _words_arrived(session: Session, show_ids: Iterable[int]) -> dict[int, datetime | None]:
    arrivals = select(Transcript.show_id, Transcript.finished_at).where(Transcript.show_id.in_(show_ids))
    return dict(session.execute(arrivals).all())


def _appearances(session: Session, speaker: Speaker) -> list[Entry]:
    heard_in = select(Tally.show_id).filter_by(speaker_id=speaker.id).where(Tally.segment_count > 0)
    show_ids = session.scalars(heard_in.order_by(Tally.recency).limit(ENTRIES)).all()
    shows = select(Show, Sheet.segments).join(Sheet, Sheet.show_id == Show.id).where(Show.id.in_(show_ids))
    found, arrived = {}, _words_arrived(session, show_ids)
    for show, packed in session.execute(shows.order_by(Show.recency, Show.id)):
        segments = np.frombuffer(packed, SEGMENT)
        if len(own := segments[segments["speaker"] == speaker.id]):
            found[show] = appearance_of(speaker, show, own)
    add_words(session, list(found.values()), only_longest=True)
    return [
        Entry(
            show.id,
            each,
            show.aired_at or show.created_at,
            arrived.get(show.id) or show.ready_at or show.created_at,
        )
        for show, each in found.items()
    ]


def _quotes(session: Session, saved: SavedSearch) -> list[Entry]:
    quotes, _ = Search(session, filter_of(saved)).before(None, ENTRIES)
    arrived = _words_arrived(session, {quote.show_id for quote in quotes})
    return [
        Entry(f"{quote.show_id}:{quote.start}", quote, quote.aired_at or updated, updated)
        for quote in quotes
        for updated in [arrived.get(quote.show_id) or now()]
    ]


def document(session: Session, subject: Subject, own_url: str) -> bytes:
    if isinstance(subject, Speaker):
        entries, page = _appearances(session, subject), f"/speakers/{subject.id}"
    else:
        entries, page = _quotes(session, subject), "/searches"
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", _urn(subject))
    _add(feed, "title", subject.name)
    _add(feed, "updated", max([subject.created_at, *(each.updated for each in entries)]))
    _add(SubElement(feed, "author"), "name", "Celebrity Voices")
    SubElement(feed, "link", rel="self", href=own_url)
    SubElement(feed, "link", href=get_settings().base_url + page)
    for key, about, published, updated in entries:
        entry = SubElement(feed, "entry")
        _add(entry, "id", _urn(subject, key))
        _add(entry, "title", about.headline)
        _add(entry, "summary", about.summary)
        _add(entry, "published", published)
        _add(entry, "updated", max(updated, subject.created_at))
        SubElement(entry, "link", href=about.url)
    return bytes(tostring(feed, "utf-8", xml_declaration=True))
