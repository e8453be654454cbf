from collections.abc import Collection
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from app.archive.channels.names import list_channels
from app.archive.listings.dates import DateOrder
from app.archive.listings.listing import Listing
from app.archive.listings.names import read_name
from app.archive.shows.schemas import ShowDetails
from app.core.errors import Invalid


@dataclass(frozen=True)
class Conventions:
    """How to read the names and the catalogue of one import."""

    zone: ZoneInfo
    known_channels: Collection[str] = ()
    order: DateOrder | None = None
    channel: str | None = None

    def read_name(self, filename: str) -> Listing:
        listing = read_name(filename, self.known_channels, self.order)
        try:
            return listing.in_zone(self.zone)
        except Invalid as error:
            return Listing(channel=listing.channel and listing.channel[:200], doubt=str(error))


def complete_details(session: Session, given: ShowDetails, filename: str, zone: ZoneInfo) -> ShowDetails:
    """An upload's details, with their zone settled and what they leave out read from the file's name."""
    named = Conventions(given.zone or zone, list_channels(session)).read_name(filename)
    stated = Listing(given.title, given.channel, given.air_time(zone), given.date_only)
    return stated.completed_by(named).details()
