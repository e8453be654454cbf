"""Where one quote ends and the next begins."""

import re
from collections.abc import Hashable, Iterator, Sequence

from celebvoices.words.text import Word

PAUSE_MS = 3000
LONG_WORDS, MOST_WORDS = 45, 80
LONGEST_MS = 120_000
_STOP = re.compile(r"[.!?…;]\W*$")
# Initials, U.S., German ordinals, and titles that come before a name.
_ABBREVIATION = re.compile(r"\W*((\w\.)+|\d\d?\.|(Mr|Mrs|Ms|Dr|Dra|Prof|Sr|Sra|St|Mme|Nr|Eng)\.)")


def _ends_sentence(word: Word, following: Word) -> bool:
    goes_on = re.sub(r"\W", "", following.text)[:1].islower()
    is_abbreviation = _ABBREVIATION.fullmatch(word.text) and following.start_ms - word.end_ms < 300
    return bool(_STOP.search(word.text)) and not goes_on and not is_abbreviation


def sentences[Kind: Hashable](
    words: Sequence[Word], kinds: Sequence[Kind]
) -> Iterator[tuple[list[Word], Kind]]:
    """All of a sentence's words are of one kind. One that runs on is cut, at a comma if there is one."""
    sentence: list[Word] = []
    for at, word in enumerate(words):
        sentence.append(word)
        if (
            at + 1 == len(words)
            or kinds[at + 1] != kinds[at]
            or _ends_sentence(word, words[at + 1])
            or words[at + 1].start_ms - word.end_ms >= PAUSE_MS
            or words[at + 1].end_ms - sentence[0].start_ms > LONGEST_MS
            or len(sentence) >= (LONG_WORDS if word.text.endswith(",") else MOST_WORDS)
        ):
            yield sentence, kinds[at]
            sentence = []
