"""Log mel energies by Kaldi's recipe, which the voice network was trained on."""

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.features.spectrum import BIN_HZ, frames_of, power_spectra

BANDS = 80
WIDTH = 400
PRE_EMPHASIS = 0.97
WINDOW = (np.hanning(WIDTH) ** 0.85).astype(np.float32)


def _triangles() -> Floats:
    mel = np.log1p(BIN_HZ / 700)[:, None]
    edges, step = np.linspace(np.log1p(20 / 700), np.log1p(8000 / 700), BANDS + 2, retstep=True)
    weights: Floats = np.maximum(1 - abs(mel - edges[1:-1]) / step, 0).astype(np.float32)
    return weights


TRIANGLES = _triangles()


def filterbank(signal: Floats) -> Floats:
    """Shape (frames, 80)."""
    # The window is zero at a frame's first sample, so emphasis can precede framing.
    emphasised = signal - PRE_EMPHASIS * np.concatenate([signal[:1], signal[:-1]])
    offsets = (1 - PRE_EMPHASIS) * frames_of(signal, WIDTH).mean(axis=1, keepdims=True)
    energies = power_spectra(frames_of(emphasised, WIDTH) - offsets, WINDOW) @ TRIANGLES
    return np.log(np.maximum(energies, np.finfo(np.float32).eps))
