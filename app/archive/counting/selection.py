"""What a report counts: its period, zone, bands and filters, as given in a query string."""

import math
from datetime import datetime, time, timedelta
from typing import Annotated, Any, Literal
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from app.archive.counting.clock import DEFAULT_BANDS, Bands, clock_time, epoch_ms, quarter_of_day
from app.archive.segments.schemas import Day, LastDay
from app.core.schemas import Id, Name, Zone

Dimension = Literal["speaker", "group", "channel", "day", "band"]


class Selection(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    first_day: Day | None = Field(None, alias="from", description="First day counted.")
    last_day: LastDay = Field(None, alias="to", description="Last day counted, included.")
    zone: Zone | None = Field(None, description="Whose days and hours, e.g. Europe/Lisbon. Default: yours.")
    bands: Annotated[str, AfterValidator(lambda text: str(Bands.parse(text)))] = Field(
        DEFAULT_BANDS, description="When each time band starts, on quarter hours."
    )
    speaker_id: Id | None = None
    group_id: Id | None = Field(None, description="Time spoken while a member of this group.")
    channel: Name | None = None
    band: Annotated[str, AfterValidator(lambda text: clock_time(quarter_of_day(text)))] | None = Field(
        None, description="Only the band that starts at this time."
    )
    status: Literal["confirmed", "automatic"] | None = None
    without: list[Literal["group", "channel", "date", "time"]] = Field(
        [], description="Only time that has none."
    )
    frozen: Id | None = Field(None, description="Read this frozen report, in its own zone and bands.")

    @model_validator(mode="before")
    @classmethod
    def drop_blanks(cls, given: Any) -> Any:
        """A form sends its empty fields too."""
        if not isinstance(given, dict):
            return given
        filled = {
            k: [item for item in v if item != ""] if isinstance(v, list) else v for k, v in given.items()
        }
        return {key: value for key, value in filled.items() if value not in ("", [])}

    @model_validator(mode="after")
    def check(self) -> Selection:
        if self.band and not self.frozen and self.band not in self.bands.split(","):
            raise ValueError(f"no band starts at {self.band}: they start at {self.bands}")
        return self

    @property
    def time_zone(self) -> ZoneInfo:
        return self.zone or ZoneInfo("UTC")

    @property
    def time_bands(self) -> Bands:
        return Bands.parse(self.bands)

    @property
    def period_ms(self) -> tuple[float, float]:
        """The half-open period in Unix milliseconds; an open end is infinite."""
        return (
            epoch_ms(datetime.combine(self.first_day, time(), self.time_zone))
            if self.first_day
            else -math.inf,
            epoch_ms(datetime.combine(self.last_day + timedelta(1), time(), self.time_zone))
            if self.last_day
            else math.inf,
        )

    @property
    def needs_dates(self) -> bool:
        return bool(self.first_day or self.last_day or self.band)

    def filters(self) -> dict[str, Any]:
        """The query parameters that ask for this selection."""
        return self.model_dump(mode="json", include=set(Selection.model_fields), exclude_defaults=True)

    def query(self, **changes: Any) -> str:
        return query_string(self.filters() | changes)


def query_string(parameters: dict[str, Any]) -> str:
    return urlencode({key: value for key, value in parameters.items() if value is not None}, doseq=True)
