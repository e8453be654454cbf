"""The space in which both classifiers are one inner product, with the channel projected out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from celebvoices.base.arrays import Floats, unit
from celebvoices.classic.gmm import Gmm, Statistics, adapt_means

RELEVANCE = 4.0


@dataclass(frozen=True)
class Space:
    ubm: Gmm
    channels: Floats
    """Orthonormal directions in which a voice moves when only its channel changes; shape (rank, 61440)."""

    @cached_property
    def _scale(self) -> Floats:
        return np.sqrt(self.ubm.weights)[:, None]

    def supervectors(self, stats: Statistics) -> Floats:
        """Adapted means, scaled so that half their squared distance bounds the KL divergence."""
        return _flat(adapt_means(stats, RELEVANCE) * self._scale)

    def compensated(self, vectors: Floats) -> Floats:
        """Nuisance attribute projection (NAP)."""
        return vectors - (vectors @ self.channels.T) @ self.channels

    def points(self, stats: Statistics) -> Floats:
        """What a speaker model is made from, and what an SVM scores."""
        return unit(self.compensated(self.supervectors(stats)))

    def gradients(self, stats: Statistics) -> Floats:
        """Their inner product with a supervector is the log-likelihood ratio a frame, to first order."""
        frames = np.maximum(stats.counts.sum(axis=-1, keepdims=True), 1)
        return np.asarray(_flat(stats.sums / self._scale) / frames)


def channel_directions(differences: Floats, rank: int) -> Floats:
    """The principal axes of supervector differences between clean and degraded copies of the same speech."""
    _, mixes = np.linalg.eigh(differences @ differences.T)
    return unit(mixes[:, ::-1][:, :rank].T @ differences)


def _flat(array: Floats) -> Floats:
    return array.reshape(*array.shape[:-2], array.shape[-2] * array.shape[-1])
