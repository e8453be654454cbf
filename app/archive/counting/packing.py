"""A show's counted segments as packed arrays, cut at quarter hours and summed.

    segment        |-----------------------|
    quarters   ....:.......:.......:.......:...      a part lies within one quarter
    parts         |-------|-------|-------|

The layouts are stored in the database, so they change only with a migration.
"""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from app.archive.counting.clock import QUARTER_MS, UNDATED, Integers, epoch_ms

type Records = NDArray[np.void]

SEGMENT = np.dtype(
    [
        ("id", "<i8"),
        ("speaker", "<i4"),
        ("start_ms", "<i4"),
        ("end_ms", "<i4"),
        ("confidence", "<f4"),
        ("confirmed", "?"),
    ]
)
TOTAL = np.dtype([("quarter", "<i4"), ("speaker", "<i4"), ("confirmed_ms", "<i4"), ("automatic_ms", "<i4")])


def split(segments: Records, aired_at: datetime | None) -> tuple[Records, Records]:
    """Cut segments at every quarter hour: the parts (SEGMENT), and the time of each (TOTAL)."""
    parts = segments
    quarters = np.full(len(segments), UNDATED)
    if aired_at is not None:
        first, lead_ms = divmod(epoch_ms(aired_at), QUARTER_MS)
        opening = (segments["start_ms"] + lead_ms) // QUARTER_MS
        counts = (segments["end_ms"] + lead_ms - 1) // QUARTER_MS - opening + 1
        parts = np.repeat(segments, counts)
        steps = _runs(opening, counts)
        parts["start_ms"] = np.maximum(parts["start_ms"], steps * QUARTER_MS - lead_ms)
        parts["end_ms"] = np.minimum(parts["end_ms"], (steps + 1) * QUARTER_MS - lead_ms)
        quarters = first + steps
    times = np.empty(len(parts), TOTAL)
    lengths = parts["end_ms"] - parts["start_ms"]
    times["quarter"], times["speaker"] = quarters, parts["speaker"]
    times["confirmed_ms"] = lengths * parts["confirmed"]
    times["automatic_ms"] = lengths * ~parts["confirmed"]
    return parts, times


def outside(segments: Records, holes: Records) -> Records:
    """What is left of segments (SEGMENT) when the time of others is cut out. Those may overlap."""
    holes = holes[np.argsort(holes["start_ms"])]
    limits = np.iinfo(np.int32)
    starts = np.append(limits.min, np.maximum.accumulate(holes["end_ms"]))
    ends = np.append(holes["start_ms"], limits.max)
    starts, ends = starts[starts < ends], ends[starts < ends]
    firsts = ends.searchsorted(segments["start_ms"], "right")
    counts = starts.searchsorted(segments["end_ms"]) - firsts
    parts, gaps = np.repeat(segments, counts), _runs(firsts, counts)
    parts["start_ms"] = np.maximum(parts["start_ms"], starts[gaps])
    parts["end_ms"] = np.minimum(parts["end_ms"], ends[gaps])
    return parts


def _runs(firsts: Integers, counts: Integers) -> Integers:
    """`count` consecutive numbers from each first, end to end."""
    offsets: Integers = np.repeat(firsts - (np.cumsum(counts) - counts), counts)
    return offsets + np.arange(len(offsets))


def totals_of(segments: Records, aired_at: datetime | None) -> Records:
    """Each speaker's time in each quarter hour (TOTAL), in order of time."""
    _, times = split(segments, aired_at)
    keys = (times["quarter"].astype(np.int64) << 32) + times["speaker"]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    totals = times[firsts]
    for column in ("confirmed_ms", "automatic_ms"):
        totals[column] = np.bincount(places, times[column], len(totals))
    return totals
