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
