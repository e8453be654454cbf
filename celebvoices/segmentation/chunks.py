"""Tracks cut into chunks of about two seconds: short enough to hold one voice, long enough to tell it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from celebvoices.base.arrays import FRAMES_PER_SECOND, Floats, Integers, Mask
from celebvoices.base.spans import Span, divide, length, spans_of

CHUNK = 230
MIN_RUN = 12
MIN_HEARD = 25
MIN_SOLO = 40
"""A run with fewer frames to itself is heard together with its track's nearest run."""


@dataclass(frozen=True)
class Chunk:
    track: int
    spans: list[Span]
    """When the voice speaks."""
    heard: list[Span]
    """The part of that to listen to: where it speaks alone."""
    overlapped: bool
    """It never does, so `heard` holds other voices too."""

    @property
    def seconds(self) -> float:
        """Its weight in any average. Overlapped speech counts only where there is nothing else."""
        return length(self.heard) / FRAMES_PER_SECOND * (0.001 if self.overlapped else 1)


def heard_seconds(chunks: list[Chunk]) -> Floats:
    return np.array([chunk.seconds for chunk in chunks], np.float32)


def talkers(runs: list[Span], frames: int) -> Integers:
    """How many of the runs go on in each frame."""
    counts = np.zeros(frames, np.int8)
    for start, end in runs:
        counts[start:end] += 1
    return counts


def solo_frames(runs: list[Span], frames: int) -> Mask:
    return np.asarray(talkers(runs, frames) == 1)


def alone(spans: list[Span], solo: Mask) -> list[Span]:
    return [part for start, end in spans for part in spans_of(solo[start:end], start)]


def cut_chunks(tracks: list[list[Span]], frames: int) -> list[Chunk]:
    """In order of time within each track."""
    tracks = [[run for run in runs if run[1] - run[0] >= MIN_RUN] for runs in tracks]
    solo = solo_frames([run for runs in tracks for run in runs], frames)
    chunks = []
    for track, runs in enumerate(tracks):
        for group in _groups(runs, solo):
            heard = alone(group, solo)
            if overlapped := length(heard) < MIN_HEARD:
                heard = group
            parts = divide(heard, max(round(length(heard) / CHUNK), 1))
            cuts = [group[0][0], *(part[0][0] for part in parts[1:]), group[-1][1]]
            for part, (first, last) in zip(parts, pairwise(cuts), strict=True):
                spans = [(max(a, first), min(b, last)) for a, b in group if a < last and b > first]
                chunks.append(Chunk(track, spans, part, overlapped))
    return chunks


def _groups(runs: list[Span], solo: Mask) -> list[list[Span]]:
    """Close the shortest gaps first, wherever one side is too short to stand alone."""
    groups = {index: [run] for index, run in enumerate(runs)}
    first_of = list(range(len(runs)))
    for right in sorted(range(1, len(runs)), key=lambda index: runs[index][0] - runs[index - 1][1]):
        left = first_of[right - 1]
        if min(length(alone(groups[side], solo)) for side in (left, right)) < MIN_SOLO:
            groups[left] += groups.pop(right)
            first_of[left + len(groups[left]) - 1] = left
    return list(groups.values())
