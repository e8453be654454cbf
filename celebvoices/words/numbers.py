"""Numbers as a newspaper writes them: 4.6%, $136 million, 2016 and 25,000, but "three" and "a hundred"."""

import re
from dataclasses import dataclass

from text_to_num import alpha2digit, find_numbers

from celebvoices.words.text import Word

type Number = tuple[int, int, str]
"""Its first word, the word after its last, and its digits."""


@dataclass(frozen=True)
class Style:
    percent: str
    """A pattern for how it is spoken."""
    percent_sign: str | None
    """None where the word is kept."""
    large: str
    """A pattern for the words that stay words: 7.7 billion."""
    thousands: str = "."
    first_in_digits: int = 10


_SPACE = "\N{NO-BREAK SPACE}"
STYLES = {
    "en": Style("per ?cent", "%", "(m|b|tr)illions?", ","),
    "fr": Style("pour ?cents?", f"{_SPACE}%", "milli(on|ard)s?", _SPACE),
    "es": Style("por ?ciento", "%", "[mb]ill(ón|ones)"),
    "pt": Style("por ?cento", "%", "(m|b|tr)il[hi](ão|ões)", _SPACE),
    "de": Style("prozent", None, "[mb]illion(en)?|milliarden?", first_in_digits=13),
    "it": Style("per ?cento", "%", "milion[ei]|miliard[oi]"),
    "nl": Style("procent", None, "miljoen|miljard"),
    "da": Style("procent", None, "million(er)?|milliard(er)?"),
}
_LABELS = {"slide", "page", "article", "chapter", "section", "channel", "phase"}
_SIGNS = {"dollar": "$", "dollars": "$", "euro": "€", "euros": "€"}


class _Spoken:
    """A word, as the library's `Token`."""

    def __init__(self, text: str) -> None:
        match = re.fullmatch(r"(\W*)(.*?)(\W*)", text, re.DOTALL)
        assert match
        self.before, self.bare, self.after = match[1], match[2].lower(), match[3]
        self.stays = False

    def text(self) -> str:
        return self.bare

    def nt_separated(self, previous: _Spoken) -> bool:
        return bool(self.before or previous.after)

    def not_a_number_part(self) -> bool:
        return self.stays


class _Sentence:
    def __init__(self, words: list[Word], language: str) -> None:
        self.words, self.language, self.style = list(words), language, STYLES[language]
        self.spoken = [_Spoken(word.text) for word in words]
        for at, each in enumerate(self.spoken):
            for part in self.spoken[at + 1 : at + 1 + self.follows(at + 1, self.style.percent)]:
                part.stays = True
            if re.fullmatch(self.style.large, each.bare):
                rest = " ".join(other.bare for other in self.spoken[at + 1 : at + 2] if not each.after)
                each.stays = not alpha2digit(rest, language, 0)[:1].isdigit()

    def follows(self, at: int, pattern: str) -> int:
        """How many words from `at` on match, with no mark between them and the word before."""
        for count in (2, 1):
            run = self.spoken[at - 1 : at + count]
            unbroken = len(run) > count and not any(each.after for each in run[:-1])
            if unbroken and re.fullmatch(pattern, " ".join(each.bare for each in run[1:])):
                return count
        return 0

    def numbers(self) -> list[Number]:
        found = [(each.start, each.end, each.text) for each in find_numbers(self.spoken, self.language, 0)]
        return self._with_idioms(found) if self.language == "en" else found

    def _with_idioms(self, found: list[Number]) -> list[Number]:
        """Years in two halves, "point four percent", and "a hundred and ten"."""
        joined: list[Number] = []
        for start, end, digits in found:
            before = self.spoken[start - 1] if start and not self.spoken[start - 1].after else _Spoken("")
            is_year = before.bare in ("nineteen", "twenty") and re.fullmatch(r"\d\d", digits)
            if is_year and joined and joined[-1][:2] == (start - 1, start):
                start, digits = start - 1, joined.pop()[2] + digits
            elif before.bare == "point" and len(digits) == 1 and self.follows(end, "per ?cent(age)?"):
                start, digits = start - 1, f"0.{digits}"
            elif (
                before.bare == "a" and self.spoken[start].bare in ("hundred", "thousand") and end > start + 1
            ):
                start -= 1
            joined.append((start, end, digits))
        return joined

    def rewrite(self, start: int, end: int, digits: str) -> None:
        """Work from the last number back, since this shortens the list."""
        style, is_english = self.style, self.language == "en"
        percent, large = self.follows(end, style.percent), self.follows(end, style.large)
        currency = self.follows(end + large, "|".join(_SIGNS)) if is_english else 0
        whole = re.fullmatch(r"(\d+)([^\d.,]*|\.)", digits)
        is_small = whole and int(whole[1]) < style.first_in_digits
        is_round = end == start + 1 and re.fullmatch("10{2,}", digits)
        if is_english and start and self.words[start - 1].text == "Q" and digits in ("1", "2", "3", "4"):
            start, digits, is_small = start - 1, f"Q{digits}", False
        is_label = is_english and start and self.spoken[start - 1].bare in _LABELS and digits.isdigit()
        if (is_small or is_round) and not (
            percent or currency or is_label or (large and is_small and digits != "1")
        ):
            return
        if digits.isdigit() and len(digits) > 4 and digits[0] != "0":
            digits = f"{int(digits):,}".replace(",", style.thousands)
        if percent and style.percent_sign:
            end, digits = end + percent, digits + style.percent_sign
        elif currency:
            scale = [each.bare for each in self.spoken[end : end + large]]
            end += large + 1
            digits = _SPACE.join([_SIGNS[self.spoken[end - 1].bare] + digits, *scale])
        text = self.spoken[start].before + digits + self.spoken[end - 1].after
        self.words[start:end] = [Word(self.words[start].start_ms, self.words[end - 1].end_ms, text)]


def in_digits(words: list[Word], language: str) -> list[Word]:
    """A number becomes one word, which lasts as long as all that it replaces."""
    if language not in STYLES:
        return words
    sentence = _Sentence(words, language)
    for number in reversed(sentence.numbers()):
        sentence.rewrite(*number)
    return sentence.words
