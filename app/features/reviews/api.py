from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from app.archive.reviews import service
from app.archive.reviews.schemas import ReviewIn, ReviewOut, SeenReviewId, ThresholdIn, TurnIn
from app.archive.segments.schemas import SegmentOut
from app.archive.tables.reviews import Review
from app.core.paging import Page, paginate
from app.core.schemas import Id
from app.features.reviews import precision
from app.features.reviews.precision import Precision
from app.web.access import admin_only
from app.web.dependencies import PagingDep, SessionDep

router = APIRouter(tags=["Reviews"])


@router.put("/segments/{segment_id}/review")
def review_segment(segment_id: Id, verdict: ReviewIn, session: SessionDep) -> SegmentOut:
    """Confirm, reassign, trim or reject a segment. It takes effect at once, and outlasts every rerun.

    A rejection means "not this speaker": another may still match. Rejecting only a part gives that part.
    """
    return SegmentOut.of(service.review_segment(session, segment_id, verdict))


@router.delete("/segments/{segment_id}/review")
def undo_review(
    segment_id: Id, session: SessionDep, seen_review_id: SeenReviewId = None
) -> SegmentOut | None:
    """Take back the latest review. Gives the segment as it now is, or null if it went with the review."""
    segment = service.undo_review(session, segment_id, seen_review_id)
    return SegmentOut.of(segment) if segment else None


@router.post("/shows/{show_id}/segments", status_code=201)
def add_turn(show_id: Id, turn: TurnIn, session: SessionDep) -> SegmentOut:
    """Add a turn that the analysis missed, as a confirmed segment."""
    return SegmentOut.of(service.add_turn(session, show_id, turn))


@router.get("/reviews")
def list_reviews(session: SessionDep, paging: PagingDep, show_id: Id | None = None) -> Page[ReviewOut]:
    """Who decided what and when, the latest first."""
    query = select(Review).filter_by(show_id=show_id) if show_id else select(Review)
    return paginate(session, query, paging, Review.id, descending=True).map(ReviewOut.of)


@router.get("/reviews/precision")
def measure_precision(
    session: SessionDep, target: Annotated[float, Query(ge=0.5, le=1)] = precision.TARGET_PRECISION
) -> Precision:
    """How often reviewed proposals were right, and as `offer.lowest` the threshold that meets `target`."""
    return precision.measure_precision(session, target)


@router.put("/reviews/threshold", status_code=202)
@admin_only
def apply_threshold(threshold: ThresholdIn, session: SessionDep) -> Precision:
    """Name segments from this confidence. The archive is decided again in the background."""
    precision.apply_threshold(session, threshold.named_confidence)
    return precision.measure_precision(session)
