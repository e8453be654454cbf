"""What the word network hears: 128 log-mel bands, each standardised over the utterance."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from celebvoices.base.arrays import FRAME_SAMPLES, Floats
from celebvoices.features.spectrum import BIN_HZ, power_spectra

BANDS = 128
_WIDTH = 400
_HANN = np.hanning(_WIDTH).astype(np.float32)


def _slaney_filters() -> Floats:
    """Triangles of equal area, spaced evenly below 1 kHz and by ratio above; shape (257, 128)."""
    per_octave = 27 / np.log2(6.4)
    mels = np.linspace(0, 15 + 3 * per_octave, BANDS + 2)
    hz = np.where(mels < 15, mels * 200 / 3, 1000 * 2 ** ((mels - 15) / per_octave))
    triangles = [np.interp(BIN_HZ, hz[n : n + 3], [0, 2 / (hz[n + 2] - hz[n]), 0]) for n in range(BANDS)]
    return np.array(triangles, np.float32).T


_FILTERS = _slaney_filters()


def log_mel(signal: Floats) -> Floats:
    """A row for each whole 10 ms."""
    emphasised = np.pad(signal - np.float32(0.97) * np.pad(signal[:-1], (1, 0)), _WIDTH // 2)
    frames = sliding_window_view(emphasised, _WIDTH)[::FRAME_SAMPLES][: len(signal) // FRAME_SAMPLES]
    bands = np.log(power_spectra(frames, _HANN) @ _FILTERS + np.float32(2**-24))
    standard: Floats = (bands - bands.mean(axis=0)) / (bands.std(axis=0, ddof=1) + np.float32(1e-5))
    return standard
