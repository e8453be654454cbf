"""How much a voice resembles the other voices of its show.

People who share a language and a studio have much of their voiceprints in common: the cosine that proves two
voices one person in a mixed show is that of two strangers on one channel. So every bar rises with this.
"""

import numpy as np

from celebvoices.base.arrays import Floats, unit

SHORTEST_SECONDS = 1.4
BLOCK = 256


def sharpened(sums: Floats, seconds: Floats, noise_seconds: float) -> Floats:
    """Unit vectors, lengthened by as much as chance shrinks their cosines.

    A vector from `noise_seconds` of speech is half voice and half chance.
    """
    stretch = np.sqrt(1 + noise_seconds / np.maximum(seconds, SHORTEST_SECONDS))
    return np.asarray(unit(sums) * stretch[:, None], np.float32)


def resemblance(
    points: Floats,
    weights: Floats,
    usual: float,
    usual_weight: float,
    focus: float = 0,
    without_nearest: bool = False,
) -> Floats:
    """Each sharpened voice's mean cosine with the others, which count by `weights`, drawn toward `usual`.

    Another voice counts e times as much for each `1 / focus` that it is closer.
    """
    means = np.zeros(len(points), np.float32)
    for start in range(0, len(points), BLOCK):
        cosines = points[start : start + BLOCK] @ points.T
        counted = np.tile(weights, (len(cosines), 1))
        np.fill_diagonal(cosines[:, start:], -1)
        np.fill_diagonal(counted[:, start:], 0)
        if without_nearest:
            counted[np.arange(len(cosines)), cosines.argmax(axis=1)] = 0
        focused, others = counted * np.exp(focus * cosines), counted.sum(axis=1)
        mean = (focused * cosines).sum(axis=1) / (focused.sum(axis=1) + 1e-9)
        means[start : start + BLOCK] = (mean * others + usual * usual_weight) / (others + usual_weight)
    return means
