"""Transcription: from audio and turns to words. `scan` and the workers both come through here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, pairwise
from typing import NamedTuple

from celebvoices.base.arrays import FRAME_MS, FRAMES_PER_SECOND, Floats
from celebvoices.base.recording import Recording
from celebvoices.base.spans import Span
from celebvoices.runtime.cores import Cores
from celebvoices.words.network import WordNetwork
from celebvoices.words.numbers import in_digits
from celebvoices.words.passages import Passage, quietest
from celebvoices.words.spectrogram import log_mel
from celebvoices.words.spelling import Piece, language_of, words_of
from celebvoices.words.text import Word, text_of
from celebvoices.words.trust import HOPELESS, TRUSTED, Tally, Trust
from celebvoices.words.windows import STEP_FRAMES, Window, pack

BLOCK = 900 * FRAMES_PER_SECOND
"""So much speech is packed into windows together."""
DECODED_TOGETHER = 10
HOLE = 3 * FRAMES_PER_SECOND
"""No pause within a turn is this long, so the network has skipped speech."""
SHORT, CONTEXT = 6 * FRAMES_PER_SECOND, 4 * FRAMES_PER_SECOND
TELLING_LETTERS = 60


class Heard(NamedTuple):
    """What came of one passage."""

    start_ms: int
    end_ms: int
    words: list[Word]
    is_unclear: bool = False
    """It is in a language that the network lacks, or could not be made out. It has no words."""


class Transcriber:
    def __init__(self, network: WordNetwork, cores: int) -> None:
        self._network, self._cores = network, Cores(cores)

    def transcribe(self, recording: Recording, *groups: Sequence[Passage]) -> Iterator[list[Heard]]:
        """Every passage once, a few at a time. Earlier groups come first; within one, the order is free."""
        show = _Show()
        for block in (block for group in groups for block in _blocks(group)):
            doubtful: dict[Passage, list[Piece]] = {}
            for batch in self._hear(recording, [passage[:2] for passage in block]):
                found = {block[index]: pieces for index, pieces in batch.items()}
                for passage, pieces in found.items():
                    show.trust.note(passage.voice, pieces)
                for passage, pieces in found.items():
                    if show.trust.expects_sense(passage.voice) and _retries(recording, passage, pieces):
                        doubtful[passage] = pieces
                yield [show.settle(*each) for each in found.items() if each[0] not in doubtful]
            if doubtful:
                best = self._hear_again(recording, doubtful)
                for passage, pieces in best.items():
                    show.trust.forget(passage.voice, doubtful[passage])
                    show.trust.note(passage.voice, pieces)
                yield [show.settle(*each) for each in best.items()]

    def _hear(self, recording: Recording, spans: Sequence[Span]) -> Iterator[dict[int, list[Piece]]]:
        """The pieces of each span, by its index."""
        steps = [(end - start) // STEP_FRAMES for start, end in spans]

        def bands_of(index: int) -> Floats:
            return log_mel(recording.read([(start := spans[index][0], start + steps[index] * STEP_FRAMES)]))

        def encode(window: Window) -> dict[int, Floats]:
            encoded = self._network.encode(window.inputs(bands_of))
            return {index: encoded[place] for index, place in window.places.items()}

        for windows in batched(self._cores.map(encode, pack(steps)), DECODED_TOGETHER, strict=False):
            encoded = {index: each for window in windows for index, each in window.items()}
            yield {
                index: [
                    Piece(
                        self._network.pieces[token.id],
                        spans[index][0] + token.step * STEP_FRAMES,
                        spans[index][0] + min(token.step + max(token.steps, 1), steps[index]) * STEP_FRAMES,
                        token.chance,
                    )
                    for token in tokens
                ]
                for index, tokens in zip(encoded, self._network.decode(list(encoded.values())), strict=True)
            }

    def _hear_again(
        self, recording: Recording, first: dict[Passage, list[Piece]]
    ) -> dict[Passage, list[Piece]]:
        """Each retry replaces what was there if the network is surer of it."""
        retries = [
            (passage, *retry) for passage in first for retry in _retries(recording, passage, first[passage])
        ]
        best = dict(first)
        for batch in self._hear(recording, [heard for _, heard, _ in retries]):
            for index, pieces in batch.items():
                passage, _, (start, end) = retries[index]
                old, new = _within(best[passage], start, end), _within(pieces, start, end)
                if Tally().add(pieces).mean >= TRUSTED and _worth(new) > _worth(old):
                    kept = [piece for piece in best[passage] if piece not in old]
                    best[passage] = sorted(kept + new, key=lambda piece: piece.start)
        return best


class _Show:
    """What is learnt from one show's passages, for those that follow."""

    def __init__(self) -> None:
        self.trust = Trust()
        self._said: dict[int | None, str] = defaultdict(str)

    def settle(self, passage: Passage, pieces: list[Piece]) -> Heard:
        times = passage.start * FRAME_MS, passage.end * FRAME_MS
        if not self.trust.accepts(passage.voice, pieces):
            return Heard(*times, [], is_unclear=bool(pieces) or passage.frames >= HOLE)
        text = text_of(words := words_of(pieces))
        if len(text) >= TELLING_LETTERS:
            self._said[passage.voice] = self._said[None] = text
        else:
            text = f"{self._said[passage.voice] or self._said[None]} {text}"
        return Heard(*times, in_digits(words, language_of(text)))


def _blocks(passages: Iterable[Passage]) -> list[list[Passage]]:
    blocks: dict[int, list[Passage]] = defaultdict(list)
    frames = 0
    for passage in passages:
        blocks[frames // BLOCK].append(passage)
        frames += passage.frames
    return list(blocks.values())


def _retries(recording: Recording, passage: Passage, pieces: list[Piece]) -> list[tuple[Span, Span]]:
    """What to hear again, and which part of that to keep.

    A short passage may have drifted into another language, which its surroundings cure. One that is mixed
    with a jingle or another voice may come back empty, or with a stretch left out, which is heard alone.
    """
    start, end, _ = passage
    if passage.frames <= SHORT and Tally().add(pieces).mean < TRUSTED:
        return [((max(start - CONTEXT, 0), min(end + CONTEXT, recording.frames)), (start, end))]
    if not pieces:
        cut = quietest(recording.read, start + passage.frames // 3, end - passage.frames // 3)
        return [(half, half) for half in pairwise((start, cut, end))]
    holes = zip(
        [start, *(piece.end for piece in pieces)], [*(piece.start for piece in pieces), end], strict=True
    )
    return [(hole, hole) for hole in holes if hole[1] - hole[0] >= HOLE]


def _within(pieces: list[Piece], start: int, end: int) -> list[Piece]:
    """The pieces of the words that begin there."""
    kept, is_inside = [], False
    for n, piece in enumerate(pieces):
        if piece.text.startswith("▁") or not n:
            is_inside = start <= piece.start < end
        if is_inside:
            kept.append(piece)
    return kept


def _worth(pieces: list[Piece]) -> float:
    return sum(piece.chance - HOPELESS for piece in pieces)
