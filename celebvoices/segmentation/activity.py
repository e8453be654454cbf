"""Who is speaking in each frame of a 10-second window, and following those speakers from window to window.

    window 0   |aaaaaa..bbbbbbbb|
    window 1               |aaaaaaa.bbbbbbbb|      its `a` is window 0's `b`, where both listen
    tracks      000000..111111111111.22222222

A track never outlasts a long silence: voices that come back are found by clustering.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import count, permutations

import numpy as np

from celebvoices.base.arrays import FRAME_SAMPLES, Floats
from celebvoices.base.errors import NetworkMissing
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineName, EngineOptions
from celebvoices.base.spans import Span, spans_of
from celebvoices.features.spectrum import levelled
from celebvoices.runtime.inference import Graph, Runner
from celebvoices.runtime.networks import SEGMENTATION, fetch
from celebvoices.runtime.quantising import wants_int8
from celebvoices.segmentation.graph import first_layer, later_layers, quantised

WINDOW = 1000
HOP = 750
BATCH = 8
SPEAKERS_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)
STEP_OF_FRAME = np.rint(((np.arange(WINDOW) + 0.5) * FRAME_SAMPLES - 495) / 270).clip(0, 588).astype(int)
"""The network answers every 270 samples, about the 991 that it sees."""
ONE_FROM, TWO_FROM, TWO_FROM_WHEN_LIVELY = 0.4, 1.5, 1.1
"""Bounds on the expected number of talkers. Once people talk over each other, the network underrates it."""
LIVELY_FRAMES = 100
SURE_SPEECH = 0.75
"""A stretch in which the network is never this sure is noise."""
SHARED_FRAMES = 20
"""Two windows mean the same speaker when they agree on this many frames."""


class Segmenter:
    """The segmentation network. It compiles in a moment, so no compiled copy is kept."""

    def __init__(self, engine: EngineName, options: EngineOptions) -> None:
        if engine == "classic":  # It has time to spare, and hears as its background model was trained.
            options = replace(options, precision="f32")
        path = fetch(SEGMENTATION, options.models)

        def rewrite(graph: Graph) -> Graph:
            try:
                self._bands = first_layer(graph)
                return later_layers(quantised(graph) if wants_int8(options) else graph)
            except (LookupError, AttributeError, ValueError) as error:
                raise NetworkMissing(Message("not_the_segmentation_network", path=path)) from error

        self._run = Runner(path, (BATCH, 1, WINDOW * FRAME_SAMPLES), options, rewrite)

    def __call__(self, windows: list[Floats]) -> Floats:
        """Each of three speakers' chance of talking; shape (windows, 1000, 3). At most BATCH windows."""
        batch = np.zeros(self._run.shape, np.float32)
        for row, window in zip(batch, windows, strict=False):
            row[:] = self._bands(levelled(window))
        return np.exp(self._run(batch)[: len(windows), STEP_OF_FRAME]) @ SPEAKERS_OF_CLASS


class Tracker:
    """Takes the windows in order. Where two overlap, each decides the half nearer its own middle."""

    def __init__(self) -> None:
        self._spans: defaultdict[int, list[Span]] = defaultdict(list)
        self._new_track = count()
        self._tracks: list[int] = []
        self._last = np.zeros((WINDOW, 3), bool)
        self._start = -HOP

    def add(self, chances: Floats) -> None:
        order = np.argsort(-chances, axis=1).argsort(axis=1)
        expected = chances.sum(axis=1)
        lively = (expected > TWO_FROM).sum() >= LIVELY_FRAMES
        talkers = (expected[:, None] > (ONE_FROM, TWO_FROM_WHEN_LIVELY if lively else TWO_FROM)).sum(axis=1)
        for start, end in spans_of(talkers > 0):
            if expected[start:end].max() < SURE_SPEECH:
                talkers[start:end] = 0
        active = order < talkers[:, None]
        shared = self._last[HOP:].T.astype(int) @ active[: WINDOW - HOP]
        before = max(permutations(range(3)), key=lambda order: shared[order, range(3)].sum())
        tracks = [
            self._tracks[old] if shared[old, new] >= SHARED_FRAMES else next(self._new_track)
            for new, old in enumerate(before)
        ]
        self._settle((WINDOW + HOP) // 2)
        self._tracks, self._last, self._start = tracks, active, self._start + HOP

    def finish(self, frames: int) -> list[list[Span]]:
        """Each track's runs of speech."""
        self._settle(min(WINDOW, frames - self._start))
        return list(self._spans.values())

    def _settle(self, end: int) -> None:
        begin = (WINDOW - HOP) // 2 if self._start else 0
        for track, active in zip(self._tracks, self._last.T, strict=False):
            for start, stop in spans_of(active[begin:end], self._start + begin):
                runs = self._spans[track]
                runs.append((runs.pop()[0] if runs and runs[-1][1] == start else start, stop))
