"""Reading a show's words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.archive.segments.layout import Span
from app.archive.tables.words import Quote
from app.archive.words.sentences import LONGEST_MS
from app.core.formatting import excerpt
from app.core.records import batches
from celebvoices.words.text import NEAR_MS, Word

WHOLE_SHOW = (0, 2**40)


def quotes_in(show_id: int, span: Span = WHOLE_SHOW) -> Select[Quote]:
    """Those that overlap it, in order."""
    begun = Quote.start_ms.between(span[0] - LONGEST_MS, span[1] - 1)
    query = select(Quote).filter_by(show_id=show_id).where(begun, Quote.end_ms > span[0])
    return query.order_by(Quote.start_ms, Quote.id)


def is_in(word: Word, spans: Iterable[Sequence[int]]) -> bool:
    """A word is where its middle is."""
    middle = word.middle_ms
    return any(span[0] <= middle < span[1] for span in spans)


def words_in(session: Session, show_id: int, span: Span) -> list[tuple[Quote, list[Word]]]:
    """Each quote that has words in that time, with those words."""
    quotes = session.scalars(quotes_in(show_id, span))
    return [(quote, own) for quote in quotes if (own := [w for w in quote.words if is_in(w, [span])])]


def words_near(session: Session, show_id: int, span: Span) -> list[Word]:
    """Those in that time, with their neighbours."""
    around = span[0] - NEAR_MS, span[1] + NEAR_MS
    return [word for _, own in words_in(session, show_id, around) for word in own]


class Said(NamedTuple):
    text: str
    is_checked: bool

    def __str__(self) -> str:
        """For a message or a feed."""
        return f"“{excerpt(self.text)}”{'' if self.is_checked else ' (automatic transcript)'}"


def said_in(session: Session, segment_ids: Iterable[int]) -> dict[int, Said]:
    """By segment, for those that have words."""
    rows = defaultdict(list)
    columns = select(Quote.segment_id, Quote.text, Quote.is_checked).order_by(Quote.start_ms)
    for ids in batches(segment_ids):
        for segment_id, text, is_checked in session.execute(columns.where(Quote.segment_id.in_(ids))):
            rows[segment_id or 0].append((text, is_checked))
    return {
        segment_id: Said(" ".join(text for text, _ in own), all(is_checked for _, is_checked in own))
        for segment_id, own in rows.items()
    }
