"""Finding a channel by any of its names, so that its time is summed once."""

from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, exists, false, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.archive.tables.channels import Channel
from app.archive.tables.shows import Show
from app.core.records import fold, identity


def all_channels(session: Session) -> list[Channel]:
    return sorted(session.scalars(select(Channel)), key=lambda channel: fold(channel.name))


def list_channels(session: Session) -> list[str]:
    return sorted(session.scalars(select(Channel.name)), key=fold)


def find_channel(session: Session, name: str) -> Channel | None:
    """By its name or an alias, in any case."""
    return next((each for each in all_channels(session) if identity(name) in map(identity, each.names)), None)


def asked_channel(session: Session, name: str) -> Channel | None:
    """The channel that a filter asks for, which may leave out its accents."""
    alike = [each for each in all_channels(session) if fold(name) in map(fold, each.names)]
    return alike[0] if len(alike) == 1 else find_channel(session, name)


def asked_name(session: Session, name: str | None) -> str | None:
    """As a filter's list of channels has it."""
    return channel.name if name and (channel := asked_channel(session, name)) else name


def is_on_channel(
    session: Session, channel_id: InstrumentedAttribute[int | None], name: str
) -> ColumnElement[bool]:
    channel = asked_channel(session, name)
    return channel_id == channel.id if channel else false()


def channel_for(session: Session, name: str) -> Channel:
    """Where a show of that channel goes; a new channel if need be. The archive must be locked."""
    if (channel := find_channel(session, name)) is None:
        session.add(channel := Channel(name=name, aliases=[]))
        session.flush()
    return session.get_one(Channel, channel.merging_into_id) if channel.merging_into_id else channel


def forget_if_unused(session: Session, channel: Channel | None) -> None:
    """One that only a show gave rise to goes with its last show."""
    is_set_up = channel and (channel.aliases or channel.time_zone or channel.words != "all")
    if channel and not (is_set_up or channel.merging_into_id or is_in_use(session, channel)):
        session.delete(channel)


def is_in_use(session: Session, channel: Channel) -> bool:
    used = exists().where(Show.channel_id == channel.id) | exists().where(
        Channel.merging_into_id == channel.id
    )
    return bool(session.scalar(select(used)))


def zone_of(channel: Channel | None, otherwise: ZoneInfo) -> ZoneInfo:
    return ZoneInfo(channel.time_zone) if channel and channel.time_zone else otherwise
