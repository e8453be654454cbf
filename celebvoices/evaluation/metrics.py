"""Detection error trade-off, equal error rate and detection cost, as in NIST's speaker evaluations."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from celebvoices.base.arrays import Floats, Mask

MISS_COST, FALSE_ALARM_COST, TARGET_PRIOR = 10.0, 1.0, 0.01


@dataclass(frozen=True)
class TradeOff:
    """The error rates of accepting scores above each threshold, from the lowest up, as shares."""

    thresholds: Floats
    misses: Floats
    false_alarms: Floats

    @classmethod
    def of(cls, scores: Floats, targets: Mask) -> Self:
        """Needs trials of both kinds. A score of minus infinity is never accepted."""
        thresholds = np.unique(np.append(scores, -np.inf))
        true, false = (np.sort(scores[kind]) for kind in (targets, ~targets))
        rejected = (np.searchsorted(kind, thresholds, "right") / len(kind) for kind in (true, false))
        return cls(thresholds, next(rejected), 1 - next(rejected))

    @property
    def eer(self) -> float:
        """Where the curve, drawn straight between its points, has as many misses as false alarms."""
        return float(np.interp(0, self.misses - self.false_alarms, self.misses))

    @property
    def min_dcf(self) -> float:
        """Not normalised: rejecting everything costs 0.1."""
        costs = (
            MISS_COST * TARGET_PRIOR * self.misses + FALSE_ALARM_COST * (1 - TARGET_PRIOR) * self.false_alarms
        )
        return float(costs.min())

    def at(self, threshold: float) -> tuple[float, float]:
        """Miss and false-alarm rates."""
        index = np.searchsorted(self.thresholds, threshold, "right") - 1
        return float(self.misses[index]), float(self.false_alarms[index])
