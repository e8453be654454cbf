"""The segmentation network's first layer, 80 band-pass filters, by FFT: half the work for the same answer.

The filters step 10 samples at a time. So the signal is dealt into 10 phases, each filtered at a tenth of the
rate, and the phases are added up while still spectra. Two real filters share each complex transform.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from celebvoices.base.arrays import Floats

STRIDE = 10
POOL = 3
BLOCK = 256
"""Steps in one transform."""
VARIANCE_FLOOR = 1e-5


class Bands:
    def __init__(self, filters: Floats, gain: float, offset: float) -> None:
        """`filters` has shape (bands, taps). They hear `gain` x the standardised signal + `offset`."""
        self._gain, self._offset, self._taps = gain, offset, filters.shape[1]
        phases = np.pad(filters, ((0, 0), (0, -self._taps % STRIDE))).reshape(len(filters), -1, STRIDE)
        pairs = fft.ifft(phases[0::2] + 1j * phases[1::2], BLOCK, axis=1)
        self._spectra = np.ascontiguousarray(pairs.transpose(1, 2, 0), np.complex64)
        self._valid = (BLOCK - phases.shape[1] + 1) // POOL * POOL

    def __call__(self, signal: Floats) -> Floats:
        """Each band's peak over every three steps; shape (steps / 3, bands)."""
        steps = (len(signal) - self._taps) // STRIDE + 1
        padded = np.zeros(len(signal) + BLOCK * STRIDE, np.float32)
        scale = self._gain / float(signal.var() + VARIANCE_FLOOR) ** 0.5
        padded[: len(signal)] = (signal - signal.mean()) * scale + self._offset
        blocks = sliding_window_view(padded.reshape(-1, STRIDE), BLOCK, axis=0)[: steps : self._valid]
        spectra = fft.fft(blocks.transpose(2, 0, 1), axis=0) @ self._spectra
        levels = fft.ifft(spectra, axis=0, norm="forward", overwrite_x=True)[: self._valid].view(np.float32)
        np.abs(levels, out=levels)
        peaks = np.maximum(np.maximum(levels[0::POOL], levels[1::POOL]), levels[2::POOL])
        return np.asarray(peaks.swapaxes(0, 1).reshape(-1, peaks.shape[-1])[: steps // POOL])
