"""Where two people speak at once, only one who is clearly heard keeps the stretch as part of their turn.

original     aaaaaaaaaa.aaaa.aaa         aaaaaa|aaaa.aaaa.aaa     What is cut off is drowned,
translator         bbbbbbb.bbbbbb   ->          bbbbbbb.bbbbbb    and is never named.
"""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise

import numpy as np

from celebvoices.base.arrays import Floats, sum_by, unit
from celebvoices.base.spans import Span, divide, length, spans_of
from celebvoices.runtime.cores import Spread
from celebvoices.segmentation.chunks import CHUNK, Chunk, heard_seconds, talkers
from celebvoices.segmentation.turns import Turn

LONG_OVERLAP = 50
"""Frames. A shorter one is the usual way to hand over, and tells the voice network too little."""
BREATH = 200
"""Overlaps that are fewer frames apart are one: the original is heard whenever a translator draws breath."""
CROSSTALK, CROSSTALK_SHARE = 300, 1 / 3
"""Where two voices fill this many frames, and this share of the stretch, both are loud and none is clear."""
MOST_EXCERPTS = 3
KNOWN_SECONDS, UNKNOWN_COSINE = 1.0, 0.3
"""A voice that is hardly ever alone has no vector of its own, and is given this cosine with any mixture."""
CLEARLY = 0.15
"""By how much a voice's cosine with the mixture must lead every other's."""


def cut_off_drowned(
    turns: list[Turn],
    chunks: list[Chunk],
    vectors: Floats,
    hear: Callable[[list[Span]], Floats],
    spread: Spread,
) -> list[Turn]:
    """`vectors` has a row for each chunk, and `hear` gives that of any spans."""
    if not turns or not (overlaps := _overlaps([chunks[i] for i in {i for t in turns for i in t.chunks}])):
        return turns
    voices, starts, ends = np.array([(turn.voice, turn.start, turn.end) for turn in turns]).T
    seconds = heard_seconds(chunks)
    centres = unit(sum_by(voices, np.array([seconds[turn.chunks] @ vectors[turn.chunks] for turn in turns])))
    known = sum_by(voices, np.array([seconds[turn.chunks].sum() for turn in turns])) >= KNOWN_SECONDS
    mixtures = spread(lambda span: unit(np.sum(list(map(hear, _excerpts(span))), axis=0)), overlaps)
    drowned: list[list[Span]] = [[] for _ in turns]
    for (start, end), mixture in zip(overlaps, mixtures, strict=True):
        present = np.flatnonzero((starts < end) & (ends > start))
        rivals = np.unique(voices[present])
        cosines = np.where(known[rivals], centres[rivals] @ mixture, UNKNOWN_COSINE)
        # A voice with no rival was taken for both people, and so is neither.
        is_clear = len(rivals) > 1 and np.diff(np.sort(cosines))[-1] >= CLEARLY
        is_clear &= overlaps[start, end] < max(CROSSTALK, CROSSTALK_SHARE * (end - start))
        for index in present:
            if not is_clear or voices[index] != rivals[cosines.argmax()]:
                drowned[index].append((start, end))
    parts = (part for turn, own in zip(turns, drowned, strict=True) for part in _cut(turn, own, chunks))
    return sorted(parts, key=lambda turn: turn.start)


def _overlaps(chunks: list[Chunk]) -> dict[Span, int]:
    """Each stretch, and for how many of its frames two people speak."""
    runs = [span for chunk in chunks for span in chunk.spans]
    series: list[list[Span]] = []
    for start, end in spans_of(talkers(runs, max(end for _, end in runs)) > 1):
        if not series or start - series[-1][-1][1] >= BREATH:
            series.append([])
        series[-1].append((start, end))
    return {(own[0][0], own[-1][1]): length(own) for own in series if length(own) >= LONG_OVERLAP}


def _excerpts(span: Span) -> list[list[Span]]:
    parts = divide([span], (span[1] - span[0]) // CHUNK + 1)
    return parts[:: (len(parts) - 1) // MOST_EXCERPTS + 1]


def _cut(turn: Turn, drowned: list[Span], chunks: list[Chunk]) -> Iterator[Turn]:
    """A drowned stretch takes in any sliver that is left beside it."""
    if not drowned:
        yield turn
        return
    heard = np.ones(turn.end - turn.start, bool)
    for start, end in drowned:
        heard[max(start - turn.start, 0) : end - turn.start] = False
    kept = [(start, end) for start, end in spans_of(heard, turn.start) if end - start >= LONG_OVERLAP]
    for start, end in pairwise(sorted({turn.start, turn.end, *chain(*kept)})):
        own = [i for i in turn.chunks if chunks[i].heard[0][0] < end and chunks[i].heard[-1][1] > start]
        yield Turn(turn.voice, start, end, (own or turn.chunks) if (start, end) in kept else [])
