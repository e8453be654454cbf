"""From log odds to a name, a suggestion or nobody."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.base.options import EngineOptions
from celebvoices.matching.calibration import CALIBRATION_TAG, FLOOR, crowding

Status = Literal["named", "suggested", "unknown"]
type Rejections = Mapping[int, Collection[int]]
"""For a segment's index, the ids of speakers that it is known not to be."""

MOST_CONFIDENCE = 0.999
"""Only a person's review is certain."""


@dataclass(frozen=True)
class Match:
    speaker: int | None = None
    status: Status = "unknown"
    confidence: float = 0.0
    scores: dict[str, float] = field(default_factory=dict)


def decide(
    log_odds: Floats,
    deciding: Floats,
    scores: Mapping[str, Floats],
    ids: Sequence[int],
    options: EngineOptions,
    rejected: Rejections | None = None,
) -> list[Match]:
    """One match for each row. `deciding` is the score that a fixed threshold applies to.

    The speakers and a stranger, whose odds are 1, share the confidence: a close runner-up takes its part.
    """
    allowed = log_odds > FLOOR if options.score_threshold is None else deciding > options.score_threshold
    for row, speakers in (rejected or {}).items():
        allowed[row] &= ~np.isin(ids, list(speakers))
    odds = np.exp(log_odds.astype(np.float64).clip(max=600) - crowding(len(ids))) * allowed
    best = np.where(allowed, log_odds if options.score_threshold is None else deciding, -np.inf).argmax(
        axis=1
    )
    confidences = np.minimum(
        odds[np.arange(len(best)), best] / (1 + odds.sum(axis=1)), MOST_CONFIDENCE
    ).round(3)
    matches = []
    for row, (column, confidence) in enumerate(zip(best.tolist(), confidences.tolist(), strict=True)):
        named = options.score_threshold is not None or confidence >= options.named_confidence
        if allowed[row, column] and (named or confidence >= options.suggested_confidence):
            own = {name: round(float(table[row, column]), 3) for name, table in scores.items()}
            matches.append(Match(ids[column], "named" if named else "suggested", confidence, own))
        else:
            matches.append(Match())
    return matches


def decision_recipe(options: EngineOptions) -> str:
    """All that shapes a decision, but for the description and the speakers."""
    limits = options.score_threshold, options.named_confidence, options.suggested_confidence
    return f"calibration {CALIBRATION_TAG}, score {limits[0]}, named {limits[1]}, suggested {limits[2]}"
