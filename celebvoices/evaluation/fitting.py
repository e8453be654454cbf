"""Fitting the calibration, and checking it on speakers that it was not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from sklearn.linear_model import LogisticRegression

from celebvoices.arrays import Floats, Mask
from celebvoices.calibration import Calibration

FOLDS = 4
FITTED_SHARE = 0.1
"""Only the best-scoring pairs are ever decided on. Misplaced slivers among the rest would bend the fit."""


@dataclass(frozen=True)
class ShowTrials:
    measures: list[Floats]
    targets: Mask
    """Shape (segments, speakers)."""


def fit(shows: Sequence[ShowTrials], without_fold: int | None = None) -> Calibration:
    """Logistic regression on pairs of segment and speaker. A fold's speakers are on neither side."""
    inputs, targets = [], []
    for show in shows:
        held = _folds(show) == without_fold
        kept = ~show.targets[:, held].any(axis=1, keepdims=True) & ~held
        inputs.append(np.stack(np.broadcast_arrays(*show.measures), axis=-1)[kept])
        targets.append(show.targets[kept])
    pairs, truth = np.vstack(inputs), np.concatenate(targets)
    likely = pairs[:, 0] > np.quantile(pairs[:, 0], 1 - FITTED_SHARE)
    model = LogisticRegression(alpha=1e-3, max_iter=2000, tol=1e-8).fit(pairs[likely], truth[likely])
    return Calibration(
        [round(float(weight), 2) for weight in model.coef_[0]], round(float(model.intercept_[0]), 2)
    )


def out_of_fold(fitted: Sequence[ShowTrials], shows: Sequence[ShowTrials]) -> list[Floats]:
    """Each show's log odds, every speaker's column by a fit on `fitted` that never met that speaker."""
    fits = [fit(fitted, fold) for fold in range(FOLDS)]
    return [np.choose(_folds(show), [own.log_odds(show.measures) for own in fits]) for show in shows]


def _folds(show: ShowTrials) -> np.ndarray:
    return np.arange(show.targets.shape[1]) % FOLDS
