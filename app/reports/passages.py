"""The segments behind a report's figures.

They are cut and filtered by the very code that makes the totals, so the two cannot disagree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from app.database import transaction
from app.paging import Page, Paging
from app.records import batches
from app.reports.clock import UNDATED, Integers, date_of
from app.reports.ledger import Count, Entry, Ledger
from app.reports.pieces import SEGMENT, Records, split
from app.reports.schemas import Passage
from app.reports.sources import SheetRow, Source
from app.settings import get_settings

SHOWS_AT_ONCE = 50


@dataclass(frozen=True)
class Excerpt:
    """What a selection keeps of one show: its segments, cut at midnight and at band edges."""

    sheet: SheetRow
    segments: Records
    keys: Integers  # (segments, 3): day, band, group


def excerpts(session: Session, source: Source, show_ids: Sequence[int]) -> Iterator[Excerpt]:
    """One for each show, read as they are needed."""
    for batch in batches(show_ids, SHOWS_AT_ONCE):
        sheets = source.sheets(session, batch)
        cut = [split(np.frombuffer(sheet.segments, SEGMENT), sheet.aired_at) for sheet in sheets]
        entries = [
            Entry(s.show_id, s.channel, times.tobytes(), s.date_only, s.aired_on)
            for s, (_, times) in zip(sheets, cut, strict=True)
        ]
        count = Count(Ledger(entries), source.selection, source.roster.spells)
        keys = np.column_stack([count.column("day"), count.column("band"), count.groups])
        start = 0
        for sheet, (pieces, _) in zip(sheets, cut, strict=True):
            kept = np.flatnonzero(count.kept[start : start + len(pieces)])
            yield _joined(sheet, pieces[kept], keys[start + kept])
            start += len(pieces)


def _joined(sheet: SheetRow, pieces: Records, keys: Integers) -> Excerpt:
    """Undo the cuts that are neither midnight nor a band's edge."""
    opens = np.ones(len(pieces), bool)
    opens[1:] = (
        (pieces["id"][1:] != pieces["id"][:-1])
        | (pieces["start_ms"][1:] != pieces["end_ms"][:-1])
        | (keys[1:] != keys[:-1]).any(axis=1)
    )
    segments = pieces[opens]
    segments["end_ms"] = pieces["end_ms"][np.roll(opens, -1)]
    return Excerpt(sheet, segments, keys[opens])


def _passages(source: Source, excerpt: Excerpt, part: slice = slice(None)) -> Iterator[Passage]:
    sheet, roster, selection = excerpt.sheet, source.roster, source.selection
    bands, link = selection.time_bands, f"{get_settings().base_url}/shows/{sheet.show_id}"
    began = (
        datetime.combine(sheet.aired_on, time(), selection.time_zone) if sheet.aired_on else sheet.aired_at
    )
    for segment, (day, band, group) in zip(
        excerpt.segments[part].tolist(), excerpt.keys[part].tolist(), strict=True
    ):
        segment_id, speaker_id, start_ms, end_ms, confidence, confirmed = segment
        aired_at = began and began + timedelta(milliseconds=start_ms)
        yield Passage(
            segment_id=segment_id,
            speaker_id=speaker_id,
            speaker=roster.speakers.get(speaker_id, "Deleted speaker"),
            group=roster.groups.get(group),
            show_id=sheet.show_id,
            show=sheet.title,
            channel=sheet.channel,
            aired_at=aired_at and aired_at.astimezone(selection.time_zone),
            day=None if day == UNDATED else date_of(day),
            band=None if band == UNDATED else bands.label(band),
            start=start_ms / 1000,
            end=end_ms / 1000,
            seconds=(end_ms - start_ms) / 1000,
            status="confirmed" if confirmed else "automatic",
            confidence=round(confidence, 4),
            url=f"{link}?t={start_ms / 1000}&end={end_ms / 1000}",
        )


def page(session: Session, source: Source, paging: Paging) -> Page[Any]:
    first, skipped = (max(number, 0) for number in paging.position(int, int) or (0, 0))
    items: list[Passage] = []
    for place, excerpt in enumerate(excerpts(session, source, source.count.show_ids[first:]), first):
        end = skipped + paging.limit - len(items)
        items += _passages(source, excerpt, slice(skipped, end))
        if end < len(excerpt.segments):
            return Page(items=items, next=paging.link(place, end))
        skipped = 0
    return Page(items=items, next=None)


def every(source: Source) -> Iterator[Passage]:
    """All of them, on a session of its own, since a download outlives its request's."""
    with transaction() as session:
        for excerpt in excerpts(session, source, source.count.show_ids):
            yield from _passages(source, excerpt)
