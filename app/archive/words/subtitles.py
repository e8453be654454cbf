"""Words as subtitles."""

import textwrap
from collections.abc import Iterator
from math import ceil

from app.core.subtitles import Cue
from celebvoices.words.text import Word, text_of

LINE_LETTERS = 42
LINGER_MS = 600
LONGEST_CUE_MS = 7000


def cues_of(sentences: list[tuple[str | None, list[Word]]], offset_ms: int = 0) -> list[Cue]:
    """Each sentence comes with its speaker, if known. A cue stays a little, unless the next one comes."""
    parts = [(name, part) for name, words in sentences for part in _parts(words)]
    followers = [*(part[0].start_ms for _, part in parts[1:]), 2**40]
    return [
        Cue(
            max(part[0].start_ms - offset_ms, 0),
            min(part[-1].end_ms + LINGER_MS, following) - offset_ms,
            textwrap.fill(text_of(part), LINE_LETTERS, break_long_words=False, break_on_hyphens=False),
            name,
        )
        for (name, part), following in zip(parts, followers, strict=False)
    ]


def _parts(words: list[Word]) -> Iterator[list[Word]]:
    """Of even length, each fitting two lines."""
    letters = len(text_of(words))
    count = ceil(
        max(letters / (2 * LINE_LETTERS - 14), (words[-1].end_ms - words[0].start_ms) / LONGEST_CUE_MS)
    )
    part: list[Word] = []
    done, number = 0, 1
    for word in words:
        if part and done + len(word.text) / 2 > letters * number / max(count, 1):
            yield part
            part, number = [], number + 1
        part.append(word)
        done += len(word.text) + 1
    yield part
