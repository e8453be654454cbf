"""Statistics as they are stored: only the mixtures that were visited, at four bits a number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from celebvoices.base.arrays import Integers
from celebvoices.classic.gmm import Statistics
from celebvoices.features.plp import DIMENSIONS

ROW = np.dtype([("mixture", "<u2"), ("count", "<f4"), ("step", "<f2"), ("levels", "u1", DIMENSIONS // 2)])
MIN_COUNT = 0.1
LEVELS = np.column_stack(np.divmod(np.arange(256), 16)).astype(np.float32) - 7.5
"""The two numbers that a byte stands for."""

type Rows = NDArray[np.void]


def pack(stats: Statistics) -> Rows:
    """At most one 38-byte row for each frame, which bounds an hour at 14 MB however it is cut."""
    busiest = np.argsort(-stats.counts)[: round(float(stats.counts.sum()))]
    kept = np.sort(busiest[stats.counts[busiest] >= MIN_COUNT])
    averages = stats.sums[kept] / stats.counts[kept, None]
    rows = np.zeros(len(kept), ROW)
    rows["mixture"], rows["count"] = kept, stats.counts[kept]
    rows["step"] = np.maximum(abs(averages).max(axis=1, initial=0) / 7.5, 1e-4)
    levels = np.rint(averages / rows["step"][:, None] + 7.5).clip(0, 15).astype(np.uint8)
    rows["levels"] = levels[:, ::2] << 4 | levels[:, 1::2]
    return rows


@dataclass(frozen=True)
class Packed:
    """The statistics of several stretches of speech."""

    items: Sequence[Rows]

    def __len__(self) -> int:
        return len(self.items)

    def unpack(self, mixtures: int) -> Statistics:
        counts = np.zeros((len(self), mixtures), np.float32)
        sums = np.zeros((len(self), mixtures, DIMENSIONS), np.float32)
        for index, rows in enumerate(self.items):
            levels = LEVELS.take(rows["levels"], axis=0).reshape(len(rows), DIMENSIONS)
            counts[index, rows["mixture"]] = rows["count"]
            sums[index, rows["mixture"]] = levels * (rows["step"] * rows["count"])[:, None]
        return Statistics(counts, sums)

    def arrays(self, name: str) -> dict[str, Rows | Integers]:
        ends = np.cumsum([len(rows) for rows in self.items], dtype=np.int64)
        return {name: np.concatenate([np.zeros(0, ROW), *self.items]), f"{name}_ends": ends}

    @classmethod
    def read(cls, arrays: Mapping[str, Any], name: str) -> Packed:
        return cls(np.split(arrays[name], arrays[f"{name}_ends"])[:-1])
