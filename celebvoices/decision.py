"""From log odds to a name, a suggestion or nobody."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from celebvoices.arrays import Floats
from celebvoices.options import EngineOptions

Status = Literal["named", "suggested", "unknown"]
Rejections = Mapping[int, Collection[int]]
"""For a segment's index, the ids of speakers that it is known not to be."""

FLOOR = -5.0
"""A speaker with lower log odds plays no part in a segment's decision."""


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

    The speakers and "a stranger", whose odds are 1, share a confidence of 1: a close runner-up takes its part.
    """
    allowed = log_odds > FLOOR if options.score_threshold is None else deciding > options.score_threshold
    for row, speakers in (rejected or {}).items():
        allowed[row] &= ~np.isin(ids, list(speakers))
    odds = np.exp(log_odds.clip(max=60), dtype=np.float64) * allowed
    best = np.where(allowed, log_odds if options.score_threshold is None else deciding, -np.inf).argmax(
        axis=1
    )
    confidences = odds[np.arange(len(best)), best] / (1 + odds.sum(axis=1))
    matches = []
    for row, (column, confidence) in enumerate(zip(best.tolist(), confidences.tolist(), strict=True)):
        named = options.score_threshold is not None or confidence >= options.named_confidence
        if allowed[row, column] and (named or confidence >= options.suggested_confidence):
            own = {name: round(float(table[row, column]), 3) for name, table in scores.items()}
            matches.append(Match(ids[column], "named" if named else "suggested", round(confidence, 3), own))
        else:
            matches.append(Match())
    return matches
