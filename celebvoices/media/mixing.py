"""Mono from several channels, without those that would spoil it."""

from typing import NamedTuple

import numpy as np

from celebvoices.base.arrays import Floats

_DEAD_CHANNEL = 0.03  # of the loudest one's amplitude
_TONE_WINDOWS_A_SECOND = 4
_TONE_CREST = 1.7  # peak over RMS: a sine has 1.41, and speech over 3
_TONE_PURITY = 0.95  # the share of the power that lies at one frequency


class Mix(NamedTuple):
    mono: Floats
    had_tone: bool


def mix_down(frames: Floats, rate: int) -> Mix:
    """Mono from shape (frames, channels), at full level even if some are dead, a tone or inverted."""
    if not np.isfinite(frames).all():
        frames = np.nan_to_num(frames, posinf=0.0, neginf=0.0)
    channels = np.ascontiguousarray(frames.T).clip(-1, 1)
    had_tone = len(channels) > 1 and _mute_tones(channels, rate // _TONE_WINDOWS_A_SECOND)
    levels = np.sqrt(np.einsum("cf,cf->c", channels, channels))
    first, *others = np.flatnonzero(levels >= levels.max() * _DEAD_CHANNEL)
    mono: Floats = channels[first].copy()
    for other in others:
        opposed = np.einsum("f,f", channels[first], channels[other]) < -0.3 * levels[first] * levels[other]
        mono += -channels[other] if opposed else channels[other]
    return Mix(mono / np.float32(1 + len(others)), had_tone)


def _mute_tones(channels: Floats, size: int) -> bool:
    """Silence each window of `size` frames in which a channel holds a line-up tone, unless all do.

    Gives whether any was silenced.
    """
    count = channels.shape[1] // size
    windows = channels[:, : count * size].reshape(len(channels), count, size)
    power = np.einsum("cwf,cwf->cw", windows, windows) / size
    tones = windows.max(axis=2) ** 2 < _TONE_CREST**2 * power
    if not tones.any():
        return False
    spectra = np.abs(np.fft.rfft(windows[tones] * np.hanning(size))) ** 2
    near_peak = np.abs(np.arange(spectra.shape[1]) - spectra.argmax(axis=1, keepdims=True)) <= 3
    tones[tones.copy()] = (spectra * near_peak).sum(axis=1) > _TONE_PURITY * spectra.sum(axis=1)
    muted = np.argwhere(tones & ~tones.all(axis=0))
    for channel, window in muted:
        # A tone starts and stops within the windows on either side.
        channels[channel, max(0, window - 1) * size : (window + 2) * size] = 0
    return len(muted) > 0
