"""Every write to the quotes table. Callers hold `lock_archive`.

A word keeps its time. Which quote, segment and speaker it belongs to is worked out again from there.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from app.archive.events import QuotesChanged
from app.archive.segments.layout import Span, joined, overlap_ms
from app.archive.tables.segments import COUNTED, Segment
from app.archive.tables.shows import Show
from app.archive.tables.words import Correction, Quote, Transcript, packed_times
from app.archive.words.keys import TENTH, key_of
from app.archive.words.reading import WHOLE_SHOW, is_in, quotes_in
from app.archive.words.sentences import PAUSE_MS, sentences
from app.archive.words.terms import terms_of
from app.core.events import announce
from app.core.records import batches
from celebvoices.words.text import NEAR_MS, Word, owners, text_of

type Edit = Callable[[list[Word]], Iterable[Word]]
FEW_PLACES = 20
"""With changes in more, it is quicker to lay out the whole show."""
_COLUMNS = [column.name for column in Quote.__table__.columns]


def settled_spans(session: Session, show: Show) -> tuple[list[Span], list[Span]]:
    """Where people have checked the words, and where they have erased them."""
    spans = select(Correction.start_ms, Correction.end_ms)
    airings = select(Show.id).filter_by(sha256=show.sha256)
    checked = spans.filter_by(show_id=show.id, is_erasure=False)
    erased = spans.filter_by(is_erasure=True).where(Correction.show_id.in_(airings))
    return [(a, b) for a, b in session.execute(checked)], [(a, b) for a, b in session.execute(erased)]


def replace_automatic(session: Session, show: Show, spans: Sequence[Span], words: Iterable[Word]) -> None:
    """Put the network's words in these spans, except where a person has settled them."""
    if spans:
        checked, _ = settled_spans(session, show)

        def is_open(word: Word) -> bool:
            return is_in(word, spans) and not is_in(word, checked)

        whole = min(start for start, _ in spans), max(end for _, end in spans)
        rewrite(
            session, show, whole, lambda old: [*(w for w in old if not is_open(w)), *filter(is_open, words)]
        )


def layout_of(session: Session, show: Show) -> list[list[int]]:
    return [[show.recency, show.channel_id or 0], *map(list, _segments(session, show.id, WHOLE_SHOW))]


def follow_segments(session: Session, show: Show, transcript: Transcript) -> bool:
    """Give words to the segments that now hold them. Gives whether any segment had changed."""
    present, former, transcript.is_stale = layout_of(session, show), transcript.layout, False
    if present == former:
        return False
    transcript.layout = present
    changed = joined((row[:2] for row in set(map(tuple, present[1:])) ^ set(map(tuple, former[1:]))), 30_000)
    for start_ms, end_ms in (
        changed if present[:1] == former[:1] and len(changed) <= FEW_PLACES else [WHOLE_SHOW]
    ):
        rewrite(session, show, (start_ms, end_ms))
    return True


def _segments(session: Session, show_id: int, span: Span) -> list[tuple[int, int, int, int]]:
    """Each one's start, end, id, and speaker if they count, or else 0."""
    query = select(Segment.start_ms, Segment.end_ms, Segment.id, Segment.speaker_id, Segment.status)
    rows = session.execute(
        query.filter_by(show_id=show_id).where(Segment.start_ms < span[1], Segment.end_ms > span[0])
    )
    return sorted((a, b, n, (speaker or 0) * (status in COUNTED)) for a, b, n, speaker, status in rows)


def rewrite(session: Session, show: Show, span: Span, edit: Edit = list) -> None:
    """Make the quotes around that time again, from their words after `edit`."""
    session.flush()
    reach = span[0] - PAUSE_MS, span[1] + PAUSE_MS
    old = session.scalars(quotes_in(show.id, reach).execution_options(populate_existing=True)).all()
    checked, erased = settled_spans(session, show)
    words = sorted(edit([word for quote in old for word in quote.words]), key=lambda word: word.start_ms)
    words = _without_erased(words, erased, _segments(session, show.id, WHOLE_SHOW)) if erased else words
    before = {quote.id: {name: getattr(quote, name) for name in _COLUMNS} for quote in old}
    rows = _rows(session, show, words, checked, set(before)) if words else []
    kept = {row["id"] for row in rows if before.get(row["id"]) == row}
    if len(kept) == len(rows) == len(old):
        return
    for ids in batches(quote.id for quote in old if quote.id not in kept):
        session.execute(delete(Quote).where(Quote.id.in_(ids)))
    if new := [row for row in rows if row["id"] not in kept]:
        session.execute(insert(Quote).execution_options(render_nulls=True), new)
    session.execute(update(Transcript).filter_by(show_id=show.id).values(version=Transcript.version + 1))
    announce(session, QuotesChanged(show.id))


def _without_erased(words: list[Word], erased: list[Span], segments: Sequence[Sequence[int]]) -> list[Word]:
    """A word just outside an erased turn was its speaker's too, unless it is nearer another turn."""
    spans = [*erased, *((each[0], each[1]) for each in segments)]
    nearest = zip(words, owners(words, spans), strict=True)
    return [word for word, at in nearest if not is_in(word, erased) and (at is None or at >= len(erased))]


def _rows(
    session: Session, show: Show, words: list[Word], checked: list[Span], freed: set[int]
) -> list[dict[str, Any]]:
    around = words[0].start_ms - NEAR_MS, words[-1].end_ms + NEAR_MS
    segments = _segments(session, show.id, around)
    checked = [span for span in checked if overlap_ms(span, around)]
    kinds = zip(
        owners(words, [each[:2] for each in segments]), (is_in(word, checked) for word in words), strict=True
    )
    taken = set(session.scalars(quotes_in(show.id, around).with_only_columns(Quote.id))) - freed
    rows = []
    for sentence, (owner, is_checked) in sentences(words, list(kinds)):
        segment_id, speaker_id = (None, 0) if owner is None else segments[owner][2:]
        key, text = key_of(show, sentence[0].start_ms), text_of(sentence)
        while key in taken:
            key += TENTH
        taken.add(key)
        rows.append(
            {
                "id": key,
                "show_id": show.id,
                "start_ms": sentence[0].start_ms,
                "end_ms": sentence[-1].end_ms,
                "segment_id": segment_id,
                "speaker_id": speaker_id or None,
                "is_checked": is_checked,
                "text": text,
                "times": packed_times(sentence),
                "terms": terms_of(text, speaker_id, show.channel_id),
            }
        )
    return rows
