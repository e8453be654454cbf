"""A short vector for a couple of seconds of speech, by which `classic` groups a show's voices.

It keeps the long-term spectrum that the classifiers normalise away: within one show, that helps.
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.linalg import eigh

from celebvoices.base.arrays import Floats, Integers, sum_by, unit
from celebvoices.classic.gmm import Gmm, adapt_means

MIXTURES = 32
FEATURES = 40
DIMENSIONS = 128
RELEVANCE = 6.0


def sketch(gmm: Gmm, frames: Floats) -> Floats:
    """A small supervector of frames that were not normalised."""
    return adapt_means(gmm.statistics(frames[:, :FEATURES]), RELEVANCE).ravel()


@dataclass(frozen=True)
class Timbre:
    gmm: Gmm
    centre: Floats
    projection: Floats

    def __call__(self, frames: Floats) -> Floats:
        return unit((sketch(self.gmm, frames) - self.centre) @ self.projection)

    @classmethod
    def fit(cls, gmm: Gmm, sketches: Floats, speakers: Integers) -> Timbre:
        """Linear discriminant analysis: the directions in which speakers differ and each stays put."""
        centre = sketches.mean(axis=0)
        means = sum_by(speakers, sketches) / np.maximum(np.bincount(speakers), 1)[:, None].astype(np.float32)
        within, between = (
            np.cov(sketches - means[speakers], rowvar=False),
            np.cov(means[speakers], rowvar=False),
        )
        _, directions = eigh(between, within + 0.1 * within.diagonal().mean() * np.eye(len(within)))
        return cls(gmm, centre, directions[:, -DIMENSIONS:].astype(np.float32))
