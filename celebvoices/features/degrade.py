"""Copies of clean speech as a telephone, a room or a street would deliver it."""

import math
from functools import lru_cache

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from celebvoices.base.arrays import SAMPLE_RATE, Floats

MU_LAW_LEVELS = ((256 ** (np.arange(128) / 127) - 1) / 255).astype(np.float32)


def telephone(signal: Floats) -> Floats:
    """300 to 3400 Hz, with the grain of 8-bit mu-law."""
    band, sampled = _telephone_gains(_size(signal))
    narrow = _filtered(signal, band)
    peak = max(float(abs(narrow).max()), 1e-6)
    steps = np.rint(127 / math.log(256) * np.log1p(255 / peak * abs(narrow))).astype(np.uint8)
    return _filtered(np.copysign(peak * MU_LAW_LEVELS.take(steps), narrow), sampled)


@lru_cache(maxsize=16)
def _telephone_gains(size: int) -> tuple[Floats, Floats]:
    hz = _frequencies(size) + 1
    band = 1 / np.sqrt((1 + (300 / hz) ** 8) * (1 + (hz / 3400) ** 24))
    return band.astype(np.float32), (hz < 3900).astype(np.float32)


def stretched(signal: Floats, factor: float) -> Floats:
    """Played slower by `factor`, and so lower, as the same person may sound on another day."""
    size = _size(signal)
    return np.asarray(
        irfft(rfft(signal, size), next_fast_len(round(size * factor), real=True))[
            : round(len(signal) * factor)
        ]
    )


def room(signal: Floats, random: np.random.Generator) -> Floats:
    decay_seconds = random.uniform(0.2, 0.7)
    seconds = np.arange(int(decay_seconds * SAMPLE_RATE)) / SAMPLE_RATE
    response = random.standard_normal(len(seconds)) * 1000 ** (-seconds / decay_seconds)
    response *= 10 ** (-random.uniform(0, 12) / 20) / np.linalg.norm(response)
    response[0] = 1
    return _filtered(signal, rfft(response, _size(signal)))


def microphone(signal: Floats, random: np.random.Generator) -> Floats:
    return _filtered(signal, _colour(signal, random, spread_db=5))


def noisy(signal: Floats, random: np.random.Generator) -> Floats:
    """Coloured noise, 8 to 22 dB under the speech."""
    tilt = (_frequencies(_size(signal)) + 100) ** -random.uniform(0.3, 1.2)
    noise = _filtered(random.standard_normal(len(signal)), tilt * _colour(signal, random, spread_db=6))
    return _mixed(signal, noise, random.uniform(8, 22))


def over_music(signal: Floats, random: np.random.Generator) -> Floats:
    """Struck chords, 8 to 20 dB under the speech."""
    beat = int(random.uniform(0.25, 1.0) * SAMPLE_RATE)
    seconds = np.arange(beat, dtype=np.float32) / SAMPLE_RATE
    harmonics = np.arange(1, 7, dtype=np.float32)
    pitches = (65 * 2 ** (random.integers(0, 44, (12, 1)) / 12) * harmonics).astype(np.float32)
    notes = (1 / harmonics) @ np.sin(2 * np.pi * pitches[..., None] * seconds) * np.exp(-2 * seconds)
    chords = notes[random.integers(0, len(notes), (len(signal) // beat + 1, 3))].sum(axis=1)
    return _mixed(signal, chords.ravel()[: len(signal)], random.uniform(8, 20))


def poor_copies(signal: Floats, seed: int) -> tuple[Floats, Floats]:
    """By telephone, and through another microphone in a noisy room or over music."""
    random = np.random.default_rng(seed)
    elsewhere = microphone(signal, random)
    elsewhere = noisy(room(elsewhere, random), random) if seed % 3 else over_music(elsewhere, random)
    return telephone(signal if seed % 2 else noisy(signal, random)), elsewhere


def _mixed(signal: Floats, bed: Floats, under_db: float) -> Floats:
    return signal + bed * np.float32(signal.std() / bed.std() * 10 ** (-under_db / 20))


def _colour(signal: Floats, random: np.random.Generator, spread_db: float) -> Floats:
    knots = np.linspace(0, np.sqrt(SAMPLE_RATE / 2), 9)
    gains = 10 ** (random.normal(0, spread_db, len(knots)) / 20)
    return np.asarray(np.interp(np.sqrt(_frequencies(_size(signal))), knots, gains))


def _size(signal: Floats) -> int:
    return int(next_fast_len(len(signal) + SAMPLE_RATE, real=True))


def _frequencies(size: int) -> Floats:
    return np.asarray(rfftfreq(size, 1 / SAMPLE_RATE))


def _filtered(signal: Floats, gains: np.ndarray) -> Floats:
    size = _size(signal)
    spectrum = rfft(signal.astype(np.float32), size)
    spectrum *= gains
    return np.asarray(irfft(spectrum, size)[: len(signal)])
