"""Telling a song from speech. The segmentation network takes singing for a speaker.

Speech keeps moving: its pitch glides, and it falls silent between syllables, even over a music bed.
A song holds its notes, over a band that never stops. A voice is dropped only when it shows every sign.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from celebvoices.base.arrays import Floats, unit

WIDTH, STEP = 1024, 512
WINDOW = np.hanning(WIDTH).astype(np.float32)
BINS = slice(8, 260)
"""125 Hz to 4 kHz."""
LAG = 4
"""Steps of 32 ms: about a syllable."""
MIN_SAMPLES = WIDTH + 3 * LAG * STEP
HELD_LOUD, HELD_ALL, SWING_DB = 0.27, 0.2, 17.0


def is_song(excerpts: list[Floats]) -> bool:
    """Judge a voice by a few seconds of it from here and there."""
    spectra = [_spectra(crop) for crop in excerpts if len(crop) >= MIN_SAMPLES]
    if not spectra or np.mean([_swing_db(size) for size in spectra]) >= SWING_DB:
        return False
    held_loud, held_all = np.mean([_held(size) for size in spectra], axis=0)
    return bool(held_loud > HELD_LOUD and held_all > HELD_ALL)


def _spectra(signal: Floats) -> Floats:
    frames = sliding_window_view(signal, WIDTH)[::STEP] * WINDOW
    return np.asarray(abs(rfft(frames)[:, BINS]) + 1e-6)


def _swing_db(size: Floats) -> float:
    quiet_db, loud_db = np.percentile(10 * np.log10((size[:, 24:] ** 2).sum(axis=1)), [15, 90])
    return float(loud_db - quiet_db)


def _held(size: Floats) -> tuple[float, float]:
    """How well the loud harmonics, and all harmonics, stay in place."""
    loud, every = _peaks(np.sqrt(size)), unit(_peaks(np.log(size)))
    held_loud = (loud[LAG:] * loud[:-LAG]).sum() / ((loud**2).sum() + 1e-12)
    return held_loud, (every[LAG:] * every[:-LAG]).sum(axis=1).mean()


def _peaks(spectra: Floats) -> Floats:
    """What stands out of the spectral envelope."""
    sums = np.pad(spectra, ((0, 0), (6, 5)), "symmetric").cumsum(axis=1)
    return np.asarray(spectra - (sums[:, 11:] - sums[:, :-11]) / 11)
