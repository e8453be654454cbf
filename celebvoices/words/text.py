"""Timed words, and whose they are."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NEAR_MS = 1000


class Word(NamedTuple):
    start_ms: int
    end_ms: int
    text: str
    """With its punctuation."""

    @property
    def middle_ms(self) -> int:
        return (self.start_ms + self.end_ms) // 2


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


def owners(words: Sequence[Word], spans_ms: Sequence[tuple[int, int]]) -> list[int | None]:
    """For each word, in order of time, the index of the span that it was spoken in.

    Where spans overlap it is the longest, since the network follows the voice that holds the floor. A word in
    no span goes to the nearest within a second.
    """
    middles = [word.middle_ms for word in words]
    best: list[tuple[int, int, int] | None] = [None] * len(words)
    for index, (start, end) in enumerate(spans_ms):
        for at in range(bisect_left(middles, start - NEAR_MS), bisect_right(middles, end + NEAR_MS)):
            claim = (max(start - middles[at], middles[at] + 1 - end, 0), start - end, index)
            best[at] = min(best[at] or claim, claim)
    return [claim and claim[2] for claim in best]


def is_mostly_in(span_ms: tuple[int, int], others: Iterable[Sequence[int]]) -> bool:
    """`others` do not overlap each other."""
    start, end = span_ms
    return 2 * sum(max(0, min(end, other[1]) - max(start, other[0])) for other in others) > end - start
