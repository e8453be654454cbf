"""Recordings of one channel that share air time, and which of them each second is counted from.

    first recording     |aaaaa    bbbbb     |              A confirmed, a automatic
    second recording         |   bbbbbbb  CCCCCC  aaa|
    counted from it              b     b  CCCCCC  aaa

A second goes to a recording in which it is confirmed, or else to one in which it is named; among equals, to
the one that began first. A rejection holds in every recording. Shows that were given one start time go
first, since their clock time may be wrong. Unless their turns line up they are parts of a programme, and
take nothing from each other.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.counting.clock import epoch_ms
from app.archive.counting.copies import are_copies
from app.archive.counting.packing import Records, outside
from app.archive.tables.shows import Show
from celebvoices.media.limits import MAX_SECONDS


class Slot(NamedTuple):
    """A show's time on air, in Unix milliseconds."""

    show_id: int
    channel_id: int
    start_ms: int
    end_ms: int


class ShowSegments(NamedTuple):
    """What one recording holds by itself (SEGMENT), and whom its reviews rule out where."""

    segments: Records
    rejections: Records
    suggestions: int

    @property
    def turns(self) -> Records:
        """With those that were rejected, so that reviewing one copy keeps it like the other."""
        return np.concatenate([self.segments, self.rejections])


class Neighbour(NamedTuple):
    slot: Slot
    is_part: bool
    """Another show has the very same start."""


def slots_of(shows: Iterable[tuple[int, int | None, datetime | None, bool, int | None]]) -> list[Slot]:
    """Of (id, channel, air time, date only, length): the shows that have a channel and a clock time."""
    return [
        Slot(show_id, channel, epoch_ms(aired_at), epoch_ms(aired_at) + duration_ms)
        for show_id, channel, aired_at, date_only, duration_ms in shows
        if channel and aired_at and duration_ms and not date_only
    ]


_SLOTS = select(Show.id, Show.channel_id, Show.aired_at, Show.date_only, Show.duration_ms)


def slots(session: Session, show_ids: Sequence[int]) -> list[Slot]:
    return slots_of(session.execute(_SLOTS.where(Show.id.in_(show_ids))))


def on_air_with(session: Session, wanted: Iterable[Slot]) -> dict[Slot, list[Neighbour]]:
    """For each slot, the shows of its channel that share time with it; its own show is among them."""
    by_channel = defaultdict(list)
    for slot in wanted:
        by_channel[slot.channel_id].append(slot)
    found = {}
    for channel, own in by_channel.items():
        since = min(slot.start_ms for slot in own) // 1000 - MAX_SECONDS - 1
        until = max(slot.end_ms for slot in own) // 1000 + 1
        query = _SLOTS.where(Show.channel_id == channel, Show.recency.between(-until, -since))
        near = slots_of(session.execute(query.order_by(Show.aired_at)))
        starts = [slot.start_ms for slot in near]
        sharing = Counter(starts)
        for slot in own:
            first = bisect_left(starts, slot.start_ms - MAX_SECONDS * 1000)
            found[slot] = [
                Neighbour(other, sharing[other.start_ms] > 1)
                for other in near[first : bisect_left(starts, slot.end_ms)]
                if other.end_ms > slot.start_ms
            ]
    return found


def affected_by(session: Session, changed: Sequence[Slot]) -> set[int]:
    """The shows whose count may depend on these slots, or on having a part in one of them."""
    around = on_air_with(session, changed)
    parts = {n.slot for slot, near in around.items() for n in near if n.slot.start_ms == slot.start_ms}
    around |= on_air_with(session, parts.difference(around))
    return {neighbour.slot.show_id for near in around.values() for neighbour in near}


def shifted(segments: Records, source: Slot, target: Slot) -> Records:
    """One recording's segments, timed from the start of another."""
    moved = segments.copy()
    for edge in ("start_ms", "end_ms"):
        moved[edge] += source.start_ms - target.start_ms
    return moved


def sharing_time(own: Slot, near: Sequence[Neighbour], heard: Mapping[int, ShowSegments]) -> list[Slot]:
    """The other recordings of this one's air time: its neighbours, less its fellow parts."""

    def is_copy(other: Slot) -> bool:
        first, second = (heard[each.show_id].turns for each in sorted((own, other)))
        return are_copies(first, second, shared_ms=min(own.end_ms, other.end_ms) - own.start_ms)

    return [other for other, _ in near if other != own and (other.start_ms != own.start_ms or is_copy(other))]


def counted(own: Slot, near: Sequence[Neighbour], heard: Mapping[int, ShowSegments]) -> Records:
    """A show's segments, less the time that is counted from another recording."""

    def standing(slot: Slot) -> Records:
        segments = shifted(heard[slot.show_id].segments, slot, own)
        for other in sharing_time(slot, near, heard):
            segments = _not_rejected(segments, shifted(heard[other.show_id].rejections, other, own))
        return segments

    segments = standing(own)
    rank = {slot: (not is_part, slot.start_ms, slot.show_id) for slot, is_part in near}
    confirmed, kept = segments[segments["confirmed"]], segments
    for other in sharing_time(own, near, heard):
        theirs = standing(other)
        if rank[other] < rank[own]:
            kept = outside(kept, theirs[theirs["confirmed"]])
        else:
            theirs = theirs[theirs["confirmed"]]
        kept = outside(kept, outside(theirs, confirmed))
    return kept[np.lexsort((kept["id"], kept["start_ms"]))]


def _not_rejected(segments: Records, rejections: Records) -> Records:
    for speaker in np.unique(rejections["speaker"]):
        doubted = (segments["speaker"] == speaker) & ~segments["confirmed"]
        left = outside(segments[doubted], rejections[rejections["speaker"] == speaker])
        segments = np.concatenate([segments[~doubted], left])
    return segments
