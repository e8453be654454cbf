"""Adding, editing and deleting channels."""

import zlib
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.channels.names import all_channels, is_in_use
from app.archive.tables.archive import lock_archive
from app.archive.tables.channels import Channel
from app.archive.tables.shows import Show
from app.core.audit import Facts, audit, audit_change
from app.core.errors import Conflict, NameTaken
from app.core.records import fetch, identity
from app.features.channels.schemas import ChannelEdit, ChannelFields, ChannelIn, ChannelOut


def described(session: Session, channels: Sequence[Channel]) -> list[ChannelOut]:
    theirs = select(Show.channel_id, func.count()).where(Show.channel_id.in_([each.id for each in channels]))
    counts = dict(session.execute(theirs.group_by(Show.channel_id)).all())
    return [
        ChannelOut.reading(each, show_count=counts.get(each.id, 0), version=_version(each))
        for each in channels
    ]


def add_channel(session: Session, wanted: ChannelIn) -> Channel:
    lock_archive(session)
    _apply(session, channel := Channel(name=wanted.name, aliases=[]), wanted)
    session.add(channel)
    session.flush()
    audit(session, "channel.add", channel.id, channel.name)
    return channel


def edit_channel(session: Session, channel_id: int, wanted: ChannelEdit) -> Channel:
    lock_archive(session)
    channel = fetch(session, Channel, channel_id)
    if wanted.seen_version not in (None, _version(channel)):
        raise Conflict(
            f"{channel.name} has been changed since this page showed it. Reload, and edit it again."
        )
    before = _facts(channel)
    _apply(session, channel, wanted)
    audit_change(session, "channel.edit", channel.id, channel.name, before, _facts(channel))
    return channel


def _version(channel: Channel) -> str:
    return f"{zlib.crc32(repr(_facts(channel)).encode()):08x}"


def _facts(channel: Channel) -> Facts:
    return {
        "name": channel.name,
        "aliases": ", ".join(channel.aliases),
        "time_zone": channel.time_zone,
        "words": channel.words,
    }


def _apply(session: Session, channel: Channel, wanted: ChannelFields) -> None:
    given, name = wanted.model_fields_set, wanted.name or channel.name
    # Recorders and programs go on using the former name.
    aliases = [*(wanted.aliases if "aliases" in given else channel.aliases), channel.name]
    owners = {identity(each): owner for owner in all_channels(session) for each in owner.names}
    for each in (name, *aliases):
        if (other := owners.get(identity(each))) and other is not channel:
            raise NameTaken(
                f"“{each}” is the channel {other.name} already. If they are one channel, merge them.",
                field="name" if each == name else "aliases",
            )
    distinct = {identity(alias): alias for alias in aliases if identity(alias) != identity(name)}
    channel.name, channel.aliases = name, list(distinct.values())
    if "words" in given:
        channel.words = wanted.words
    if "time_zone" in given:
        channel.time_zone = wanted.time_zone.key if wanted.time_zone else None


def delete_channel(session: Session, channel_id: int) -> None:
    lock_archive(session)
    channel = fetch(session, Channel, channel_id)
    if is_in_use(session, channel):
        raise Conflict(f"{channel.name} has shows. Merge it into another channel, or delete them first.")
    audit(session, "channel.delete", channel.id, channel.name)
    session.delete(channel)
