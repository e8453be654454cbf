"""Perceptual linear prediction (Hermansky, 1990): 19 cepstra and energy, from 20 ms Hamming windows."""

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.features.spectrum import BIN_HZ, frames_of, power_spectra

ORDER = 19
BANDS = 22
RANGE_HZ = np.array([200, 7400])
"""Below it, microphones and rooms differ more than people do."""
WINDOW = np.hamming(320).astype(np.float32)
FLOOR = 1e-7
DIMENSIONS = 3 * (ORDER + 1)


def _hearing() -> Floats:
    """Critical-band masking curves, weighted for equal loudness; shape (bins, bands)."""
    bark = 6 * np.arcsinh(BIN_HZ / 600)
    lowest, highest = 6 * np.arcsinh(RANGE_HZ / 600)
    centres = np.linspace(lowest, highest, BANDS)
    offset = bark[:, None] - centres
    masking = 10 ** np.minimum(0, np.minimum(offset + 0.5, -2.5 * (offset - 0.5)))
    squared = (600 * np.sinh(centres / 6)) ** 2
    weights = masking * (squared / (squared + 1.6e5)) ** 2 * (squared + 1.44e6) / (squared + 9.61e6)
    weights[:, [0, -1]] = weights[
        :, [1, -2]
    ]  # as in the original, the outermost bands repeat their neighbours
    return np.asarray(weights, np.float32)


HEARING = _hearing()
TO_AUTOCORRELATION = np.fft.irfft(np.eye(BANDS))[:, : ORDER + 1].T.astype(np.float32)


def plp(signal: Floats) -> Floats:
    """Shape (frames, 20): cepstra 1 to 19, then log energy."""
    power = power_spectra(frames_of(signal, len(WINDOW)), WINDOW)
    loudness = np.exp(np.log(power @ HEARING + FLOOR) / 3)
    cepstra = _cepstra(_predictor(TO_AUTOCORRELATION @ loudness.T))
    return np.column_stack([cepstra.T, np.log(power.sum(axis=1) + FLOOR)])


def with_deltas(features: Floats) -> Floats:
    """Append the slopes over five frames, and the slopes of those."""
    slopes = _slopes(features)
    return np.hstack([features, slopes, _slopes(slopes)])


def _slopes(features: Floats) -> Floats:
    padded = np.pad(features, ((2, 2), (0, 0)), "edge")
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10


def _predictor(autocorrelation: Floats) -> Floats:
    """Levinson-Durbin on every column at once: `a` such that x[t] is about sum(a[k] x[t-1-k])."""
    a = np.zeros_like(autocorrelation[1:])
    error = autocorrelation[0]
    for m in range(ORDER):
        a[m] = (autocorrelation[m + 1] - (a[:m] * autocorrelation[m:0:-1]).sum(axis=0)) / error
        a[:m] -= a[m] * a[:m][::-1]
        error = error * (1 - a[m] ** 2)
    return a


def _cepstra(a: Floats) -> Floats:
    """Cepstra of the all-pole model, each times its index, which evens out their sizes."""
    c = np.zeros_like(a)
    for n in range(ORDER):
        c[n] = (n + 1) * a[n] + (c[:n] * a[:n][::-1]).sum(axis=0)
    return c
