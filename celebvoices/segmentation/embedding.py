"""From chunks of speech to vectors that tell voices apart: voiceprints, or the classic engine's timbre."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from celebvoices.base.arrays import Floats, Mask
from celebvoices.base.recording import Recording
from celebvoices.base.spans import Span
from celebvoices.features.spectrum import is_narrowband
from celebvoices.runtime.cores import Spread
from celebvoices.segmentation.chunks import Chunk
from celebvoices.segmentation.skimming import needless, postponed


@dataclass(frozen=True)
class Embedded:
    """Chunks, and for each its vector and whether it sounds like a telephone."""

    chunks: list[Chunk]
    vectors: Floats
    narrowband: Mask


@dataclass(frozen=True)
class Embedder:
    vector_of: Callable[[Floats, bool], Floats]
    """Takes a signal, and whether it is narrowband."""
    size: int
    spread: Spread

    def embed(
        self, chunks: list[Chunk], recording: Recording, report: Callable[[float], None], skim: bool = False
    ) -> Embedded:
        """`report` is told the share that is done."""
        vectors, narrowband = np.zeros((len(chunks), self.size), np.float32), np.zeros(len(chunks), bool)
        done = count(1)

        def embed_one(index: int) -> None:
            vectors[index], narrowband[index] = self._embed(recording, chunks[index].heard)

        def embed_all(wanted: Mask) -> None:
            for _ in self.spread(embed_one, np.flatnonzero(wanted).tolist()):
                report(next(done) / len(chunks))

        waiting = postponed(chunks) & skim
        embed_all(~waiting)
        skipped = needless(waiting, vectors, narrowband)
        embed_all(waiting & ~skipped)
        at = np.flatnonzero(skipped)
        vectors[at], narrowband[at] = (vectors[at - 1] + vectors[at + 1]) / 2, narrowband[at - 1]
        return Embedded(chunks, vectors, narrowband)

    def vector(self, recording: Recording, spans: list[Span]) -> Floats:
        return self._embed(recording, spans)[0]

    def _embed(self, recording: Recording, spans: list[Span]) -> tuple[Floats, bool]:
        signal = recording.read(spans)
        by_phone = is_narrowband(signal)
        return self.vector_of(signal, by_phone), by_phone
