from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from app.archive.shows.schemas import ShowDetails
from app.core.errors import Invalid


@dataclass(frozen=True)
class Listing:
    """What a file's name or a catalogue says of a broadcast."""

    title: str | None = None
    channel: str | None = None
    aired_at: datetime | None = None
    """Naive for local time, until `in_zone`."""
    date_only: bool = False
    doubt: str | None = None
    """Why something that the name seems to hold was left out."""

    def completed_by(self, other: Listing) -> Listing:
        """With the channel and the air time of `other` where it has none."""
        timed = self if self.aired_at else other
        return Listing(self.title, self.channel or other.channel, timed.aired_at, timed.date_only)

    def details(self) -> ShowDetails:
        zone = self.aired_at and self.aired_at.tzinfo
        return ShowDetails(
            title=self.title,
            channel=self.channel,
            aired_at=self.aired_at,
            date_only=self.date_only,
            zone=zone if isinstance(zone, ZoneInfo) else None,
        )

    def in_zone(self, zone: ZoneInfo) -> Listing:
        """With local time placed in its zone. Raises `Invalid` for whatever an upload would be refused."""
        try:
            details = self.details()
        except ValidationError as error:
            problem = error.errors()[0]
            raise Invalid(f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}.") from None
        if details.aired_at and details.zone:
            details.aired_at = details.aired_at.replace(tzinfo=None)  # so that a doubtful hour is refused
        return replace(self, title=details.title, channel=details.channel, aired_at=details.air_time(zone))
