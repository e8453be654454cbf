"""The voice network: two seconds of speech in, 192 numbers out."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from celebvoices.base.arrays import FRAME_SAMPLES, SAMPLE_RATE, Floats, unit
from celebvoices.base.errors import NetworkMissing
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineOptions
from celebvoices.features.degrade import telephone
from celebvoices.features.filterbank import BANDS, filterbank
from celebvoices.features.spectrum import has_bass, levelled
from celebvoices.runtime.inference import Graph, Runner
from celebvoices.runtime.networks import digest
from celebvoices.runtime.quantising import wants_int8
from celebvoices.voices.graph import quantised, simplified

FRAMES = 200
"""The network's pooling window. Runtimes disagree on partial ones, so shorter speech is repeated."""
WINDOW_SAMPLES = FRAMES * FRAME_SAMPLES
TWICE_FROM = 250
"""Frames. Longer speech is heard from both ends: it is a short turn, which has no speech to spare."""
PROFILE = Path(__file__).with_name("profile.npz")
"""From scripts/profile-network: the fixed signal's answer, layers' ranges, the mean telephone voice."""
RECOGNISED = 0.95


def network_input(signal: Floats) -> Floats:
    """The middle two seconds; shape (1, 200, 80)."""
    bands = filterbank(levelled(signal))
    bands -= bands.mean(axis=0)
    return bands.take(np.arange(FRAMES) + max(len(bands) - FRAMES, 0) // 2, axis=0, mode="wrap")[None]


def fixed_signal() -> Floats:
    """Two seconds of a gliding buzz under a moving resonance."""
    seconds = np.arange(2 * SAMPLE_RATE)[:, None] / SAMPLE_RATE
    hz = np.arange(1, 51) * (130 + 25 * np.sin(4 * seconds))
    resonance = np.exp(-(((hz - 1300 - 900 * np.sin(9 * seconds)) / 400) ** 2)) + 150 / hz
    buzz = (resonance * np.sin(2 * np.pi * hz.cumsum(axis=0) / SAMPLE_RATE)).sum(axis=1)
    return np.asarray(buzz * (1.1 + np.sin(23 * seconds[:, 0])), np.float32)


class Voiceprinter:
    def __init__(self, path: Path, options: EngineOptions) -> None:
        with np.load(PROFILE) as profile:
            ranges, answer, self._telephone = (profile[name] for name in ("ranges", "answer", "telephone"))
        rewrites: dict[str, Callable[[Graph], Graph]] = {"pooled": simplified}
        if wants_int8(options):
            rewrites = {
                f"pooled, int8 {digest(PROFILE)}": lambda graph: quantised(simplified(graph), ranges)
            } | rewrites
        for recipe, rewrite in rewrites.items():
            self._run = Runner(path, (1, FRAMES, BANDS), options, rewrite, recipe)
            found = self.raw(fixed_signal())
            if found.shape == answer.shape and found @ answer >= RECOGNISED:
                return
        raise NetworkMissing(Message("not_the_voice_network", path=path))

    def __call__(self, signal: Floats, narrowband: bool) -> Floats:
        """All voices by telephone lean the same way, which would make strangers alike. That is taken out."""
        if not narrowband:
            return self.raw(signal)
        # An 8 kHz recording keeps its bass, which the speakers' telephone voiceprints lack.
        return unit(self.raw(telephone(signal) if has_bass(signal) else signal) - self._telephone)

    def raw(self, signal: Floats) -> Floats:
        if len(signal) >= TWICE_FROM * FRAME_SAMPLES:
            return unit(self.raw(signal[:WINDOW_SAMPLES]) + self.raw(signal[-WINDOW_SAMPLES:]))
        return unit(self._run(network_input(signal))[0])
