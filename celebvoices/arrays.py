"""The engine's array types and its time base."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
FRAME_MS = 10
FRAME_SAMPLES = SAMPLE_RATE * FRAME_MS // 1000
FRAMES_PER_SECOND = 1000 // FRAME_MS

type Floats = NDArray[np.floating[Any]]
type Integers = NDArray[np.integer[Any]]
type Mask = NDArray[np.bool_]
type Span = tuple[int, int]
"""A half-open stretch of frames."""


def unit(vectors: Floats) -> Floats:
    """Scale along the last axis to length one. A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def sum_by(labels: Integers, values: Floats, groups: int | None = None) -> Floats:
    """Row `g` of the result is the sum of the rows of `values` labelled `g`."""
    size = int(labels.max(initial=-1)) + 1 if groups is None else groups
    sums = np.zeros((size, *values.shape[1:]), values.dtype)
    np.add.at(sums, labels, values)
    return sums


def spans_of(mask: Mask, offset: int = 0) -> list[Span]:
    """The runs of true values: `.##..#` gives [(1, 3), (5, 6)]."""
    edges = (np.flatnonzero(np.diff(mask, prepend=False, append=False)) + offset).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)


def excerpt(spans: list[Span], first: int, last: int) -> list[Span]:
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
    return [excerpt(spans, total * part // parts, total * (part + 1) // parts) for part in range(parts)]
