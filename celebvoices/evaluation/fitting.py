"""Fitting the calibration, and checking it on speakers that it was not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from sklearn.linear_model import LogisticRegression

from celebvoices.base.arrays import Floats, Integers, Mask
from celebvoices.matching.calibration import Calibration

FOLDS = 4
SHORTEST_SECONDS, LONG_SECONDS = 1, 10
"""A segment weighs as the root of its length: users count both hits and time. Slivers would bend the fit."""


@dataclass(frozen=True)
class ShowTrials:
    measures: list[Floats]
    targets: Mask
    """Shape (segments, speakers)."""
    seconds: Floats
    """Of speech that each segment has to itself."""


type Suites = Sequence[Sequence[ShowTrials]]


def fit(suites: Suites, without_fold: int | None = None) -> Calibration:
    """Logistic regression on each segment and its best-scoring speaker, the only pair that can give a name.

    Each suite weighs the same, however long it is. A fold's speakers are on neither side.
    """
    inputs, targets, weights = [], [], []
    for shows in suites:
        pairs = [_best_pairs(show, without_fold) for show in shows]
        own_inputs, own_targets, own_weights = map(np.concatenate, zip(*pairs, strict=True))
        inputs.append(own_inputs)
        targets.append(own_targets)
        weights.append(own_weights / own_weights[own_targets].sum())
    model = LogisticRegression(alpha=1e-6, solver="newton-cholesky")
    model.fit(np.vstack(inputs).astype(float), np.concatenate(targets), np.concatenate(weights))
    return Calibration(
        [round(float(weight), 2) for weight in model.coef_[0]], round(float(model.intercept_[0]), 2)
    )


def out_of_fold(fitted: Suites, shows: Sequence[ShowTrials]) -> list[Floats]:
    """Each show's log odds, every speaker's column by a fit on `fitted` that never met that speaker."""
    fits = [fit(fitted, fold) for fold in range(FOLDS)]
    return [np.choose(_folds(show), [own.log_odds(show.measures) for own in fits]) for show in shows]


def _best_pairs(show: ShowTrials, without_fold: int | None) -> tuple[Floats, Mask, Floats]:
    held = _folds(show) == without_fold
    rows = np.flatnonzero(~show.targets[:, held].any(axis=1) & (show.seconds >= SHORTEST_SECONDS))
    best = np.where(held, -np.inf, show.measures[0][rows]).argmax(axis=1)
    inputs = np.stack(np.broadcast_arrays(*show.measures), axis=-1)[rows, best]
    return inputs, show.targets[rows, best], np.sqrt(np.minimum(show.seconds[rows], LONG_SECONDS))


def _folds(show: ShowTrials) -> Integers:
    return np.arange(show.targets.shape[1]) % FOLDS
