"""Whether the network knew what it heard.

In its own languages its tokens have a mean chance of 0.9 or more. In others it still writes, at about 0.6.
A few tokens say little, so a passage leans on the rest of its voice, and a voice on the rest of the show.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from celebvoices.words.spelling import Piece

HOPELESS, TRUSTED, SURE = 0.6, 0.79, 0.9
LEANING_TOKENS = 15


@dataclass
class Tally:
    tokens: int = 0
    chances: float = 0.0

    def add(self, pieces: Sequence[Piece], times: int = 1) -> Tally:
        self.tokens += times * len(pieces)
        self.chances += times * sum(piece.chance for piece in pieces)
        return self

    @property
    def mean(self) -> float:
        return self.chances / max(self.tokens, 1)

    def leaning_on(self, wider: float) -> float:
        return (self.chances + LEANING_TOKENS * wider) / (self.tokens + LEANING_TOKENS)


class Trust:
    """Of one show."""

    def __init__(self) -> None:
        self._show = Tally()
        self._voices: dict[int, Tally] = defaultdict(Tally)

    def note(self, voice: int, pieces: Sequence[Piece]) -> None:
        self._show.add(pieces)
        self._voices[voice].add(pieces)

    def forget(self, voice: int, pieces: Sequence[Piece]) -> None:
        self._show.add(pieces, -1)
        self._voices[voice].add(pieces, -1)

    def expects_sense(self, voice: int) -> bool:
        """Whether a poor result is more likely a slip than another language."""
        return not self._show.tokens or self._voices[voice].leaning_on(self._show.mean) >= HOPELESS + 0.1

    def accepts(self, voice: int, pieces: Sequence[Piece]) -> bool:
        """The pieces have been noted."""
        own, theirs = Tally().add(pieces), self._voices[voice]
        if min(own.mean, theirs.mean) >= SURE and theirs.tokens >= LEANING_TOKENS:
            return True
        rest = Tally(theirs.tokens - own.tokens, theirs.chances - own.chances)
        return own.mean >= HOPELESS and own.leaning_on(rest.leaning_on(self._show.mean)) >= TRUSTED
