"""Cutting a show's speech into passages: one voice each, apart in time, and short enough for the encoder."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from celebvoices.base.arrays import FRAME_MS, FRAME_SAMPLES, Floats
from celebvoices.base.spans import Span
from celebvoices.words.windows import STEP_FRAMES, STEPS

type Read = Callable[[list[Span]], Floats]

LONGEST = STEPS * STEP_FRAMES
MARGIN = 24
"""Frames heard before and after a turn: a tight cut loses the word at its edge, as does a long silence."""
CUT_WITHIN = 400
PAUSE = 24
SHORTEST = 24
BRIEF = 120
"""So little speech is heard together with its neighbour. Alone it gets no words, or English ones."""


class Passage(NamedTuple):
    """In frames."""

    start: int
    end: int
    voice: int

    @classmethod
    def of(cls, start_ms: int, end_ms: int, voice: int) -> Passage:
        return cls(start_ms // FRAME_MS, end_ms // FRAME_MS, voice)

    @property
    def frames(self) -> int:
        return self.end - self.start


def cut_passages(turns: Iterable[Passage], read: Read, frames: int) -> list[Passage]:
    """In order of time. No frame is in two of them."""
    held = _floor(turns)
    passages: list[Passage] = []
    for n, (start, end, voice) in enumerate(held):
        first = (held[n - 1].end + start) // 2 if n else 0
        last = (end + held[n + 1].start) // 2 if held[n + 1 : n + 2] else frames
        passages += _at_pauses(Passage(max(start - MARGIN, first), min(end + MARGIN, last), voice), read)
    return [each for each in _brief_joined(passages) if each.frames >= SHORTEST]


def _brief_joined(passages: list[Passage]) -> list[Passage]:
    joined = passages[:1]
    for passage in passages[1:]:
        shorter, longer = sorted([joined[-1], passage], key=lambda each: each.frames)
        whole = Passage(joined[-1].start, passage.end, longer.voice)
        if joined[-1].end == passage.start and shorter.frames < BRIEF and whole.frames <= LONGEST:
            joined[-1] = whole
        else:
            joined.append(passage)
    return joined


def _floor(turns: Iterable[Passage]) -> list[Passage]:
    """Who holds the floor. A turn within another is heard as part of it, and a takeover is split halfway."""
    held: list[Passage] = []
    for turn in sorted(turns, key=lambda turn: (turn.start, -turn.end)):
        if held and turn.end <= held[-1].end:
            continue
        if held and turn.start < held[-1].end:
            change = (max(turn.start, held[-1].start) + held[-1].end) // 2
            held[-1], turn = held[-1]._replace(end=change), turn._replace(start=change)
        held.append(turn)
    return held


def _at_pauses(turn: Passage, read: Read) -> Iterator[Passage]:
    start = turn.start
    while turn.end - start > LONGEST:
        latest = min(start + LONGEST, turn.end - CUT_WITHIN // 2)
        cut = quietest(read, latest - CUT_WITHIN, latest)
        yield Passage(start, cut, turn.voice)
        start = cut
    yield turn._replace(start=start)


def quietest(read: Read, start: int, end: int) -> int:
    """The middle of the quietest quarter of a second."""
    power = read([(start, end)]).reshape(-1, FRAME_SAMPLES).var(axis=1)
    return start + PAUSE // 2 + int(np.convolve(np.sqrt(power), np.ones(PAUSE), "valid").argmin())
