"""Gaussian mixtures with diagonal covariances: training by EM, statistics and MAP adaptation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.runtime.cores import Spread

BLOCK_FRAMES = 512  # a block's posteriors stay in the processor's cache
VARIANCE_FLOOR = 0.01
"""As a share of the variance of all frames."""


@dataclass(frozen=True)
class Statistics:
    """All that the classifiers need of some speech. Leading axes, if any, stack several."""

    counts: Floats
    """The frames that each mixture accounts for; shape (..., mixtures)."""
    sums: Floats
    """Those frames' summed distance from its mean, in deviations; shape (..., mixtures, features)."""

    def __add__(self, other: Statistics) -> Statistics:
        return Statistics(self.counts + other.counts, self.sums + other.sums)


@dataclass(frozen=True)
class Gmm:
    weights: Floats
    means: Floats
    variances: Floats

    @cached_property
    def _log_density(self) -> Floats:
        """The matrix that takes a row [1, x, x²] to every mixture's log of weight times density."""
        terms = self.means**2 / self.variances + np.log(2 * np.pi * self.variances)
        constant = np.log(self.weights) - terms.sum(axis=1) / 2
        return np.vstack([constant, (self.means / self.variances).T, -0.5 / self.variances.T]).astype(
            np.float32
        )

    def moments(self, frames: Floats, order: int) -> Floats:
        """Posterior-weighted sums of [1, x] or, for order 2, [1, x, x²]; a row for each mixture."""
        width = 1 + order * frames.shape[1]
        total = np.zeros((width, len(self.weights)), np.float32)
        for block in _powers(frames):
            odds = block @ self._log_density
            odds -= odds.max(axis=1, keepdims=True)
            np.exp(np.maximum(odds, -30, out=odds), out=odds)  # denormal numbers are slow
            total += (block[:, :width] / odds.sum(axis=1, keepdims=True)).T @ odds
        return total.T

    def statistics(self, frames: Floats) -> Statistics:
        moments = self.moments(frames, order=1)
        return Statistics(
            moments[:, 0], (moments[:, 1:] - moments[:, :1] * self.means) / np.sqrt(self.variances)
        )


def adapt_means(stats: Statistics, relevance: float) -> Floats:
    """How far MAP adaptation moves each mean, in standard deviations; shape (..., mixtures, features).

    A mixture that saw `relevance` frames moves halfway to their average.
    """
    return stats.sums / (stats.counts[..., None] + relevance)


def improve(gmm: Gmm, frames: Floats, spread: Spread = map) -> Gmm:
    """One round of expectation-maximisation."""
    parts = np.array_split(frames, len(frames) // 20_000 + 1)
    moments = np.sum(list(spread(lambda part: gmm.moments(part, order=2), parts)), axis=0)
    counts = moments[:, 0] + 1e-6
    means, squares = np.hsplit(moments[:, 1:] / counts[:, None], 2)
    floor = VARIANCE_FLOOR * frames[:: len(parts)].var(axis=0) + 1e-6
    return Gmm(counts / counts.sum(), means, np.maximum(squares - means**2, floor))


def train(
    frames: Floats,
    mixtures: int,
    spread: Spread = map,
    progress: Callable[[float], None] = lambda share: None,
) -> Gmm:
    """Grow a mixture from one Gaussian by splitting each in two; `mixtures` is a power of two."""
    random = np.random.default_rng(0)
    frames = random.permutation(frames)
    gmm = Gmm(np.ones(1, np.float32), frames.mean(axis=0)[None], frames.var(axis=0)[None] + 1e-6)
    while (size := 2 * len(gmm.weights)) <= mixtures:
        nudge = 0.2 * np.sqrt(gmm.variances) * random.choice(np.array([-1, 1], np.float32), gmm.means.shape)
        means = np.vstack([gmm.means - nudge, gmm.means + nudge])
        gmm = Gmm(np.tile(gmm.weights / 2, 2), means, np.tile(gmm.variances, (2, 1)))
        rounds = 10 if size == mixtures else 6
        for done in range(1, rounds + 1):
            gmm = improve(gmm, frames[: max(1000 * size, 50_000)], spread)
            progress((size / mixtures) ** 2 * (1 + 3 * done / rounds) / 4)
    return gmm


def _powers(frames: Floats) -> Iterator[Floats]:
    for start in range(0, len(frames), BLOCK_FRAMES):
        block = frames[start : start + BLOCK_FRAMES]
        yield np.hstack([np.ones((len(block), 1)), block, block**2], dtype=np.float32)
