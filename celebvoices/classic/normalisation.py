"""ZT-norm. Scores have a row for each segment and a column for each model."""

import numpy as np

from celebvoices.base.arrays import Floats


def z_norms(probe_scores: Floats) -> Floats:
    """Each model's mean and deviation on other people's segments; shape (2, models)."""
    return np.stack([probe_scores.mean(axis=0), probe_scores.std(axis=0) + 1e-9])


def zt_norm(scores: Floats, norms: Floats, cohort_scores: Floats, cohort_norms: Floats) -> Floats:
    """Z-norm every model, then T-norm each segment by the cohort's Z-normed scores on it.

    Only the nearer half of the cohort counts: the rest, of the other gender, say nothing about a mistake.
    """
    cohort = np.sort((cohort_scores - cohort_norms[0]) / cohort_norms[1])[:, cohort_norms.shape[1] // 2 :]
    centred = (scores - norms[0]) / norms[1] - cohort.mean(axis=1, keepdims=True)
    normed: Floats = centred / (cohort.std(axis=1, keepdims=True) + 1e-9)
    return normed
