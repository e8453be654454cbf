"""Decoded audio kept on disk, so that later stages can reread any stretch of a day-long show."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from celebvoices.base.arrays import FRAME_SAMPLES, Floats
from celebvoices.base.spans import Span

FULL_SCALE = 2**14  # one bit of headroom: decoders and downmixes overshoot 1.0
SAMPLE_BYTES = 2


class Recording:
    """Written by one thread, read by any."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.samples = 0

    @property
    def frames(self) -> int:
        return self.samples // FRAME_SAMPLES

    def append(self, block: Floats) -> None:
        levels = np.rint(np.where(np.isnan(block), 0, block) * FULL_SCALE).clip(-(2**15), 2**15 - 1)
        self._scratch.write(levels.astype(np.int16).tobytes())
        self._scratch.flush()
        self.samples += len(block)

    def read(self, spans: list[Span]) -> Floats:
        """The spans' samples, end to end. Silence follows the end of the recording."""
        step = FRAME_SAMPLES * SAMPLE_BYTES
        sizes = (((end - start) * step, start * step) for start, end in spans)
        data = b"".join(os.pread(self._scratch.fileno(), size, at).ljust(size, b"\0") for size, at in sizes)
        return np.frombuffer(data, np.int16) * np.float32(1 / FULL_SCALE)


@contextmanager
def scratch_recording() -> Iterator[Recording]:
    """An hour takes 115 MB of the temporary folder. Having no name, the file outlives no crash."""
    with TemporaryFile() as file:
        yield Recording(file)
