"""The stages of segmentation, in their order."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from celebvoices.arrays import FRAMES_PER_SECOND, Floats, Span, length
from celebvoices.cores import Cores
from celebvoices.recording import Recording
from celebvoices.segmentation.activity import BATCH, HOP, WINDOW, Listener, Tracker
from celebvoices.segmentation.chunks import Chunk
from celebvoices.segmentation.clustering import Likeness, group_voices
from celebvoices.segmentation.turns import Turn, join_turns, sharpen_changes


def find_tracks(
    blocks: Iterable[Floats],
    recording: Recording,
    listener: Listener,
    cores: Cores,
    progress: Callable[[float], None],
) -> list[list[Span]]:
    """Listen to the audio while it is still being decoded into `recording`. Progress is in seconds."""

    def listen(starts: range) -> Floats:
        return listener([recording.read([(start, start + WINDOW)]) for start in starts])

    tracker = Tracker()
    for done, windows in enumerate(cores.map(listen, _batches(blocks, recording))):
        for chances in windows:
            tracker.add(chances)
        progress(done * BATCH * HOP / FRAMES_PER_SECOND)
    return tracker.finish(recording.frames)


def find_turns(chunks: list[Chunk], vectors: Floats, likeness: Likeness, recording: Recording) -> list[Turn]:
    """Turns sorted by start, with voices numbered as they first appear."""
    if not chunks:
        return []
    voices = group_voices(
        vectors, heard_seconds(chunks), np.array([chunk.track for chunk in chunks]), likeness
    )
    turns = join_turns(sharpen_changes(chunks, voices, recording), voices, recording.frames)
    numbers: dict[int, int] = {}
    for turn in turns:
        turn.voice = numbers.setdefault(turn.voice, len(numbers))
    return turns


def heard_seconds(chunks: list[Chunk]) -> Floats:
    return np.array([length(chunk.heard) / FRAMES_PER_SECOND for chunk in chunks], np.float32)


def _batches(blocks: Iterable[Floats], recording: Recording) -> Iterator[range]:
    """The first frames of each few windows, as soon as their audio is there."""
    start = 0
    for block in blocks:
        recording.append(block)
        while start + (BATCH - 1) * HOP + WINDOW <= recording.frames:
            yield range(start, start + BATCH * HOP, HOP)
            start += BATCH * HOP
    rest = range(start, max(recording.frames - (WINDOW - HOP), 1), HOP)
    yield from (rest[first : first + BATCH] for first in range(0, len(rest), BATCH))
