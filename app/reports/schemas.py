from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from app.paging import Page
from app.reports.selection import Dimension, Selection
from app.schemas import Name, Schema

RULE = (
    "Speaking time is the length of a speaker's confirmed and automatically named segments, pauses within "
    "a segment included. Suggestions are not counted. When two people speak at once, the time counts for "
    "both, and a repeat counts again. A segment that crosses midnight or the edge of a time band is split "
    "there, by the clock of the report's zone. It counts for the group that its speaker belonged to on that "
    "day. A show without an air time counts only when no period or band is chosen."
)


class Breakdown(Selection):
    by: Annotated[list[Dimension], AfterValidator(lambda by: list(dict.fromkeys(by)))] = Field(
        ["speaker"], min_length=1, description="A row for each combination of these; may be repeated."
    )


class Time(Schema):
    confirmed_seconds: float
    automatic_seconds: float
    total_seconds: float


class Line(Time):
    """Only the fields of the report's dimensions are present; null stands for none, or undated."""

    speaker_id: int | None = None
    speaker: str | None = None
    group_id: int | None = None
    group: str | None = None
    channel: str | None = None
    day: date | None = None
    band: str | None = None
    segments_url: str


class Gap(Schema):
    id: int
    title: str
    channel: str | None
    aired_at: datetime | None
    date_only: bool = False
    status: str
    error: str | None


class Coverage(Schema):
    """What the figures rest on, and what they lack."""

    analysed_shows: int
    failed_shows: int
    pending_shows: int
    gaps: list[Gap] = Field(description="The first hundred failed shows, and the first hundred pending.")
    undated_shows: int = Field(description="Left out, because a period or a band was chosen.")
    suggestions: int = Field(description="Awaiting review in these shows, and not counted.")
    matching: bool = Field(description="A change of speakers or samples has yet to reach every show.")


class Report(Page[Line]):
    selection: dict[str, Any]
    by: list[Dimension]
    total: Time
    coverage: Coverage
    rule: str


class Passage(Schema):
    """As much of a segment as lies in one day and one band."""

    segment_id: int
    speaker_id: int
    speaker: str
    group: str | None
    show_id: int
    show: str
    channel: str | None
    aired_at: datetime | None
    day: date | None
    band: str | None = Field(description="Null when the time of day is unknown.")
    start: float
    end: float
    seconds: float
    status: Literal["confirmed", "automatic"]
    confidence: float
    url: str


class Freezing(Selection):
    title: Name


class FrozenOut(Schema):
    id: int
    title: str
    created_at: datetime
    created_by: str
    selection: dict[str, Any]
    total: Time
    url: str
