"""Grouping chunks by voice, with no idea of how many voices there are.

A first grouping tells how many there are and how alike they sound. Both set the bars of the second.
Splitting a person costs little, since each part can be named. Joining two people gives one the other's name.
"""

from dataclasses import dataclass

import numpy as np

from celebvoices.base.arrays import Floats, Integers, Mask, sum_by, unit
from celebvoices.segmentation.resemblance import resemblance, sharpened

BLOCK = 512
FULL_VOICE_SECONDS = 10
"""A shorter voice may be a stray part of another, and counts for less in what the first grouping tells."""
FEW_VOICES = 1.5
"""As how many voices the usual resemblance counts in every show."""
USUAL_VOICES, MOST_VOICES = 15, 150
BY_RESEMBLANCE = 0.75
"""How far the bars rise with a voice's resemblance to the others."""
BY_DOUBT = 2.0
"""The number of voices matters most where there is little speech to go by."""
UNEVEN = 0.2
"""A short group is likelier to belong to a long one than to another short one."""
IN_TURN, IN_VOICE = 2.0, 0.5
"""The shares of the rise that apply to neighbours, and to the halves of a voice."""
HALF_SECONDS = 4
APART = {10: 0.74, 30: 0.8}
"""By the shorter half's seconds: the cosine between two halves, as a share of that within them, under which
they are two people. Chance sets short halves further apart than long ones."""


@dataclass(frozen=True)
class Likeness:
    """How one kind of vector behaves. Bars are sharpened cosines, at the usual resemblance and number."""

    noise_seconds: float
    usual: float
    """The resemblance of the voices in a show of one language."""
    same_turn: float
    """Neighbours on a track are one voice unless they fall under this."""
    same_voice: float
    """Any two groups are one voice from this up."""
    two_voices: float
    """A voice whose halves fall under this is two."""
    by_voices: float = 0.065
    """How far the bars rise for e times as many voices, each one more chance of a false likeness."""
    steady: bool = True
    """Whether two chunks' cosine is steady enough for `APART`."""


LIKENESS = {
    "classic": Likeness(3.0, 0.13, 0.45, 0.68, 0.4, steady=False),
    "neural": Likeness(1.5, 0.3, 0.71, 0.75, 0.68),
}


@dataclass(frozen=True)
class Groups:
    """A row for each group of chunks. All three add up when groups are joined."""

    sums: Floats
    seconds: Floats
    rise_sums: Floats

    @property
    def rises(self) -> Floats:
        """How far each group's resemblance to the show's other voices raises its bars."""
        return self.rise_sums / self.seconds

    def joined(self, labels: Integers) -> Groups:
        return Groups(*(sum_by(labels, column) for column in vars(self).values()))

    def only(self, rows: Integers | Mask) -> Groups:
        return Groups(*(column[rows] for column in vars(self).values()))

    def points(self, likeness: Likeness) -> Floats:
        return sharpened(self.sums, self.seconds, likeness.noise_seconds)


def group_voices(vectors: Floats, seconds: Floats, tracks: Integers, likeness: Likeness) -> Integers:
    """A voice number for each chunk. A track's chunks are consecutive."""
    chunks = Groups(vectors * seconds[:, None], seconds, np.zeros_like(seconds))
    rough = _join(chunks, tracks, 0, likeness)
    voices = chunks.joined(rough)
    weights = np.minimum(voices.seconds / FULL_VOICE_SECONDS, 1)
    # The nearest voice is the one that it may be joined with, and so is no stranger to measure by.
    alike = resemblance(voices.points(likeness), weights**2, likeness.usual, FEW_VOICES, without_nearest=True)
    crowding = likeness.by_voices * float(np.log(min(weights.sum() + 1, MOST_VOICES) / USUAL_VOICES))
    chunks = Groups(chunks.sums, seconds, BY_RESEMBLANCE * (alike[rough] - likeness.usual) * seconds)
    return _split(chunks, _join(chunks, tracks, crowding, likeness), crowding, likeness)


def _join(chunks: Groups, tracks: Integers, crowding: float, likeness: Likeness) -> Integers:
    turns = _join_neighbours(chunks, tracks, crowding, likeness)
    return _join_any(chunks.joined(turns), crowding, likeness)[turns]


def _join_neighbours(groups: Groups, tracks: Integers, crowding: float, likeness: Likeness) -> Integers:
    """In each round, join the neighbours that are closer to each other than to their other neighbours."""
    labels = np.arange(len(tracks))
    while True:
        points, rises = groups.points(likeness), groups.rises
        bars = likeness.same_turn + IN_TURN * (crowding + (rises[:-1] + rises[1:]) / 2)
        margins = np.where(np.diff(tracks) == 0, np.vecdot(points[:-1], points[1:]) - bars, -1)
        around = np.pad(margins, 1, constant_values=-1)
        joined = (margins >= 0) & (margins > around[:-2]) & (margins >= around[2:])
        if not joined.any():
            return labels
        firsts = np.append(True, ~joined)
        moved = firsts.cumsum() - 1
        groups, tracks, labels = groups.joined(moved), tracks[firsts], moved[labels]


def _join_any(groups: Groups, crowding: float, likeness: Likeness) -> Integers:
    """In each round, join the groups that are each other's nearest."""
    labels = np.arange(len(groups.seconds))
    hopeful = labels.copy()
    while len(hopeful) > 1:
        nearest, margins = _nearest(groups.only(hopeful), crowding, likeness)
        own = np.arange(len(hopeful))
        leaving = (margins >= 0) & (nearest[nearest] == own) & (nearest < own)
        if not leaving.any():
            break
        moved = np.arange(len(groups.seconds))
        moved[hopeful[leaving]] = hopeful[nearest[leaving]]
        moved = np.unique(moved, return_inverse=True)[1]
        groups, labels = groups.joined(moved), moved[labels]
        hopeful = moved[hopeful[~leaving & (margins >= -0.2)]]
    return labels


def _nearest(groups: Groups, crowding: float, likeness: Likeness) -> tuple[Integers, Floats]:
    """Each group's likeliest partner, and how far they pass their bar. No table of all pairs is ever held."""
    points, doubts = groups.points(likeness), np.maximum(groups.seconds, 1) ** -0.5
    halves = (likeness.same_voice + groups.rises) / 2
    nearest, margins = np.zeros(len(points), int), np.zeros(len(points))
    for start in range(0, len(points), BLOCK):
        block = slice(start, start + BLOCK)
        table = points[block] @ points.T - halves[block, None] - halves
        table += UNEVEN * abs(doubts[block, None] - doubts)
        table -= crowding * (1 + BY_DOUBT * (np.maximum(doubts[block, None], doubts) - 0.5))
        np.fill_diagonal(table[:, start:], -np.inf)
        nearest[block], margins[block] = table.argmax(axis=1), table.max(axis=1)
    return nearest, margins


def _split(chunks: Groups, voices: Integers, crowding: float, likeness: Likeness) -> Integers:
    """Joining goes by small steps, which can lead from one person to another. The whole is checked here."""
    waiting = [np.flatnonzero(voices == voice) for voice in range(voices.max() + 1)]
    found = []
    while waiting:
        own = chunks.only(rows := waiting.pop())
        if own.seconds.sum() >= 2 * HALF_SECONDS:
            halves = own.joined((side := _halved(own)).astype(int))
            bar = likeness.two_voices + IN_VOICE * (crowding + halves.rises.mean())
            is_long = (halves.seconds >= HALF_SECONDS).sum() == 2
            if is_long and (
                np.vecdot(*halves.points(likeness)) < bar or _take_turns(own, rows, side, likeness)
            ):
                waiting += [rows[side], rows[~side]]
                continue
        found.append(rows)
    voices = np.zeros_like(voices)
    for voice, rows in enumerate(found):
        voices[rows] = voice
    return voices


def _take_turns(chunks: Groups, rows: Integers, side: Mask, likeness: Likeness) -> bool:
    """Whether one half follows straight on the other, and each is much more like itself than like the other.

    The bars are low in a show of few voices, where an interview in one studio would pass them. One person on
    two microphones differs as much, but seldom from one chunk to the next.
    """
    if not (likeness.steady and (np.diff(side) & (np.diff(rows) == 1)).any()):
        return False
    halves = chunks.joined(side.astype(int))
    between = np.vecdot(*halves.sums) / halves.seconds.prod()
    within = np.sqrt(_coherence(chunks.only(side)) * _coherence(chunks.only(~side)))
    return bool(between < within * np.interp(halves.seconds.min(), list(APART), list(APART.values())))


def _coherence(chunks: Groups) -> float:
    """The mean cosine of two different chunks; zero for a single chunk."""
    total, weights = chunks.sums.sum(axis=0), chunks.seconds.sum() ** 2 - chunks.seconds @ chunks.seconds
    return max(float((total @ total - (chunks.sums**2).sum()) / weights), 0) if weights > 0.1 else 0


def _halved(chunks: Groups) -> Mask:
    """Two-means, starting from the direction in which the chunks differ most. The first chunk is False."""
    vectors = chunks.sums / chunks.seconds[:, None]
    spread = (vectors - chunks.sums.sum(axis=0) / chunks.seconds.sum()) * np.sqrt(chunks.seconds)[:, None]
    side = np.linalg.svd(spread, full_matrices=False).U[:, 0] > 0
    for _ in range(3):
        first, second = unit(sum_by(side.astype(int), chunks.sums, 2))
        side = vectors @ (second - first) > 0
    return np.asarray(side != side[0])
