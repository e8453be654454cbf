"""In a long, steady turn, every other chunk is enough for the voice network.

    chunks   0   1   2   3   4   5   6
    first    a   .   a   .   a   .   b
    then     a  (a)  a  (a)  a   ?   b      1 and 3 are taken for their neighbours; 5 must be heard

Short turns are always heard whole: they need all their evidence.
"""

import numpy as np

from celebvoices.base.arrays import Floats, Mask
from celebvoices.segmentation.chunks import Chunk

LONGEST_PAUSE = 100
"""Frames. Somebody else could have put a word into a longer one."""
SURELY_SAME = 0.45
"""A cosine between the voiceprints of two chunks; half as much again as joins them into one turn."""


def postponed(chunks: list[Chunk]) -> Mask:
    """Every other chunk that has a neighbour on its own track close on each side."""
    waiting = np.zeros(len(chunks), bool)
    for index in range(1, len(chunks) - 1):
        before, chunk, after = chunks[index - 1 : index + 2]
        waiting[index] = not waiting[index - 1] and _runs_on(before, chunk) and _runs_on(chunk, after)
    return waiting


def needless(waiting: Mask, vectors: Floats, narrowband: Mask) -> Mask:
    """The waiting chunks that lie among at least three heard ones of the same voice and band."""
    middles = np.flatnonzero(waiting)
    alike = np.einsum("ij,ij->i", vectors[middles - 1], vectors[middles + 1]) >= SURELY_SAME
    steady = middles[alike & (narrowband[middles - 1] == narrowband[middles + 1])]
    chained = steady[np.isin(steady - 2, steady) | np.isin(steady + 2, steady)]
    return np.isin(np.arange(len(waiting)), chained)


def _runs_on(first: Chunk, second: Chunk) -> bool:
    """Never where voices overlap, since the segmentation network then confuses them most."""
    alone = all(chunk.heard == chunk.spans and not chunk.overlapped for chunk in (first, second))
    pause = second.spans[0][0] - first.spans[-1][1]
    return first.track == second.track and alone and pause < LONGEST_PAUSE
