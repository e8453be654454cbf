"""Confirming, rejecting, reassigning, trimming and adding segments, and undoing any of those."""

from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.changes import request_matching
from app.archive.reviews.conflicts import require_nobody_confirmed, require_own_time_free, require_seen
from app.archive.reviews.schemas import ReviewIn, TurnIn
from app.archive.segments import writing
from app.archive.segments.decisions import UNKNOWN, Decision
from app.archive.segments.layout import Span, remainders
from app.archive.segments.service import get_segment
from app.archive.shows.files import load_description
from app.archive.tables.archive import lock_archive
from app.archive.tables.reviews import Review
from app.archive.tables.segments import Segment, SegmentStatus
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.audit import actor_name, audit
from app.core.errors import Conflict, Invalid, NotFound
from app.core.formatting import clock
from app.core.records import fetch
from celebvoices.base.messages import Message, verbatim

SHORTEST_MS = 100


def review_segment(session: Session, segment_id: int, verdict: ReviewIn) -> Segment:
    lock_archive(session)
    segment = get_segment(session, segment_id)
    require_seen(segment, verdict.seen_review_id)
    was = (segment.start_ms, segment.end_ms)
    span = (
        was[0] if verdict.start is None else round(verdict.start * 1000),
        was[1] if verdict.end is None else round(verdict.end * 1000),
    )
    if verdict.speaker_id is None and span != was:
        if segment.speaker_id is None:
            raise Invalid("Say who speaks to change a segment's times.", field="speaker_id")
        span = max(span[0], was[0]), min(span[1], was[1])
        if remainders(was, [span]):
            return _reject_part(session, segment, span)
        span = was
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
    _record(session, segment.show, review, span, segment, verdict.overlaps)
    if earlier:
        earlier.replaced_by_id = review.id
    segment.review = review
    if verdict.speaker_id is None:
        action = "reject"
    else:
        action = "reassign" if review.rejected_speaker_id else "confirm" if span == was else "trim"
    _take_effect(session, segment.show, review, action, rematch=action != "confirm" or not segment.scores)
    return segment


def _reject_part(session: Session, segment: Segment, span: Span) -> Segment:
    """The part becomes a segment without a name, and the rest stays as it was."""
    if segment.review:
        raise Invalid(
            "This segment was reviewed as a whole. Mark the part that is this speaker's, and save that.",
            field="start",
        )
    if span[1] <= span[0]:
        raise Invalid("The times to reject must lie within the segment.", field="start")
    review = Review(rejected_speaker_id=segment.speaker_id, added=True)
    review.heard_start_ms, review.heard_end_ms = segment.start_ms, segment.end_ms
    _record(session, segment.show, review, span, segment)
    _take_effect(session, segment.show, review, "reject", rematch=False)
    return _segment_of(session, review)


def _segment_of(session: Session, review: Review) -> Segment:
    return session.scalars(select(Segment).filter_by(review_id=review.id)).one()


def add_turn(session: Session, show_id: int, turn: TurnIn) -> Segment:
    lock_archive(session)
    show = fetch(session, Show, show_id)
    review = Review(speaker_id=turn.speaker_id, added=True, overlaps=turn.overlaps)
    review.heard_start_ms, review.heard_end_ms = turn.span_ms
    _record(session, show, review, turn.span_ms, None, turn.overlaps)
    _take_effect(session, show, review, "add", rematch=False)
    return _segment_of(session, review)


def undo_review(session: Session, segment_id: int, seen_review_id: int | None = None) -> Segment | None:
    """Take back a segment's latest review. None when the segment goes with it, as an added turn does."""
    lock_archive(session)
    segment = get_segment(session, segment_id)
    require_seen(segment, seen_review_id)
    if (review := segment.review) is None:
        raise NotFound(f"Segment {segment_id} has no review to undo.")
    earlier = session.scalar(select(Review).filter_by(replaced_by_id=review.id))
    if earlier:
        if earlier.speaker_id:
            require_own_time_free(session, earlier, segment)
            require_nobody_confirmed(session, earlier, segment, undone=review)
        earlier.replaced_by_id = None
    status = cast(SegmentStatus, review.prior_status)
    prior = Decision(review.prior_speaker_id, status, review.prior_confidence, review.prior_scores)
    writing.decide(session, [(segment, prior if prior.speaker_id else UNKNOWN)])
    segment.review = earlier
    session.flush()
    session.delete(review)
    _take_effect(session, segment.show, review, "undo", rematch=True)
    return session.get(Segment, segment.id)


def _record(
    session: Session, show: Show, review: Review, span: Span, segment: Segment | None, overlaps: bool = False
) -> None:
    if show.analysis is None:
        raise Conflict(f"Show {show.id} has not been analysed yet.")
    review.start_ms, review.end_ms = span[0], min(span[1], show.analysis.duration_ms)
    if review.end_ms - review.start_ms < SHORTEST_MS:
        raise Invalid(
            f"A segment must end after it starts, within the show's {clock(show.analysis.duration_ms)}.",
            field="end",
        )
    review.show_id, review.reviewer = show.id, actor_name(session)
    review.is_rejection = review.speaker_id is None
    if review.speaker_id:
        fetch(session, Speaker, review.speaker_id)
        require_own_time_free(session, review, segment)
        if not overlaps:
            require_nobody_confirmed(session, review, segment)
    session.add(review)
    session.flush()


def _take_effect(session: Session, show: Show, review: Review, action: str, rematch: bool) -> None:
    """The review counts from now. Whether another speaker matches instead is for a worker to find."""
    assert show.analysis is not None
    session.flush()
    writing.write_show(session, show, load_description(show.analysis, statistics=False).segments)
    if rematch:
        show.needs_matching = True
        request_matching(session)
    detail = Message("review", title=show.title, times=_times(review), verdict=_verdict(session, review))
    audit(session, f"review.{action}", review.id, detail)


def _times(review: Review) -> Message:
    exact, heard = (
        Message("from_to", before=clock(start_ms), after=clock(end_ms))
        for start_ms, end_ms in (
            (review.start_ms, review.end_ms),
            (review.heard_start_ms, review.heard_end_ms),
        )
    )
    return exact if exact == heard else Message("trimmed", times=exact, heard=heard)


def _verdict(session: Session, review: Review) -> Message:
    name, rejected = (
        session.get_one(Speaker, each).name if each else None
        for each in (review.speaker_id, review.rejected_speaker_id)
    )
    if rejected:
        return (
            Message("reassigned", name=name, rejected=rejected)
            if name
            else Message("rejected", name=rejected)
        )
    return verbatim(name) if name else Message("no_name")
