"""Short-time power spectra."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from celebvoices.arrays import FRAME_SAMPLES, SAMPLE_RATE, Floats

FFT_SIZE = 512
BIN_HZ = np.arange(FFT_SIZE // 2 + 1) * SAMPLE_RATE / FFT_SIZE


def frames_of(signal: Floats, width: int) -> Floats:
    """A view with one row for each 10 ms of signal, centred on it, mirrored at the edges."""
    margin = (width - FRAME_SAMPLES) // 2
    return sliding_window_view(np.pad(signal, margin, "symmetric"), width)[::FRAME_SAMPLES]


def power_spectra(frames: Floats, window: Floats) -> Floats:
    """Shape (frames, 257)."""
    from scipy.fft import rfft  # several times faster than NumPy's in single precision, but slow to import

    padded = np.zeros((len(frames), FFT_SIZE), np.float32)
    np.multiply(frames, window, out=padded[:, : len(window)])
    spectra = rfft(padded, overwrite_x=True)
    power: Floats = spectra.real**2 + spectra.imag**2
    return power


def levelled(signal: Floats) -> Floats:
    """The signal at a fixed loudness, so that the floors under logarithms mean the same everywhere."""
    return signal * np.float32(0.05 / max(float(signal.std()), 1e-6))


def is_narrowband(signal: Floats) -> bool:
    """Whether speech sounds like a telephone: next to nothing above 4 kHz, and little bass."""
    power = power_spectra(frames_of(signal, FFT_SIZE)[::3], np.hanning(FFT_SIZE)).mean(axis=0)
    middle = power[(BIN_HZ > 400) & (BIN_HZ < 3000)].sum()
    return bool(power[BIN_HZ > 4300].sum() < 1e-4 * middle and power[BIN_HZ < 220].sum() < 0.1 * middle)
