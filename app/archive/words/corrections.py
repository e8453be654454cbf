"""People's corrections to the words, and erasing a deleted speaker's."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from sqlalchemy import exists, insert, literal, null, select, true, update
from sqlalchemy.orm import Session

from app.archive.segments.layout import Span, overlap_ms
from app.archive.tables.archive import lock_archive
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.words import TICK_MS, Correction, Transcript
from app.archive.words.reading import is_in, words_near
from app.archive.words.sentences import LONGEST_MS
from app.archive.words.terms import tokens
from app.archive.words.writing import rewrite, settled_spans
from app.core.audit import actor_name, audit
from app.core.columns import UtcDateTime
from app.core.database import now
from app.core.errors import Conflict, Invalid
from app.core.formatting import clock
from app.core.records import fetch
from celebvoices.base.messages import Message
from celebvoices.words.text import Word, text_of

EDGE_MS = 200
"""Another run may place a word a little earlier or later, and must not say it twice."""


class StaleWords(Conflict):
    code = "stale_words"


def correct(session: Session, show_id: int, span: Span, text: str, seen_text: str | None) -> Correction:
    """Replace the words in that time. The same text marks them as checked, and none removes them."""
    lock_archive(session)
    show = fetch(session, Show, show_id)
    if session.get(Transcript, show.id) is None:
        raise Conflict("This show has no transcript to correct. Transcribe it first.")
    if not span[0] < span[1] <= span[0] + LONGEST_MS or span[0] >= (show.duration_ms or 0):
        raise Invalid(f"Correct a stretch of this show that lasts up to {clock(LONGEST_MS)}.", field="end")
    if any(overlap_ms(span, each) for each in settled_spans(session, show)[1]):
        raise Conflict("The words there were erased with a deleted speaker.")
    near = words_near(session, show.id, span)
    old = [word for word in near if is_in(word, [span])]
    if seen_text is not None and seen_text.split() != text_of(old).split():
        raise StaleWords(f"These words have changed since you read them. They are now: “{text_of(old)}”")
    start, end = (old[0].start_ms, old[-1].end_ms) if old else (ms // TICK_MS * TICK_MS for ms in span)
    new = retimed(old, [each for each in text.split(" ") if each], (start, end))
    start = max([start - EDGE_MS, 0, *(min(word.end_ms, start) for word in near if word.middle_ms < span[0])])
    end = min([end + EDGE_MS, *(max(word.start_ms, end) for word in near if word.middle_ms >= span[1])])
    correction = Correction(
        show_id=show.id, start_ms=start, end_ms=end, replaced=old, author=actor_name(session)
    )
    session.add(correction)
    rewrite(session, show, (start, end), lambda words: [*(word for word in words if word not in old), *new])
    audit(session, "words.correct", show.id, Message("words_at", title=show.title, at=clock(start)))
    return correction


def retimed(old: list[Word], texts: list[str], span: Span) -> list[Word]:
    """Words that stay keep their times. New ones share the time of those they replace, or of a neighbour."""
    if 2 * len(texts) * TICK_MS > span[1] - span[0]:
        raise Invalid("That is more than can be said in this time.", field="text")
    before, after = ([tuple(tokens(text)) for text in each] for each in ([word.text for word in old], texts))
    alike = SequenceMatcher(None, before, after, autojunk=False)
    runs: list[tuple[Span, list[str]]] = []
    waiting: list[str] = []
    for change, first, last, start, end in alike.get_opcodes():
        if change == "equal":
            runs += [(word[:2], [text]) for word, text in zip(old[first:last], texts[start:end], strict=True)]
        elif change == "replace":
            runs.append(((old[first].start_ms, old[last - 1].end_ms), texts[start:end]))
        elif runs:
            runs[-1][1].extend(texts[start:end])
        else:
            waiting = texts[start:end]
    if runs:
        runs[0][1][:0] = waiting
    if not runs or any(len(own) * TICK_MS > end - start for (start, end), own in runs):
        runs = [(span, texts)]
    return [word for run in runs for word in _spread(*run)]


def _spread(span: Span, texts: list[str]) -> Iterator[Word]:
    ticks = (span[1] - span[0]) // TICK_MS
    for at, text in enumerate(texts):
        start, end = (span[0] + ticks * n // len(texts) * TICK_MS for n in (at, at + 1))
        yield Word(start, end, text)


def undo(session: Session, correction_id: int) -> None:
    lock_archive(session)
    correction = fetch(session, Correction, correction_id)
    show, span = fetch(session, Show, correction.show_id), (correction.start_ms, correction.end_ms)
    if correction.replaced is None:
        raise Conflict("The words there were erased with a deleted speaker.")
    later = (
        select(Correction.start_ms, Correction.end_ms)
        .filter_by(show_id=show.id)
        .where(Correction.id > correction.id)
    )
    if any(overlap_ms(span, (start, end)) > EDGE_MS for start, end in session.execute(later)):
        raise StaleWords("These words have been corrected again since. Undo that first.")
    former = [Word(*each) for each in correction.replaced]
    session.delete(correction)
    rewrite(
        session, show, span, lambda words: [*(word for word in words if not is_in(word, [span])), *former]
    )
    audit(session, "words.undo", show.id, Message("words_at", title=show.title, at=clock(span[0])))


def mark_erased(session: Session, speaker_id: int) -> None:
    """Settle a speaker's segments as having no words. Those that are there go with the next layout."""
    theirs = Segment.speaker_id == speaker_id
    marks = select(
        *(Segment.show_id, Segment.start_ms, Segment.end_ms),
        *(true(), literal(actor_name(session)), literal(now(), UtcDateTime)),
    )
    columns = ["show_id", "start_ms", "end_ms", "is_erasure", "author", "created_at"]
    session.execute(insert(Correction).from_select(columns, marks.where(theirs)))
    recordings = select(Show.sha256).where(Show.id.in_(select(Segment.show_id).where(theirs)))
    airings = select(Show.id).where(Show.sha256.in_(recordings))
    session.execute(
        update(Transcript).where(Transcript.show_id.in_(airings)).values(is_stale=True, layout=[])
    )
    overlapped = exists().where(
        theirs,
        Segment.show_id == Correction.show_id,
        Segment.start_ms < Correction.end_ms,
        Segment.end_ms > Correction.start_ms,
    )
    session.execute(update(Correction).where(~Correction.is_erasure, overlapped).values(replaced=null()))
