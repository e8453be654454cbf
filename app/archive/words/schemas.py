from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from app.archive.segments.schemas import AirFilter
from app.core.formatting import written
from app.core.schemas import Blank, Id, Schema, Text
from app.core.settings import get_settings


class QuoteFilter(AirFilter):
    q: Annotated[Text | None, Blank] = Field(
        default=None, description='Words, "a phrase", a prefix*, this OR that, and -unwanted.'
    )
    speaker_id: Annotated[Id | None, Blank] = Field(default=None, description="Named or confirmed.")
    group_id: Annotated[Id | None, Blank] = Field(default=None, description="Its members on that day.")
    show_id: Annotated[Id | None, Blank] = None


class WordOut(Schema):
    start: float
    end: float
    text: str
    matches: bool = Field(description="The search asked for it.")


class QuoteOut(Schema):
    show_id: int
    show_title: str
    channel: str | None
    aired_at: datetime | None = Field(description="When this sentence began on air.")
    date_only: bool = Field(description="Only the day of `aired_at` is known.")
    aired_on: date | None
    segment_id: int | None
    speaker_id: int | None = Field(description="Null unless the segment is named or confirmed.")
    speaker_name: str | None
    speaker_confirmed: bool
    start: float = Field(description="Seconds into the show.")
    end: float
    text: str
    checked: bool = Field(description="A person has checked the text. Otherwise it is automatic.")
    words: list[WordOut]
    url: str

    @property
    def headline(self) -> str:
        return f"{self.speaker_name or 'An unnamed voice'} in {self.show_title}"

    @property
    def summary(self) -> str:
        """For a message or a feed."""
        aired_at = self.aired_at and self.aired_at.astimezone(get_settings().time_zone)
        facts = (
            self.channel,
            written(self.aired_on or aired_at, self.date_only, with_zone=True) if aired_at else None,
            None if self.checked else "automatic transcript",
            "speaker recognised automatically" if self.speaker_id and not self.speaker_confirmed else None,
        )
        return f"“{self.text}”\n{' · '.join(filter(None, facts))}".strip()
