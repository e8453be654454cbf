"""From labelled chunks to turns: sharp changes of voice, and one voice's neighbours joined."""

from dataclasses import dataclass, field, replace

import numpy as np

from celebvoices.arrays import Floats, Integers, Span
from celebvoices.features.plp import plp
from celebvoices.features.spectrum import levelled
from celebvoices.recording import Recording
from celebvoices.segmentation.chunks import Chunk

JOIN_GAP = 250
MARGIN = 25
"""A moved change leaves each chunk this many frames."""
CONTEXT = 400
INTERRUPTION = 10
"""This much of another voice in a pause ends the turn."""


@dataclass
class Turn:
    voice: int
    start: int
    end: int
    chunks: list[int] = field(default_factory=list)


def sharpen_changes(chunks: list[Chunk], voices: Integers, recording: Recording) -> list[Chunk]:
    """A cut between chunks in mid-run is arbitrary. Where voices differ, move it to the change."""
    chunks = list(chunks)
    for right in (np.flatnonzero(np.diff(voices)) + 1).tolist():
        before, after = chunks[right - 1], chunks[right]
        (first, cut), (resumed, last) = before.spans[-1], after.spans[0]
        if before.track != after.track or cut != resumed or last - first <= 2 * MARGIN:
            continue
        begin = _reach(chunks, voices, right - 1, -1)[0]
        end = _reach(chunks, voices, right, 1)[1]
        frames = plp(levelled(recording.read([(begin, end)])))
        cut = begin + _change(frames, np.arange(first + MARGIN, last - MARGIN, 3) - begin)
        chunks[right - 1] = replace(before, spans=[*before.spans[:-1], (first, cut)])
        chunks[right] = replace(after, spans=[(cut, last), *after.spans[1:]])
    return chunks


def join_turns(chunks: list[Chunk], voices: Integers, frames: int) -> list[Turn]:
    """A voice's turn goes on across a pause under 2.5 s in which nobody else speaks. Sorted by start."""
    runs = sorted((span, index) for index, chunk in enumerate(chunks) for span in chunk.spans)
    speech = np.zeros(frames, bool)
    for (start, end), _ in runs:
        speech[start:end] = True
    turns: list[Turn] = []
    latest: dict[int, Turn] = {}
    for (start, end), index in runs:
        turn = latest.get(voice := int(voices[index]))
        if not turn or start - turn.end >= JOIN_GAP or speech[turn.end : start].sum() >= INTERRUPTION:
            turn = latest[voice] = Turn(voice, start, end)
            turns.append(turn)
        turn.end = max(turn.end, end)
        if index not in turn.chunks[-2:]:
            turn.chunks.append(index)
    return turns


def _reach(chunks: list[Chunk], voices: Integers, index: int, step: int) -> Span:
    """A chunk's span at the change, and its neighbour on the far side if that is the same voice."""
    start, end = chunks[index].spans[0 if step > 0 else -1]
    if 0 <= index + step < len(chunks) and voices[index + step] == voices[index]:
        spans = chunks[index + step].spans
        if max(spans[0][0] - end, start - spans[-1][1]) < CONTEXT // 4:
            return max(min(start, spans[0][0]), start - CONTEXT), min(max(end, spans[-1][1]), end + CONTEXT)
    return start, end


def _change(frames: Floats, candidates: Integers) -> int:
    """The cut after which two Gaussians, one on each side, fit the frames best."""
    rows = np.column_stack([np.ones(len(frames)), frames - frames.mean(axis=0)])
    scatter = np.cumsum(rows[:, :, None] * rows[:, None, :], axis=0)
    prior = 40 * scatter[-1] / len(rows) + 1e-6 * np.eye(rows.shape[1])
    sides = np.stack([scatter[candidates - 1], scatter[-1] - scatter[candidates - 1]]) + prior
    weights = sides[..., 0, 0]
    costs = weights * np.linalg.slogdet(sides / weights[..., None, None])[1]
    return int(candidates[costs.sum(axis=0).argmin()])
