from datetime import datetime
from typing import Annotated

from pydantic import Field

from app.archive.segments.schemas import Stretch
from app.archive.tables.reviews import Review
from app.core.records import View
from app.core.schemas import Id, Schema, Seconds

SeenReviewId = Annotated[
    int | None,
    Field(
        ge=0,
        le=2**53,
        description="The segment's `review.id` as you saw it, or 0 if it had none. "
        "If that has changed, the request is refused as `stale_review`.",
    ),
]


class ReviewIn(Schema):
    speaker_id: Id | None = Field(
        description="Who speaks. Null rejects the present speaker, from `start` to `end` if they are given."
    )
    start: Seconds | None = Field(default=None, description="A corrected start, in seconds into the show.")
    end: Seconds | None = None
    overlaps: bool = Field(
        default=False, description="The new times may reach into a turn that is confirmed as somebody else's."
    )
    seen_review_id: SeenReviewId = None


class TurnIn(Stretch):
    speaker_id: Id
    overlaps: bool = Field(
        default=False,
        description="Spoken over others, who keep their time. Otherwise automatic segments give way, "
        "and a confirmed one refuses the turn as `confirmed_overlap`.",
    )


class ThresholdIn(Schema):
    named_confidence: float | None = Field(gt=0, le=1, description="Null returns to the setting.")


class ReviewOut(View):
    id: int
    show_id: int
    start: float
    end: float
    speaker_id: int | None
    is_rejection: bool = Field(description="If false, a null `speaker_id` is a speaker who was deleted.")
    rejected_speaker_id: int | None
    added: bool
    reviewer: str
    created_at: datetime
    replaced_by_id: int | None
    prior_speaker_id: int | None
    prior_status: str
    prior_confidence: float

    @classmethod
    def of(cls, review: Review) -> ReviewOut:
        return cls.reading(review, start=review.start_ms / 1000, end=review.end_ms / 1000)
