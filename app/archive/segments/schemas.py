from datetime import date, datetime, time, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationInfo

from app.archive.tables.segments import Segment, SegmentStatus
from app.core.records import View
from app.core.schemas import Blank, Id, Schema, Seconds, Text, Zone

Day = Annotated[date, Field(ge=date(1800, 1, 1), le=date(2999, 12, 31))]
Confidence = Annotated[float, Field(ge=0, le=1)]


def _in_order(last_day: date | None, info: ValidationInfo) -> date | None:
    if last_day and (first_day := info.data.get("first_day")) and first_day > last_day:
        raise ValueError(f"the period ends ({last_day}) before it begins ({first_day})")
    return last_day


LastDay = Annotated[Day | None, AfterValidator(_in_order)]
"""For a field that follows one named `first_day`."""


def _split_commas(values: Any) -> Any:
    values = [values] if isinstance(values, str) else values
    return [word for value in values for word in str(value).split(",") if word]


class AirFilter(Schema):
    """Where and when something was on air."""

    model_config = ConfigDict(validate_by_name=True)

    channel: Annotated[Text | None, Blank] = None
    first_day: Annotated[Day | None, Blank] = Field(
        default=None, alias="from", description="First day on air."
    )
    last_day: Annotated[LastDay, Blank] = Field(default=None, alias="to", description="Last day, included.")
    zone: Annotated[Zone | None, Blank] = Field(default=None, description="Whose days. Default: yours.")

    def period(self, zone: ZoneInfo) -> tuple[datetime | None, datetime | None]:
        """The days as a half-open interval, in the filter's zone or else in this one."""

        def midnight(day: date | None, later: int) -> datetime | None:
            return datetime.combine(day + timedelta(later), time(), self.zone or zone) if day else None

        return midnight(self.first_day, 0), midnight(self.last_day, 1)


class SegmentFilter(AirFilter):
    status: Annotated[list[SegmentStatus], BeforeValidator(_split_commas)] = Field(
        default=[], description="Repeat it, or separate several with commas."
    )
    show_id: Annotated[Id | None, Blank] = None
    min_confidence: Annotated[Confidence | None, Blank] = None
    max_confidence: Annotated[Confidence | None, Blank] = None
    min_duration: Annotated[Seconds | None, Blank] = Field(default=None, description="Seconds.")
    max_duration: Annotated[Seconds | None, Blank] = Field(default=None, description="Seconds.")


class ArchiveFilter(SegmentFilter):
    speaker_id: Annotated[Id | None, Blank] = None


class ReviewMark(Schema):
    id: int
    reviewer: str
    created_at: datetime


class SegmentOut(View):
    id: int
    show_id: int
    show_title: str
    channel: str | None
    aired_at: datetime | None = Field(description="When this segment began on air.")
    date_only: bool = Field(description="Only the day of `aired_at` is known.")
    aired_on: date | None = Field(description="That day, if `date_only`. It is the same in every zone.")
    start: float = Field(description="Seconds into the show.")
    end: float
    duration: float
    speaker_id: int | None
    speaker_name: str | None
    status: SegmentStatus
    confidence: float = Field(description="From 0 to 1; 1 when confirmed, 0 when unknown.")
    scores: dict[str, float] = Field(description="Each classifier's score for this speaker.")
    gender: str | None = Field(description="How the voice sounds: f or m.")
    voice: int | None = Field(description="The same for all of one voice's segments in this show.")
    voice_id: int | None = Field(description="The same for that voice in other shows.")
    review: ReviewMark | None
    media_url: str
    text: str = Field(description="What is said; empty where there are no words, or none yet.")
    text_checked: bool = Field(description="A person has checked all of it. Otherwise it is automatic.")

    @classmethod
    def of(cls, segment: Segment) -> SegmentOut:
        start, end = segment.start_ms / 1000, segment.end_ms / 1000
        return cls.reading(
            segment,
            show_title=segment.show.title,
            channel=segment.show.channel_name,
            date_only=segment.show.date_only,
            aired_on=segment.show.aired_on,
            start=start,
            end=end,
            duration=segment.duration_ms / 1000,
            text=segment.words,
            text_checked=segment.words_are_checked,
            speaker_name=segment.speaker and segment.speaker.name,
            media_url=f"/media/shows/{segment.show_id}#t={start},{end}",
        )


class Stretch(Schema):
    start: Seconds = Field(description="Seconds into the show.")
    end: Seconds

    @property
    def span_ms(self) -> tuple[int, int]:
        return round(self.start * 1000), round(self.end * 1000)
