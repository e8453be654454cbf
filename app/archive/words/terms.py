"""What is searched for. We split and fold the words ourselves, so that both databases agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.core.errors import Invalid
from app.core.records import fold

MOST_TOKENS = 32
SHORTEST_PREFIX = 3
LONGEST_TOKEN = 60
_THOUSANDS = re.compile(r"(?<=\d)[,.\u00a0\u202f](?=\d{3}(?!\d))")
_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»\uff02", '"') | dict.fromkeys("\u2013\u2212", "-"))
_TYPED = re.compile(r'(-?)(?:"([^"]*)"?(\*?)|([^\s"]+))')


def tokens(text: str) -> list[str]:
    """Runs of letters and digits, without case or accents. 25,000 and 25.000 are 25000."""
    return [token[:LONGEST_TOKEN] for token in re.findall(r"[^\W_]+", fold(_THOUSANDS.sub("", text)))]


def speaker_label(speaker_id: int) -> str:
    """Indexed beside the words, so that a filter costs no more than a word. Nobody can type one."""
    return f"_s{speaker_id}"


def channel_label(channel_id: int) -> str:
    return f"_c{channel_id}"


def terms_of(text: str, speaker_id: int | None, channel_id: int | None) -> str:
    labels = [
        speaker_label(speaker_id) if speaker_id else "",
        channel_label(channel_id) if channel_id else "",
    ]
    return " ".join([*tokens(text), *filter(None, labels)])


@dataclass(frozen=True)
class Phrase:
    """One token or more, in a row."""

    tokens: tuple[str, ...]
    is_prefix: bool = False
    """Its last token may go on."""

    def begins(self, run: Sequence[str]) -> bool:
        own = list(run[: len(self.tokens)])
        if own and self.is_prefix:
            own[-1] = own[-1][: len(self.tokens[-1])]
        return tuple(own) == self.tokens


@dataclass
class Query:
    wanted: list[list[Phrase]]
    """A sentence needs one phrase of each list."""
    excluded: list[Phrase]

    def marks(self, words: Sequence[str]) -> list[bool]:
        """Which of a sentence's words were asked for."""
        flat = [(token, index) for index, word in enumerate(words) for token in tokens(word)]
        run, marked = [token for token, _ in flat], [False] * len(words)
        for phrase in (phrase for choices in self.wanted for phrase in choices):
            for at in range(len(run)):
                if run[at].startswith(phrase.tokens[0]) and phrase.begins(run[at:]):
                    for _, index in flat[at : at + len(phrase.tokens)]:
                        marked[index] = True
        return marked


def parse(typed: str) -> Query:
    """`housing rent* OR "social housing" -market`. OR joins its two neighbours. Other signs are ignored."""
    query, operator = Query([], []), None
    for minus, quoted, star, bare in _TYPED.findall(typed.translate(_QUOTES)):
        if bare in ("OR", "AND", "NOT", "|") and not minus:
            operator = bare
        elif found := tuple(tokens(quoted or bare)):
            phrase = Phrase(found, bool(star) or (quoted or bare).rstrip(" ),").endswith("*"))
            if phrase.is_prefix and len(found[-1]) < SHORTEST_PREFIX:
                raise Invalid(f"Type at least {SHORTEST_PREFIX} letters before a *.", field="q")
            if minus or operator == "NOT":
                query.excluded.append(phrase)
            elif operator in ("OR", "|") and query.wanted:
                query.wanted[-1].append(phrase)
            else:
                query.wanted.append([phrase])
            operator = None
    if sum(len(each.tokens) for phrases in (*query.wanted, query.excluded) for each in phrases) > MOST_TOKENS:
        raise Invalid(f"Search for at most {MOST_TOKENS} words.", field="q")
    if typed.strip() and not (query.wanted or query.excluded):
        raise Invalid("There is no word in that to look for.", field="q")
    return query


def naming(name: str) -> str:
    """A query for where somebody is named: in full, or by the last name alone."""
    parts = [part for part in re.findall(r"[\w'\u2019-]+", name) if tokens(part)][:8]
    whole = f'"{" ".join(parts)}"'
    return f"{whole} OR {parts[-1].strip('-')}" if len(parts) > 1 and len(parts[-1]) > 3 else whole
