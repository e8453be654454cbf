"""From a few measures of a segment and a speaker to the log odds that they are one person."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from celebvoices.base.arrays import Floats

WEIGHTS = Path(__file__).with_name("calibration.json")
"""Fitted by scripts/calibrate."""
FLOOR = -3.5
"""A speaker with lower log odds plays no part in a segment's decision."""
CROWDS = (40, 160, 640, 2560)
"""Each stranger has as many chances to pass as there are speakers, so past each of these numbers every
speaker's odds fall to a quarter. They fall in steps so that most enrolments leave other decisions alone."""


@dataclass(frozen=True)
class Calibration:
    weights: list[float]
    bias: float

    def log_odds(self, measures: list[Floats]) -> Floats:
        """Each measure has a row for each segment, and either one column or one for each speaker."""
        return np.asarray(
            sum(weight * measure for weight, measure in zip(self.weights, measures, strict=True)) + self.bias
        )


CALIBRATIONS = {engine: Calibration(**fit) for engine, fit in json.loads(WEIGHTS.read_text()).items()}
CALIBRATION_TAG = hashlib.sha256(repr(CALIBRATIONS).encode()).hexdigest()[:8]


def crowding(speakers: int) -> float:
    """What a gallery of this size takes off all log odds."""
    return float(np.log(4) * np.searchsorted(CROWDS, speakers))
