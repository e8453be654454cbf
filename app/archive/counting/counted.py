"""The segments behind a report's figures.

They are cut and filtered by the very code that makes the totals, so the two cannot disagree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, Literal

import numpy as np
from pydantic import Field
from sqlalchemy.orm import Session

from app.archive.counting.clock import UNDATED, Integers, date_of
from app.archive.counting.ledger import Count, Entry, Ledger
from app.archive.counting.packing import SEGMENT, Records, split
from app.archive.counting.sources import SheetRow, Source
from app.core.database import transaction
from app.core.paging import Page, Paging
from app.core.records import batches
from app.core.schemas import Schema
from app.core.settings import get_settings

SHOWS_AT_ONCE = 50


@dataclass(frozen=True)
class CountedShow:
    """What a selection keeps of one show: its segments, cut at midnight and at band edges."""

    sheet: SheetRow
    segments: Records
    keys: Integers  # (segments, 3): day, band, group


def counted_shows(session: Session, source: Source, show_ids: Sequence[int]) -> Iterator[CountedShow]:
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
        for sheet, (parts, _) in zip(sheets, cut, strict=True):
            kept = np.flatnonzero(count.kept[start : start + len(parts)])
            yield _joined(sheet, parts[kept], keys[start + kept])
            start += len(parts)


def _joined(sheet: SheetRow, parts: Records, keys: Integers) -> CountedShow:
    """Undo the cuts that are neither midnight nor a band's edge."""
    opens = np.ones(len(parts), bool)
    opens[1:] = (
        (parts["id"][1:] != parts["id"][:-1])
        | (parts["start_ms"][1:] != parts["end_ms"][:-1])
        | (keys[1:] != keys[:-1]).any(axis=1)
    )
    segments = parts[opens]
    segments["end_ms"] = parts["end_ms"][np.roll(opens, -1)]
    return CountedShow(sheet, segments, keys[opens])


def _segments(
    source: Source, counted_show: CountedShow, part: slice = slice(None)
) -> Iterator[CountedSegment]:
    sheet, roster, selection = counted_show.sheet, source.roster, source.selection
    bands, link = selection.time_bands, f"{get_settings().base_url}/shows/{sheet.show_id}"
    began = (
        datetime.combine(sheet.aired_on, time(), selection.time_zone) if sheet.aired_on else sheet.aired_at
    )
    for segment, (day, band, group) in zip(
        counted_show.segments[part].tolist(), counted_show.keys[part].tolist(), strict=True
    ):
        segment_id, speaker_id, start_ms, end_ms, confidence, confirmed = segment
        aired_at = began and began + timedelta(milliseconds=start_ms)
        yield CountedSegment(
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
    items: list[CountedSegment] = []
    for place, counted_show in enumerate(
        counted_shows(session, source, source.count.show_ids[first:]), first
    ):
        end = skipped + paging.limit - len(items)
        items += _segments(source, counted_show, slice(skipped, end))
        if end < len(counted_show.segments):
            return Page(items=items, next=paging.link(place, end))
        skipped = 0
    return Page(items=items, next=None)


def every(source: Source) -> Iterator[CountedSegment]:
    """All of them, on a session of its own, since a download outlives its request's."""
    with transaction() as session:
        for counted_show in counted_shows(session, source, source.count.show_ids):
            yield from _segments(source, counted_show)


class CountedSegment(Schema):
    """As much of a segment as lies in one day and one band."""

    segment_id: int
    speaker_id: int
    speaker: str
    group: str | None
    show_id: int
    show: str
    channel: str | None
    aired_at: datetime | None
    day: date | None
    band: str | None = Field(description="Null when the time of day is unknown.")
    start: float
    end: float
    seconds: float
    status: Literal["confirmed", "automatic"]
    confidence: float
    url: str
