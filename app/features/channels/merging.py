"""Merging channels. Shows move a few at a time, since each is counted again beside its new neighbours."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session, aliased

from app.archive.segments import writing
from app.archive.tables.archive import lock_archive
from app.archive.tables.channels import Channel
from app.archive.tables.shows import Show
from app.core.audit import audit
from app.core.errors import Conflict, Invalid
from app.core.records import fetch
from app.jobs import enqueue
from celebvoices.base.messages import Message

JOB = "merge_channel"
SHOWS_AT_ONCE = 20


def merge_channels(session: Session, target_id: int, source_id: int) -> Channel:
    """A small channel is merged at once, and a large one by a worker."""
    if source_id == target_id:
        raise Invalid("Choose two different channels to merge.", field="source_id")
    lock_archive(session)
    target, source = fetch(session, Channel, target_id), fetch(session, Channel, source_id)
    receives = session.scalar(select(exists().where(Channel.merging_into_id == source.id)))
    if target.merging_into_id or source.merging_into_id or receives:
        raise Conflict("One of these channels is still being merged. Try again when that is done.")
    _require_no_twins(session, target, source)
    source.merging_into_id = target.id
    audit(session, "channel.merge", target.id, Message("merged_into", source=source.name, target=target.name))
    if not move_some_shows(session, source.id):
        enqueue(session, JOB, source.id, label=source.name)
    return target


def _require_no_twins(session: Session, target: Channel, source: Channel) -> None:
    other = aliased(Show)
    twins = select(Show.id, other.id).join(other, other.sha256 == Show.sha256)
    twins = twins.where(Show.channel_id == source.id, other.channel_id == target.id)
    if pair := session.execute(
        twins.where(Show.aired_at.is_not_distinct_from(other.aired_at)).limit(1)
    ).first():
        raise Conflict(
            f"Shows {pair[0]} and {pair[1]} are the same recording at the same time, and would count twice "
            "on one channel. Delete one of them first."
        )


def move_some_shows(session: Session, source_id: int) -> bool:
    """Gives whether the merge is done. The archive must be locked."""
    source = session.get(Channel, source_id)
    if source is None or source.merging_into_id is None:
        return True
    target = session.get_one(Channel, source.merging_into_id)
    left = session.scalars(select(Show.id).filter_by(channel_id=source.id).limit(SHOWS_AT_ONCE + 1)).all()
    writing.move_shows(session, left[:SHOWS_AT_ONCE], target.id)
    if len(left) > SHOWS_AT_ONCE:
        return False
    target.aliases, target.time_zone = [*target.aliases, *source.names], target.time_zone or source.time_zone
    session.delete(source)
    session.flush()
    return True
