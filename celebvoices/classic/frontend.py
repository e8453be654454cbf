"""The 60 numbers a frame that the background model reads."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import add
from statistics import NormalDist

import numpy as np

from celebvoices.base.arrays import FRAMES_PER_SECOND, Floats
from celebvoices.base.spans import Span, divide, length
from celebvoices.classic.gmm import Gmm, Statistics
from celebvoices.features.degrade import poor_copies, stretched
from celebvoices.features.plp import ORDER, plp, with_deltas
from celebvoices.features.spectrum import levelled
from celebvoices.runtime.cores import Spread

type Read = Callable[[list[Span]], Floats]

NORMALISED_FRAMES = 20 * FRAMES_PER_SECOND
"""Longer speech is normalised in parts of about this length."""
DEVIATES = np.linspace(-4, 4, 401)
QUANTILES = np.array([NormalDist().cdf(deviate) for deviate in DEVIATES])
PAUSE_DB = 28
"""Frames this far under the loud ones hold the room, not the speaker."""


def voiced_frames(signal: Floats) -> Floats:
    """PLP with deltas, less the pauses; shape (frames, 60)."""
    frames = with_deltas(plp(levelled(signal)))
    energy = frames[:, ORDER]
    return np.asarray(frames[energy >= np.percentile(energy, 95) - PAUSE_DB * np.log(10) / 10])


def normalised(frames: Floats) -> Floats:
    """Feature warping: each value becomes the normal deviate of its rank, which a channel hardly moves."""
    deviates = np.interp((np.arange(len(frames)) + 0.5) / len(frames), QUANTILES, DEVIATES)
    warped = np.empty(frames.shape[::-1], np.float32)
    np.put_along_axis(warped, np.ascontiguousarray(frames.T).argsort(axis=1), deviates, axis=1)
    return warped.T


def statistics_of(ubm: Gmm, spans: list[Span], read: Read) -> Statistics:
    return reduce(add, (_statistics(ubm, signal) for signal in _parts(spans, read)))


def enrolment_statistics(ubm: Gmm, spans: list[Span], read: Read, spread: Spread = map) -> Statistics:
    """The average over the speech as it is, degraded, higher and lower: one session is too few."""
    copies = (
        copy
        for signal in _parts(spans, read)
        for copy in (signal, *poor_copies(signal, 1), stretched(signal, 0.96), stretched(signal, 1.04))
    )
    total = reduce(add, spread(partial(_statistics, ubm), copies))
    return Statistics(total.counts / 5, total.sums / 5)


def _parts(spans: list[Span], read: Read) -> Iterator[Floats]:
    return map(read, divide(spans, max(round(length(spans) / NORMALISED_FRAMES), 1)))


def _statistics(ubm: Gmm, signal: Floats) -> Statistics:
    return ubm.statistics(normalised(voiced_frames(signal)))
