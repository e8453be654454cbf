"""The stages of segmentation, in their order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from celebvoices.base.arrays import FRAMES_PER_SECOND, Floats, Integers
from celebvoices.base.recording import Recording, scratch_recording
from celebvoices.base.spans import Span, crop, length
from celebvoices.runtime.cores import Spread
from celebvoices.segmentation.activity import BATCH, HOP, WINDOW, Segmenter, Tracker
from celebvoices.segmentation.changes import place_changes
from celebvoices.segmentation.chunks import Chunk, cut_chunks, heard_seconds
from celebvoices.segmentation.clustering import Likeness, group_voices
from celebvoices.segmentation.embedding import Embedded, Embedder
from celebvoices.segmentation.fragments import absorb_fragments
from celebvoices.segmentation.songs import is_song
from celebvoices.segmentation.turns import Turn, join_turns

MIN_TURN = 25
SONG_EXCERPTS = 6


def find_tracks(
    blocks: Iterable[Floats],
    recording: Recording,
    segmenter: Segmenter,
    spread: Spread,
    progress: Callable[[float], None],
) -> list[list[Span]]:
    """Listen to the audio while it is still being decoded into `recording`. Progress is in seconds."""

    def listen(starts: range) -> Floats:
        return segmenter([recording.read([(start, start + WINDOW)]) for start in starts])

    tracker = Tracker()
    for done, windows in enumerate(spread(listen, _batches(blocks, recording))):
        for chances in windows:
            tracker.add(chances)
        progress(done * BATCH * HOP / FRAMES_PER_SECOND)
    return tracker.finish(recording.frames)


def find_turns(heard: Embedded, embedder: Embedder, likeness: Likeness, recording: Recording) -> list[Turn]:
    """Turns sorted by start, with voices numbered as they first appear."""
    chunks, vectors, hear = heard.chunks, heard.vectors, partial(embedder.vector, recording)
    if not chunks:
        return []
    voices = group_voices(
        vectors, heard_seconds(chunks), np.array([chunk.track for chunk in chunks]), likeness
    )
    voices = absorb_fragments(chunks, vectors, voices, likeness)
    placed = place_changes(chunks, vectors, voices, recording, hear, embedder.spread)
    turns = join_turns(placed, voices, recording.frames)
    singers = _singers(chunks, voices, recording)
    turns = [turn for turn in turns if turn.voice not in singers and turn.end - turn.start >= MIN_TURN]
    numbers: dict[int, int] = {}
    for turn in turns:
        turn.voice = numbers.setdefault(turn.voice, len(numbers))
    return turns


def speech_of(blocks: Iterable[Floats], segmenter: Segmenter, most_frames: int) -> Floats | None:
    """The speech in a recording of one person, end to end; None when there are under 3 s, or it is a song."""
    with scratch_recording() as recording:
        tracks = find_tracks(blocks, recording, segmenter, map, lambda done: None)
        chunks = cut_chunks(tracks, recording.frames)
        spans = crop(sorted(span for c in chunks if not c.overlapped for span in c.heard), 0, most_frames)
        if length(spans) < 3 * FRAMES_PER_SECOND or _singers(chunks, np.zeros(len(chunks), int), recording):
            return None
        return recording.read(spans)


def _singers(chunks: list[Chunk], voices: Integers, recording: Recording) -> set[int]:
    heard = defaultdict(list)
    for chunk, voice in zip(chunks, voices.tolist(), strict=True):
        heard[voice].append(chunk.heard)
    spread = {voice: own[:: len(own) // SONG_EXCERPTS + 1] for voice, own in heard.items()}
    return {voice for voice, own in spread.items() if is_song([recording.read(spans) for spans in own])}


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
