import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, model_validator

from app.archive.segments.schemas import AirFilter
from app.archive.shows.ranges import evident_meaning, without_false_offset
from app.archive.tables.shows import ShowStatus
from app.core.errors import Invalid
from app.core.schemas import Blank, Name, Schema, Text, Zone


def _air_time(value: Any) -> datetime | None:
    """ISO 8601 only: pydantic's own reading would take 20110404 for seconds since 1970."""
    if value is None or not str(value).strip():
        return None
    try:
        moment = datetime.fromisoformat(text := str(value).strip().upper())
    except ValueError:
        raise ValueError(
            "write the time as 2011-04-04T20:00, or with its zone: 2011-04-04T20:00+01:00"
        ) from None
    if not 1900 <= moment.year <= 2200:
        raise ValueError(f"the year {moment.year} is not one of broadcasting")
    offset_minutes = (moment.utcoffset() or timedelta()) // timedelta(minutes=1)
    if offset_minutes > 14 * 60:
        raise ValueError(f"no zone has the offset {moment:%:z}")
    # With seconds, as programs write it, whatever can be an offset is one.
    if typed := re.search(r"([T ])\d\d:\d\d-\d\d:\d\d$", text):
        meaning = evident_meaning(moment.hour * 60 + moment.minute, -offset_minutes)
        if meaning == "range":
            return moment.replace(tzinfo=None)
        if meaning is None and typed[1] == " ":
            raise ValueError(
                "it could end in a range or in an offset. Write its start alone, "
                f"or {moment.isoformat(timespec='minutes')} for an offset"
            )
    return without_false_offset(moment) if isinstance(value, str) else moment


class ShowDetails(Schema):
    title: Annotated[Name | None, Blank] = Field(default=None, description="Default: the file's name.")
    channel: Annotated[Name | None, Blank] = None
    aired_at: Annotated[datetime | None, BeforeValidator(_air_time)] = Field(
        default=None, description="When the recording began on air, in ISO 8601."
    )
    date_only: bool = Field(
        default=False, description="Only the day is known. True by itself when `aired_at` has no time."
    )
    zone: Annotated[Zone | None, Blank] = Field(
        default=None,
        description="The zone of an `aired_at` that has no offset, e.g. Europe/Lisbon. "
        "Default: the channel's, or else yours.",
    )

    @model_validator(mode="before")
    @classmethod
    def notice_bare_date(cls, given: Any) -> Any:
        bare = isinstance(given, dict) and re.fullmatch(r"[\d-]{8,10}", str(given.get("aired_at")).strip())
        return given | {"date_only": True} if bare else given

    def air_time(self, default_zone: ZoneInfo) -> datetime | None:
        """`aired_at` with its zone. A clock time that daylight saving repeats or skips is refused."""
        if self.aired_at is None:
            return None
        if self.aired_at.tzinfo:
            return self.aired_at.astimezone(self.zone) if self.zone else self.aired_at
        moment = self.aired_at.replace(tzinfo=self.zone or default_zone)
        if not self.date_only and moment.utcoffset() != moment.replace(fold=1).utcoffset():
            exists = moment.astimezone(UTC).astimezone(moment.tzinfo) == moment
            raise Invalid(
                f"{moment:%Y-%m-%d %H:%M} {'came twice' if exists else 'never came'} in {moment.tzinfo}, "
                f"as the clocks changed. Give its offset, as in {moment.isoformat(timespec='minutes')}.",
                field="aired_at",
            )
        return moment


class AnalysisRequest(Schema):
    track: int | None = Field(default=None, ge=1, le=1000, description="The audio track to use from now on.")


class ShowFilter(AirFilter):
    q: Annotated[Text | None, Blank] = Field(default=None, description="Words of the title.")
    status: Annotated[ShowStatus | None, Blank] = None
    without_words: bool = Field(
        default=False, description="Only those that a search of words does not cover."
    )
