from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from app.archive.counting.appearances import ShowFacts
from app.core.schemas import Blank, Id, Name, Schema, Text


class DayCount(Schema):
    day: date | None = Field(description="Null for shows without an air time.")
    count: int


class WordGaps(Schema):
    """What a search of words cannot see."""

    shows: int = Field(description="In its period and channel, they lack some or all of their words.")
    latest: list[ShowFacts] = Field(description="Some of them. `GET /shows?without_words=true` lists all.")
    unclear_seconds: float = Field(description="Speech in another language, or not made out.")


class Counts(Schema):
    count: int
    is_complete: bool = Field(description="False when only the latest 10,000 matches are counted.")
    days: list[DayCount]


class Summary(Counts):
    without_words: WordGaps


class SearchIn(Schema):
    name: Name
    q: Annotated[Text | None, Blank] = None
    speaker_id: Annotated[Id | None, Blank] = None
    group_id: Annotated[Id | None, Blank] = None
    channel: Annotated[Name | None, Blank] = None


class SearchOut(SearchIn):
    id: int
    user_id: int | None
    created_at: datetime
