from datetime import date, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from app.archive.counting.selection import Dimension, Selection
from app.core.paging import Page
from app.core.schemas import Name, Schema
from app.pipeline.coverage.schemas import Coverage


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


class Report(Page[Line]):
    selection: dict[str, Any]
    by: list[Dimension]
    total: Time
    coverage: Coverage
    rule: str


class Freezing(Breakdown):
    title: Name


class FrozenOut(Schema):
    id: int
    title: str
    created_at: datetime
    created_by: str
    selection: dict[str, Any]
    total: Time
    url: str
