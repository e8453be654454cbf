from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field, model_validator

from app.archive.counting.clock import DEFAULT_BANDS
from app.archive.counting.selection import Selection
from app.archive.segments.schemas import Day, Stretch
from app.core.schemas import Blank, Id, Name, Schema, Worded, Zone

LeadIn = Annotated[float, Field(ge=0, le=60, description="Seconds to start before the speech.")]
LEAD_IN_SECONDS = 2.0


class ClipOptions(Schema):
    lead_in: LeadIn = LEAD_IN_SECONDS
    subtitles: bool = Field(default=False, description="Burn its words into the picture.")


class StretchOptions(ClipOptions, Stretch):
    lead_in: LeadIn = 0


class ShareIn(ClipOptions):
    title: Annotated[Name | None, Blank] = Field(
        default=None, description="The recipient reads this and the words."
    )
    expires_in_hours: float = Field(default=7 * 24, gt=0, le=366 * 24)


class StretchShareIn(ShareIn, StretchOptions):
    lead_in: LeadIn = 0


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
    zone: Zone | None = Field(default=None, description="Whose day. Default: yours.")
    channel: Annotated[Name | None, Blank] = Field(default=None, description="Only this channel.")
    group_id: Annotated[Id | None, Blank] = Field(default=None, description="Only as a member of this group.")
    bands: str = Field(default=DEFAULT_BANDS, description="When each time band starts, on quarter hours.")
    band: Annotated[str | None, Blank] = Field(default=None, description="Only the band that starts then.")
    status: Annotated[Literal["confirmed", "automatic"] | None, Blank] = None
    lead_in: LeadIn = LEAD_IN_SECONDS

    @model_validator(mode="after")
    def check(self) -> ReelIn:
        self.selection(None)
        return self

    def selection(self, speaker_id: int | None) -> Selection:
        filters = self.model_dump(exclude={"day", "lead_in"})
        return Selection.model_validate(
            {"speaker_id": speaker_id, "from": self.day, "to": self.day, **filters}
        )


class Reel(Schema):
    id: int
    speaker_id: int
    speaker: str
    day: date
    seconds: float
    left_out: int = Field(description="Segments whose media was removed at the end of its retention period.")
    status: Literal["queued", "running", "ready", "failed"]
    progress: float
    error: Worded | None
    media_url: str | None
