"""Why a review may not be made or undone: it would overrule a colleague unseen, or count time twice."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.segments.layout import Span, overlap_ms, without
from app.archive.tables.reviews import Review
from app.archive.tables.segments import Segment
from app.core.errors import Conflict
from app.core.formatting import clock


class StaleReview(Conflict):
    code = "stale_review"


class ConfirmedOverlap(Conflict):
    code = "confirmed_overlap"


def _times(segment: Segment) -> str:
    return f"from {clock(segment.start_ms)} to {clock(segment.end_ms)}"


def _last_word(segment: Segment) -> str:
    if (review := segment.review) is None:
        return "Somebody has taken back this segment's review"
    if review.is_rejection:
        name = review.rejected_speaker.name if review.rejected_speaker else "a name"
        return f"{review.reviewer} has rejected {name} {_times(segment)}"
    name = review.speaker.name if review.speaker else "a speaker who is now deleted"
    return f"{review.reviewer} has confirmed {name} {_times(segment)}"


def require_seen(segment: Segment, seen_review_id: int | None) -> None:
    """0 stands for no review, and None for not minding."""
    if seen_review_id not in (None, segment.review_id or 0):
        raise StaleReview(f"{_last_word(segment)} in the meantime, so nothing was changed.")


def _others(session: Session, review: Review, segment: Segment | None) -> Sequence[Segment]:
    """The segments with a speaker that share time with the review."""
    query = select(Segment).where(
        Segment.show_id == review.show_id,
        Segment.start_ms < review.end_ms,
        Segment.end_ms > review.start_ms,
        Segment.speaker_id.is_not(None),
    )
    return [other for other in session.scalars(query.order_by(Segment.start_ms)) if other is not segment]


def require_own_time_free(session: Session, review: Review, segment: Segment | None) -> None:
    """A speaker's automatic segments give way to their review, but one review never cuts another."""
    for other in _others(session, review, segment):
        if other.speaker_id == review.speaker_id and (other.status == "confirmed" or review.overlaps):
            raise Conflict(
                f"This speaker already has the time {_times(other)}. "
                "Trim one of the two segments so that they do not overlap."
            )


def require_nobody_confirmed(
    session: Session, review: Review, segment: Segment | None, undone: Review | None = None
) -> None:
    """In the time that a review adds to its segment. When undoing, only later reviews stand in the way."""
    had: list[Span] = [(segment.start_ms, segment.end_ms)] if segment else []
    gained = without((review.start_ms, review.end_ms), had)
    for other in _others(session, review, segment):
        if other.status != "confirmed" or other.review is None:
            continue
        if undone and (other.review.id < undone.id or other.review.overlaps):
            continue
        if any(overlap_ms(span, (other.start_ms, other.end_ms)) for span in gained):
            advice = "Undo that first." if undone else "Unless both speak at once, trim that turn first."
            raise ConfirmedOverlap(f"{_last_word(other)}, and the time would count for both. {advice}")
