from datetime import datetime

from pydantic import Field

from app.records import View
from app.reviews.models import Review
from app.schemas import Id, Schema, Seconds
from app.segments.schemas import Stretch


class ReviewIn(Schema):
    speaker_id: Id | None = Field(
        description="Who speaks. Null rejects the speaker that the segment has now."
    )
    start: Seconds | None = Field(default=None, description="A corrected start, in seconds into the show.")
    end: Seconds | None = None


class TurnIn(Stretch):
    speaker_id: Id
    overlaps: bool = Field(
        default=False, description="Spoken over others, who keep their time. Otherwise they give way."
    )


class ThresholdIn(Schema):
    named_confidence: float | None = Field(gt=0, le=1, description="Null returns to the setting.")


class ReviewOut(View):
    id: int
    show_id: int
    start: float
    end: float
    speaker_id: int | None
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
