"""The voice network: two seconds of speech in, 192 numbers out."""

from pathlib import Path

import numpy as np

from celebvoices.arrays import Floats, unit
from celebvoices.features.filterbank import BANDS, filterbank
from celebvoices.features.spectrum import levelled
from celebvoices.inference import Runner
from celebvoices.options import EngineOptions

FRAMES = 200
"""The network's pooling window. Runtimes disagree on partial ones, so shorter speech is repeated."""


def network_input(signal: Floats) -> Floats:
    """The middle two seconds; shape (1, 200, 80)."""
    bands = filterbank(levelled(signal))
    bands -= bands.mean(axis=0)
    return bands.take(np.arange(FRAMES) + max(len(bands) - FRAMES, 0) // 2, axis=0, mode="wrap")[None]


class Voiceprinter:
    def __init__(self, path: Path, options: EngineOptions) -> None:
        self._run = Runner(path, (1, FRAMES, BANDS), options, lambda graph: graph, "plain")

    def __call__(self, signal: Floats) -> Floats:
        return unit(self._run(network_input(signal))[0])
