"""Short-time power spectra."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
lazy from scipy.fft import rfft  # several times faster than NumPy's in single precision

from celebvoices.base.arrays import FRAME_SAMPLES, SAMPLE_RATE, Floats

FFT_SIZE = 512
BIN_HZ = np.arange(FFT_SIZE // 2 + 1) * SAMPLE_RATE / FFT_SIZE
NO_BASS_DB = -25
HANN = np.hanning(FFT_SIZE).astype(np.float32)
BASS_MIDDLE_TREBLE = np.column_stack([BIN_HZ < 200, abs(BIN_HZ - 1700) < 1300, BIN_HZ > 4800]).astype(
    np.float32
)


def frames_of(signal: Floats, width: int) -> Floats:
    """A view with one row for each 10 ms of signal, centred on it, mirrored at the edges."""
    margin = (width - FRAME_SAMPLES) // 2
    return sliding_window_view(np.pad(signal, margin, "symmetric"), width)[::FRAME_SAMPLES]


def power_spectra(frames: Floats, window: Floats) -> Floats:
    """Shape (frames, 257)."""
    padded = np.zeros((len(frames), FFT_SIZE), np.float32)
    np.multiply(frames, window, out=padded[:, : len(window)])
    spectra = rfft(padded, overwrite_x=True)
    power: Floats = spectra.real**2 + spectra.imag**2
    return power


def levelled(signal: Floats) -> Floats:
    """The signal at a fixed loudness, so that the floors under logarithms mean the same everywhere."""
    return signal * np.float32(0.05 / max(float(signal.std()), 1e-6))


def is_narrowband(signal: Floats) -> bool:
    """Whether speech sounds like a telephone: it has no treble, or little treble and no bass."""
    bass_db, treble_db = _edges_db(signal)
    return treble_db < -60 or (treble_db < -45 and bass_db < NO_BASS_DB)


def has_bass(signal: Floats) -> bool:
    return _edges_db(signal)[0] >= NO_BASS_DB


def _edges_db(signal: Floats) -> tuple[float, float]:
    """The bass and the treble of the louder frames, against the middle of the spectrum."""
    power = power_spectra(frames_of(signal, FFT_SIZE)[::4], HANN) @ BASS_MIDDLE_TREBLE + 1e-12
    loud = power[power[:, 1] >= np.median(power[:, 1])]
    bass_db, _, treble_db = 10 * np.log10(np.median(loud / loud[:, 1:2], axis=0))
    return float(bass_db), float(treble_db)
