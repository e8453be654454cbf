from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from app.archive.channels.names import all_channels, zone_of
from app.archive.listings.dates import DateOrder
from app.archive.listings.listing import Listing
from app.archive.listings.names import read_name
from app.archive.shows.schemas import ShowDetails
from app.core.errors import Invalid
from app.core.records import identity


@dataclass(frozen=True)
class Conventions:
    """How to read the names and the catalogue of one import."""

    zone: ZoneInfo
    known_channels: Collection[str] = ()
    order: DateOrder | None = None
    channel: str | None = None
    channel_zones: Mapping[str, ZoneInfo] = field(default_factory=dict)
    """By the `identity` of each name."""

    @classmethod
    def of_archive(
        cls,
        session: Session,
        stated_zone: ZoneInfo | None,
        usual_zone: ZoneInfo,
        order: DateOrder | None = None,
        channel: str | None = None,
    ) -> Conventions:
        """A channel's own zone goes before the usual one, and after one that is stated."""
        zone = stated_zone or usual_zone
        zones = {
            name: stated_zone or zone_of(each, zone) for each in all_channels(session) for name in each.names
        }
        return cls(zone, list(zones), order, channel, {identity(name): each for name, each in zones.items()})

    def zone_for(self, channel: str | None) -> ZoneInfo:
        return self.channel_zones.get(identity(channel or ""), self.zone)

    def read_name(self, filename: str, channel: str | None = None) -> Listing:
        """`channel` is that of the file, where something else than its name says so."""
        listing = read_name(filename, self.known_channels, self.order)
        try:
            return listing.in_zone(self.zone_for(channel or self.channel or listing.channel))
        except Invalid as error:
            return Listing(channel=listing.channel and listing.channel[:200], doubt=str(error))


def complete_details(session: Session, given: ShowDetails, filename: str, zone: ZoneInfo) -> ShowDetails:
    """An upload's details, with their zone settled and what they leave out read from the file's name."""
    conventions = Conventions.of_archive(session, given.zone, zone)
    named = conventions.read_name(filename, given.channel)
    aired_at = given.air_time(conventions.zone_for(given.channel or named.channel))
    return Listing(given.title, given.channel, aired_at, given.date_only).completed_by(named).details()
