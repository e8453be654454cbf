"""Figures from trials: overall, for each show and by duration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from celebvoices.evaluation.metrics import TradeOff
from celebvoices.evaluation.trials import Trial

OVERALL = "overall"
PAPER_THRESHOLD = 1.5
DURATION_EDGES_SECONDS = (0, 4, 8, 16, np.inf)


@dataclass(frozen=True)
class Result:
    subset: str
    classifier: str
    true_trials: int
    false_trials: int
    curve: TradeOff


def summarise(trials: Sequence[Trial]) -> list[Result]:
    """A subset that lacks either true or false trials has no result."""
    results = []
    for subset, chosen in _subsets(trials):
        targets = np.array([trial.target for trial in chosen], bool)
        if targets.any() and not targets.all():
            for name in chosen[0].scores:
                curve = TradeOff.of(np.array([trial.scores[name] for trial in chosen]), targets)
                results.append(Result(subset, name, int(targets.sum()), int((~targets).sum()), curve))
    return results


def _subsets(trials: Sequence[Trial]) -> Iterator[tuple[str, Sequence[Trial]]]:
    yield OVERALL, trials
    for show in dict.fromkeys(trial.show for trial in trials):
        yield f"show {show}", [trial for trial in trials if trial.show == show]
    for low, high in pairwise(DURATION_EDGES_SECONDS):
        name = f"{low} to {high} s" if high < np.inf else f"{low} s or more"
        yield name, [trial for trial in trials if low <= (trial.end_ms - trial.start_ms) / 1000 < high]
