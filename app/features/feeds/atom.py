"""A speaker's latest appearances as Atom (RFC 4287)."""

import re
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.counting.appearances import appearance_of
from app.archive.counting.packing import SEGMENT
from app.archive.tables.segments import Tally
from app.archive.tables.sheets import Sheet
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.settings import get_settings

ENTRIES = 50
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _add(parent: Element, tag: str, text: str | datetime) -> None:
    SubElement(parent, tag).text = (
        text.isoformat() if isinstance(text, datetime) else _NOT_IN_XML.sub("", text)
    )


def _urn(speaker: Speaker, show_id: int = 0) -> str:
    """The same whatever is renamed, matched or analysed again, and wherever the service moves."""
    return uuid5(NAMESPACE_URL, f"celebvoices:{speaker.created_at.isoformat()}:{speaker.id}:{show_id}").urn


def document(session: Session, speaker: Speaker, own_url: str) -> bytes:
    heard_in = select(Tally.show_id).filter_by(speaker_id=speaker.id).where(Tally.segment_count > 0)
    show_ids = session.scalars(heard_in.order_by(Tally.recency).limit(ENTRIES)).all()
    shows = select(Show, Sheet.segments).join(Sheet, Sheet.show_id == Show.id).where(Show.id.in_(show_ids))
    entries, updated = [], speaker.created_at
    for show, packed in session.execute(shows.order_by(Show.recency, Show.id)):
        segments = np.frombuffer(packed, SEGMENT)
        if len(own := segments[segments["speaker"] == speaker.id]):
            appearance, entry = appearance_of(speaker, show, own), Element("entry")
            found_at = max(show.ready_at or show.created_at, speaker.created_at)
            _add(entry, "id", _urn(speaker, show.id))
            _add(entry, "title", appearance.headline)
            _add(entry, "summary", appearance.summary)
            _add(entry, "published", show.aired_at or show.created_at)
            _add(entry, "updated", found_at)
            SubElement(entry, "link", href=appearance.url)
            entries.append(entry)
            updated = max(updated, found_at)

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", _urn(speaker))
    _add(feed, "title", speaker.name)
    _add(feed, "updated", updated)
    _add(SubElement(feed, "author"), "name", "Celebrity Voices")
    SubElement(feed, "link", rel="self", href=own_url)
    SubElement(feed, "link", href=f"{get_settings().base_url}/speakers/{speaker.id}")
    feed.extend(entries)
    return bytes(tostring(feed, "utf-8", xml_declaration=True))
