"""Spans of frames, alone and laid end to end."""

import numpy as np

from celebvoices.base.arrays import Mask

type Span = tuple[int, int]
"""A half-open stretch of frames."""


def spans_of(mask: Mask, offset: int = 0) -> list[Span]:
    """The runs of true values: `.##..#` gives [(1, 3), (5, 6)]."""
    edges = (np.flatnonzero(np.diff(mask, prepend=False, append=False)) + offset).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)


def crop(spans: list[Span], first: int, last: int) -> list[Span]:
    """Frames `first` to `last` of the spans laid end to end."""
    parts = []
    for start, end in spans:
        if first < end - start and last > 0:
            parts.append((start + max(first, 0), min(start + last, end)))
        first, last = first - (end - start), last - (end - start)
    return parts


def divide(spans: list[Span], parts: int) -> list[list[Span]]:
    """Cut the spans into parts that hold equal numbers of frames."""
    total = length(spans)
    return [crop(spans, total * part // parts, total * (part + 1) // parts) for part in range(parts)]
