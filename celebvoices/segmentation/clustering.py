"""Grouping chunks by voice, with no idea of how many voices there are."""

from dataclasses import dataclass

import numpy as np

from celebvoices.arrays import Floats, Integers, sum_by, unit

BLOCK = 512


@dataclass(frozen=True)
class Likeness:
    """How one kind of vector behaves. Thresholds are cosines between vectors of endless speech."""

    noise_seconds: float
    """A vector from this much speech is half voice and half chance."""
    same_turn: float
    """Neighbours on a track are one voice unless they fall under this."""
    same_voice: float
    """Any two groups are one voice from this up."""

    def sharpened(self, sums: Floats, seconds: Floats) -> Floats:
        """Unit vectors, lengthened by as much as chance shrinks their cosines."""
        stretch = np.sqrt(1 + self.noise_seconds / np.maximum(seconds, 1.5))
        return np.asarray(unit(sums) * stretch[:, None], np.float32)


def group_voices(vectors: Floats, seconds: Floats, tracks: Integers, likeness: Likeness) -> Integers:
    """A voice number for each chunk. A track's chunks are consecutive."""
    sums = vectors * seconds[:, None]
    turns = _join_neighbours(sums, seconds, tracks, likeness)
    return _join_any(sum_by(turns, sums), sum_by(turns, seconds), likeness)[turns]


def _join_neighbours(sums: Floats, seconds: Floats, tracks: Integers, likeness: Likeness) -> Integers:
    """In each round, join the neighbours that are closer to each other than to their other neighbours."""
    firsts = np.arange(len(sums))
    while True:
        points = likeness.sharpened(np.add.reduceat(sums, firsts), np.add.reduceat(seconds, firsts))
        scores = np.where(np.diff(tracks[firsts]) == 0, np.einsum("ij,ij->i", points[:-1], points[1:]), -1)
        around = np.pad(scores, 1, constant_values=-1)
        joined = (scores >= likeness.same_turn) & (scores > around[:-2]) & (scores >= around[2:])
        if not joined.any():
            return np.searchsorted(firsts, np.arange(len(sums)), "right") - 1
        firsts = firsts[np.append(True, ~joined)]


def _join_any(sums: Floats, seconds: Floats, likeness: Likeness) -> Integers:
    """In each round, join the groups that are each other's nearest. No table of all pairs is ever held."""
    labels = np.arange(len(sums))
    hopeful = labels.copy()
    while len(hopeful) > 1:
        points = likeness.sharpened(sums[hopeful], seconds[hopeful])
        nearest, scores = _nearest(points)
        own = np.arange(len(points))
        close = scores >= likeness.same_voice
        leaving = close & (nearest[nearest] == own) & (nearest < own)
        if not leaving.any():
            break
        source, target = hopeful[leaving], hopeful[nearest[leaving]]
        sums[target] += sums[source]
        seconds[target] += seconds[source]
        moved = np.arange(len(sums))
        moved[source] = target
        labels = moved[labels]
        hopeful = hopeful[~leaving & (scores >= likeness.same_voice - 0.1)]
    return np.unique(labels, return_inverse=True)[1]


def _nearest(points: Floats) -> tuple[Integers, Floats]:
    nearest, scores = np.zeros(len(points), int), np.zeros(len(points))
    for start in range(0, len(points), BLOCK):
        table = points[start : start + BLOCK] @ points.T
        np.fill_diagonal(table[:, start:], -np.inf)
        nearest[start : start + BLOCK], scores[start : start + BLOCK] = (
            table.argmax(axis=1),
            table.max(axis=1),
        )
    return nearest, scores
