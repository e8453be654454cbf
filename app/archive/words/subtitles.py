"""Words as subtitles."""

from itertools import accumulate
from math import ceil

from app.core.subtitles import Cue
from celebvoices.words.text import Word, text_of

LINE_LETTERS, CUE_LETTERS, COMMA_LETTERS = 42, 76, 8
LINGER_MS = 600
LONGEST_CUE_MS = 7000


def cues_of(sentences: list[tuple[str | None, list[Word]]], offset_ms: int = 0) -> list[Cue]:
    """Each sentence comes with its speaker, if known. A cue stays a little, unless the next one comes."""
    parts = [(name, part) for name, words in sentences for part in _parts(words)]
    followers = [*(part[0].start_ms for _, part in parts[1:]), 2**40]
    return [
        Cue(
            max(part[0].start_ms - offset_ms, 0),
            min(part[-1].end_ms + LINGER_MS, following - 1) - offset_ms,
            _lines(part),
            name,
        )
        for (name, part), following in zip(parts, followers, strict=False)
    ]


def _cut(words: list[Word], share: float) -> int:
    """The break nearest that share of the letters. One after a comma may be a little further off."""
    ends = list(accumulate(len(word.text) + 1 for word in words))

    def cost(at: int) -> float:
        return abs(ends[at - 1] - share * ends[-1]) - COMMA_LETTERS * words[at - 1].text.endswith((",", ":"))

    return min(range(1, len(words)), key=cost)


def _parts(words: list[Word]) -> list[list[Word]]:
    """Of about even length, each fitting two lines."""
    count = ceil(
        max(len(text_of(words)) / CUE_LETTERS, (words[-1].end_ms - words[0].start_ms) / LONGEST_CUE_MS)
    )
    if count < 2 or len(words) < 2:
        return [words]
    at = _cut(words, 1 / count)
    return _parts(words[:at]) + _parts(words[at:])


def _lines(words: list[Word]) -> str:
    if len(text_of(words)) <= LINE_LETTERS or len(words) < 2:
        return text_of(words)
    at = _cut(words, 0.5)
    return f"{text_of(words[:at])}\n{text_of(words[at:])}"
