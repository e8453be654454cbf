"""Placing each change of voice.

A cut between chunks in mid-run is arbitrary, and where nobody pauses the segmentation network can be a second
late. The sound proposes a better place, and the vector of the stretch that would change hands must agree.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from celebvoices.base.arrays import Floats, Integers, sum_by, unit
from celebvoices.base.recording import Recording
from celebvoices.base.spans import Span, length
from celebvoices.features.plp import plp
from celebvoices.features.spectrum import levelled
from celebvoices.runtime.cores import Spread
from celebvoices.segmentation.chunks import Chunk, heard_seconds

MARGIN = 25
"""A moved change leaves each chunk this many frames, and a shorter stretch is not listened to."""
STEP = 4
CONTEXT = 250
LONGEST_PAUSE = 100
LEANING = 0.08
"""A chunk that is this much closer to its neighbour's voice than its own voice explains may hold both."""
ATTEMPTS = 2


@dataclass(frozen=True)
class Change:
    before: Chunk
    after: Chunk
    toward_after: Floats
    """The later voice's centre less the earlier one's."""

    @property
    def is_mid_run(self) -> bool:
        return self.before.track == self.after.track and self.before.spans[-1][1] == self.after.spans[0][0]


def place_changes(
    chunks: list[Chunk],
    vectors: Floats,
    voices: Integers,
    recording: Recording,
    hear: Callable[[list[Span]], Floats],
    spread: Spread,
) -> list[Chunk]:
    """The chunks, with the speech beside each change shared out anew. `hear` gives the spans' vector."""
    changes = dict(_doubtful_changes(chunks, vectors, voices))

    def place(pair: tuple[int, int]) -> int:
        begin, end = _reach(chunks, voices, pair[0], -1)[0], _reach(chunks, voices, pair[1], 1)[1]
        return _cut(changes[pair], plp(levelled(recording.read([(begin, end)]))), begin, hear)

    moved = list(chunks)
    for (left, right), cut in zip(changes, spread(place, changes), strict=True):
        spans = moved[left].spans + moved[right].spans
        earlier, later = _within(spans, 0, cut), _within(spans, cut, recording.frames)
        if earlier and later:  # the change before may have taken what this one would leave
            moved[left], moved[right] = (
                replace(moved[left], spans=earlier),
                replace(moved[right], spans=later),
            )
    return moved


def _doubtful_changes(
    chunks: list[Chunk], vectors: Floats, voices: Integers
) -> Iterator[tuple[tuple[int, int], Change]]:
    """In order of time, each with its two chunks' indexes."""
    weighted = vectors * heard_seconds(chunks)[:, None]
    sums = sum_by(voices, weighted)
    for pair in pairwise(sorted(range(len(chunks)), key=lambda index: chunks[index].spans[0])):
        before, after = (chunks[index] for index in pair)
        pause = after.spans[0][0] - before.spans[-1][1]
        if voices[pair[0]] == voices[pair[1]] or not 0 <= pause < LONGEST_PAUSE:
            continue
        # These chunks may hold both people, so they count for little unless they are all of their voice.
        own, centres = vectors[list(pair)], unit(sums[voices[list(pair)]] - 0.8 * weighted[list(pair)])
        leanings = np.vecdot(own, centres[::-1]) - np.vecdot(own, centres) * np.vecdot(*centres)
        change = Change(before, after, centres[1] - centres[0])
        is_alone = before.heard == before.spans and after.heard == after.spans
        if change.is_mid_run or (is_alone and leanings.max() >= LEANING):
            yield pair, change


def _cut(change: Change, frames: Floats, begin: int, hear: Callable[[list[Span]], Floats]) -> int:
    """`frames` are the features from frame `begin` on."""
    spans, present = change.before.spans + change.after.spans, change.after.spans[0][0]
    candidates = np.arange(spans[0][0] + MARGIN, spans[-1][1] - MARGIN, STEP)
    if not len(candidates):
        return present
    costs = _costs(frames, candidates - begin)
    for _ in range(ATTEMPTS):
        cut = int(candidates[costs.argmin()])
        disputed = _within(spans, min(cut, present), max(cut, present))
        if length(disputed) < MARGIN:
            return cut if change.is_mid_run else present
        if (hear(disputed) @ change.toward_after > 0) == (cut < present):
            return cut
        costs[(candidates - (cut + present) / 2) * (cut - present) >= 0] = np.inf
        if np.isinf(costs).all():
            break
    return present


def _within(spans: list[Span], first: int, last: int) -> list[Span]:
    return [(max(start, first), min(end, last)) for start, end in spans if start < last and end > first]


def _reach(chunks: list[Chunk], voices: Integers, index: int, step: int) -> Span:
    """A chunk's time, and its neighbour's on the far side if that is the same voice going on."""
    start, end = chunks[index].spans[0][0], chunks[index].spans[-1][1]
    if 0 <= index + step < len(chunks) and voices[index + step] == voices[index]:
        spans = chunks[index + step].spans
        if max(spans[0][0] - end, start - spans[-1][1]) < LONGEST_PAUSE:
            return max(min(start, spans[0][0]), start - CONTEXT), min(max(end, spans[-1][1]), end + CONTEXT)
    return start, end


def _costs(frames: Floats, candidates: Integers) -> Floats:
    """For each cut, how badly two Gaussians, one on each side, fit the frames. The cuts are STEP apart."""
    rows = np.column_stack([np.ones(len(frames)), frames - frames.mean(axis=0)])
    head, steps = rows[: candidates[0]], rows[candidates[0] : candidates[-1]].reshape(-1, STEP, rows.shape[1])
    before, whole = np.vstack([[head.T @ head], steps.mT @ steps]).cumsum(axis=0), rows.T @ rows
    sides = np.stack([before, whole - before]) + 40 * whole / len(rows) + 1e-6 * np.eye(rows.shape[1])
    weights = sides[..., 0, 0]
    return np.asarray((weights * np.linalg.slogdet(sides / weights[..., None, None])[1]).sum(axis=0))
