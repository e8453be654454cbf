from datetime import date, datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from app.schemas import Blank, Name, Schema
from app.segments.schemas import Day

LeadIn = Annotated[float, Field(ge=0, le=60, description="Seconds to start before the speech.")]
LEAD_IN_SECONDS = 2.0


class ShareIn(Schema):
    title: Annotated[Name | None, Blank] = Field(default=None, description="All that the recipient reads.")
    lead_in: LeadIn = LEAD_IN_SECONDS
    expires_in_hours: float = Field(default=7 * 24, gt=0, le=366 * 24)


class ShareOut(Schema):
    id: int
    title: str
    show_id: int
    start: float
    end: float
    status: Literal["active", "expired", "revoked"]
    created_by: str
    created_at: datetime
    expires_at: datetime


class NewShare(ShareOut):
    url: str = Field(description="Given only now: just a hash of it is kept.")
    media_url: str


class ReelIn(Schema):
    day: Day
    zone: ZoneInfo | None = Field(default=None, description="Whose day. Default: yours.")
    lead_in: LeadIn = LEAD_IN_SECONDS


class Reel(Schema):
    id: int
    speaker_id: int
    speaker: str
    day: date
    seconds: float
    left_out: int = Field(description="Segments whose media was removed at the end of its retention period.")
    status: Literal["queued", "running", "ready", "failed"]
    progress: float
    error: str | None
    media_url: str | None
