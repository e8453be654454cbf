"""Who speaks in each draft of a show, with no speaker heard twice at once."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from app.archive.segments.layout import Draft, Span, remainders
from app.archive.tables.segments import Segment, SegmentStatus

_PRECEDENCE: tuple[SegmentStatus, ...] = ("confirmed", "named", "suggested", "unknown")


class Decision(NamedTuple):
    speaker_id: int | None = None
    status: SegmentStatus = "unknown"
    confidence: float = 0.0
    scores: dict[str, float] = {}  # noqa: RUF012

    @classmethod
    def of(cls, segment: Segment) -> Decision:
        return cls(segment.speaker_id, segment.status, segment.confidence, segment.scores)

    def apply(self, segment: Segment) -> None:
        segment.speaker_id, segment.status, segment.confidence, segment.scores = self


UNKNOWN = Decision()
type Decided = tuple[Draft, Decision]


def with_reviews(draft: Draft, decision: Decision) -> Decision:
    """A person's word goes before what matching decided."""
    if draft.review and draft.review.speaker_id:
        scores = decision.scores if decision.speaker_id == draft.review.speaker_id else {}
        return Decision(draft.review.speaker_id, "confirmed", 1.0, scores)
    if draft.position is None or decision.speaker_id in draft.rejected or decision.status == "confirmed":
        return UNKNOWN
    return decision


def _precedence(decided: Decided) -> tuple[int, int, int]:
    draft, decision = decided
    return _PRECEDENCE.index(decision.status), draft.start_ms, -draft.end_ms


def once_each(decided: Iterable[Decided]) -> list[Decided]:
    """Where two drafts of one speaker overlap, the less certain gives way, or else the later.

        named      |-------------|           |--------|
        confirmed           [=========]  ->           [=========]

    A draft with nothing left stays whole, without the name.
    """
    taken: dict[int, list[Span]] = defaultdict(list)
    settled = []
    for draft, decision in sorted(decided, key=_precedence):
        if decision.speaker_id is None:
            settled.append((draft, decision))
            continue
        theirs = taken[decision.speaker_id]
        first = bisect_right(theirs, draft.start_ms, key=itemgetter(1))
        left = remainders(draft[:2], theirs[first : bisect_left(theirs, draft.end_ms, key=itemgetter(0))])
        if not left:
            settled.append((draft._replace(rejected=(*draft.rejected, decision.speaker_id)), UNKNOWN))
        for n, (start_ms, end_ms) in enumerate(left):
            insort(theirs, (start_ms, end_ms))
            review = None if n else draft.review  # A review has one segment.
            settled.append((draft._replace(start_ms=start_ms, end_ms=end_ms, review=review), decision))
    return sorted(settled, key=lambda each: each[0][:2])
