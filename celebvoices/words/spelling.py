"""From the network's pieces to words."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from celebvoices.base.arrays import FRAME_MS
from celebvoices.words.text import Word

LANGUAGES = "bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split()  # noqa: SIM905
_SPACE = "\N{NO-BREAK SPACE}"
_BARE_DECIMAL = re.compile(r"([a-z]{2,})\.(\d+%?\W*)")
_OPENING = set("«“„¿¡([$")


class Piece(NamedTuple):
    """A token, at the recording's frames."""

    text: str
    start: int
    end: int
    chance: float


def words_of(pieces: Sequence[Piece]) -> list[Word]:
    """Marks join their word, and add nothing to its time: the network gives them late."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if piece.text.startswith("▁") or not groups:
            groups.append([])
        groups[-1].append(piece)
    words: list[Word] = []
    opening = ""
    for group in groups:
        text = re.sub("▁|<[^>]*>", "", "".join(piece.text for piece in group))
        spoken = [piece for piece in group if piece.text[:1] != "<" and re.search(r"\w", piece.text)]
        if spoken:
            word = Word(group[0].start * FRAME_MS, spoken[-1].end * FRAME_MS, opening + text)
            words, opening = words + _parted(word), ""
        elif text[:1] in _OPENING:
            opening = text + _SPACE
        elif text and words:
            words[-1] = words[-1]._replace(text=words[-1].text + _SPACE + text)
    return _in_order(words)


def _parted(word: Word) -> list[Word]:
    """The network writes "up point one" as "up.1"."""
    if match := _BARE_DECIMAL.fullmatch(word.text):
        return [
            Word(word.start_ms, word.middle_ms, match[1]),
            Word(word.middle_ms, word.end_ms, f"0.{match[2]}"),
        ]
    return [word]


def _in_order(words: list[Word]) -> list[Word]:
    """Two words can share a step. Each gets a time of its own."""
    ordered: list[Word] = []
    for start_ms, end_ms, text in words:
        if ordered and start_ms < ordered[-1].end_ms:
            start_ms = max(start_ms, ordered[-1].start_ms + FRAME_MS)
            ordered[-1] = ordered[-1]._replace(end_ms=start_ms)
        ordered.append(Word(start_ms, max(end_ms, start_ms + FRAME_MS), text))
    return ordered


@cache
def _identifier() -> Any:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(LANGUAGES)
    return identifier


def language_of(text: str) -> str:
    return str(_identifier().classify(text)[0])
