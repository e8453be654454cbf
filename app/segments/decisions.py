"""Who speaks in each piece of a show, with no speaker heard twice at once."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from app.segments.layout import Piece, Span, remainders
from app.segments.models import Segment, SegmentStatus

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
type Decided = tuple[Piece, Decision]


def with_reviews(piece: Piece, decision: Decision) -> Decision:
    """A person's word goes before what matching decided."""
    if piece.review and piece.review.speaker_id:
        scores = decision.scores if decision.speaker_id == piece.review.speaker_id else {}
        return Decision(piece.review.speaker_id, "confirmed", 1.0, scores)
    if piece.position is None or decision.speaker_id in piece.rejected or decision.status == "confirmed":
        return UNKNOWN
    return decision


def _precedence(decided: Decided) -> tuple[int, int, int]:
    piece, decision = decided
    return _PRECEDENCE.index(decision.status), piece.start_ms, -piece.end_ms


def once_each(decided: Iterable[Decided]) -> list[Decided]:
    """Where two pieces of one speaker overlap, the less certain gives way, or else the later.

        named      |-------------|           |--------|
        confirmed           [=========]  ->           [=========]

    A piece with nothing left stays whole, without the name.
    """
    taken: dict[int, list[Span]] = defaultdict(list)
    settled = []
    for piece, decision in sorted(decided, key=_precedence):
        if decision.speaker_id is None:
            settled.append((piece, decision))
            continue
        theirs = taken[decision.speaker_id]
        first = bisect_right(theirs, piece.start_ms, key=itemgetter(1))
        left = remainders(piece[:2], theirs[first : bisect_left(theirs, piece.end_ms, key=itemgetter(0))])
        if not left:
            settled.append((piece._replace(rejected=(*piece.rejected, decision.speaker_id)), UNKNOWN))
        for n, (start_ms, end_ms) in enumerate(left):
            insort(theirs, (start_ms, end_ms))
            review = None if n else piece.review  # A review has one segment.
            settled.append((piece._replace(start_ms=start_ms, end_ms=end_ms, review=review), decision))
    return sorted(settled, key=lambda each: each[0][:2])
