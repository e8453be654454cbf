"""Confirming, rejecting, reassigning, trimming and adding segments, and undoing any of those."""

from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.audit import actor_name, audit
from app.errors import Conflict, Invalid, NotFound
from app.formatting import clock
from app.matching.state import lock_archive, request_matching
from app.records import fetch
from app.reviews.models import Review
from app.reviews.schemas import ReviewIn, TurnIn
from app.segments import writing
from app.segments.layout import Span
from app.segments.models import Segment, SegmentStatus
from app.segments.service import get_segment
from app.segments.writing import Decision
from app.shows.files import load_description
from app.shows.models import Show
from app.speakers.models import Speaker

SHORTEST_MS = 100


def review_segment(session: Session, segment_id: int, verdict: ReviewIn) -> Segment:
    lock_archive(session)
    segment = get_segment(session, segment_id)
    was = (segment.start_ms, segment.end_ms)
    span = (
        was[0] if verdict.start is None else round(verdict.start * 1000),
        was[1] if verdict.end is None else round(verdict.end * 1000),
    )
    if verdict.speaker_id is None and span != was:
        raise Invalid("Say who speaks to change a segment's times.", field="speaker_id")
    if (
        span == was
        and verdict.speaker_id == segment.speaker_id
        and segment.status in ("confirmed", "unknown")
    ):
        return segment
    earlier = segment.review
    review = Review(
        speaker_id=verdict.speaker_id,
        rejected_speaker_id=None if segment.speaker_id == verdict.speaker_id else segment.speaker_id,
        heard_start_ms=earlier.heard_start_ms if earlier else was[0],
        heard_end_ms=earlier.heard_end_ms if earlier else was[1],
        added=segment.position is None,
        overlaps=bool(earlier and earlier.overlaps),
    )
    review.prior_speaker_id, review.prior_status, review.prior_confidence, review.prior_scores = Decision.of(
        segment
    )
    _record(session, segment.show, review, span, segment)
    if earlier:
        earlier.replaced_by_id = review.id
    segment.review = review
    if verdict.speaker_id is None:
        action = "reject"
    else:
        action = "reassign" if review.rejected_speaker_id else "confirm" if span == was else "trim"
    _take_effect(session, segment.show, review, action, rematch=action != "confirm" or not segment.scores)
    return segment


def add_turn(session: Session, show_id: int, turn: TurnIn) -> Segment:
    lock_archive(session)
    show = fetch(session, Show, show_id)
    review = Review(speaker_id=turn.speaker_id, added=True, overlaps=turn.overlaps)
    review.heard_start_ms, review.heard_end_ms = turn.span_ms
    _record(session, show, review, turn.span_ms, None)
    _take_effect(session, show, review, "add", rematch=False)
    return session.scalars(select(Segment).filter_by(review_id=review.id)).one()


def undo_review(session: Session, segment_id: int) -> Segment | None:
    """Take back a segment's latest review. None when the segment goes with it, as an added turn does."""
    lock_archive(session)
    segment = get_segment(session, segment_id)
    if (review := segment.review) is None:
        raise NotFound(f"Segment {segment_id} has no review to undo.")
    earlier = session.scalar(select(Review).filter_by(replaced_by_id=review.id))
    if earlier:
        _check_free(session, segment.show, earlier, segment)
        earlier.replaced_by_id = None
    status = cast(SegmentStatus, review.prior_status)
    prior = Decision(review.prior_speaker_id, status, review.prior_confidence, review.prior_scores)
    writing.decide(session, [(segment, prior if prior.speaker_id else writing.UNKNOWN)])
    segment.review = earlier
    session.flush()
    session.delete(review)
    _take_effect(session, segment.show, review, "undo", rematch=True)
    return session.get(Segment, segment.id)


def _record(session: Session, show: Show, review: Review, span: Span, segment: Segment | None) -> None:
    if show.analysis is None:
        raise Conflict(f"Show {show.id} has not been analysed yet.")
    review.start_ms, review.end_ms = span[0], min(span[1], show.analysis.duration_ms)
    if review.end_ms - review.start_ms < SHORTEST_MS:
        raise Invalid(
            f"A segment must end after it starts, within the show's {clock(show.analysis.duration_ms)}.",
            field="end",
        )
    if review.speaker_id:
        fetch(session, Speaker, review.speaker_id)
        _check_free(session, show, review, segment)
    review.show_id, review.reviewer = show.id, actor_name(session)
    session.add(review)
    session.flush()


def _claims_more(review: Review) -> bool:
    return review.added or review.start_ms < review.heard_start_ms or review.end_ms > review.heard_end_ms


def _check_free(session: Session, show: Show, review: Review, segment: Segment | None) -> None:
    """Adding or lengthening a turn may not make a speaker's time count twice."""
    theirs = select(Segment).filter_by(show_id=show.id, speaker_id=review.speaker_id or 0)
    for other in session.scalars(
        theirs.where(Segment.start_ms < review.end_ms, Segment.end_ms > review.start_ms)
    ):
        # Automatic segments give way, but one review never cuts another.
        clash = _claims_more(review) or _claims_more(other.review) if other.review else review.overlaps
        if clash and other is not segment:
            raise Conflict(
                f"This speaker already has the time from {clock(other.start_ms)} to {clock(other.end_ms)}. "
                f"Trim that segment, {other.id}, instead."
            )


def _take_effect(session: Session, show: Show, review: Review, action: str, rematch: bool) -> None:
    """The review counts from now. Whether another speaker matches instead is for a worker to find."""
    assert show.analysis is not None
    session.flush()
    writing.write_show(session, show, load_description(show.analysis, statistics=False).segments)
    if rematch:
        show.needs_matching = True
        request_matching(session)
    detail = f"{show.title}, {clock(review.start_ms)} to {clock(review.end_ms)}"
    audit(session, f"review.{action}", review.id, detail)
