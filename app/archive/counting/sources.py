"""What a count reads: the archive's ledger, its names and its groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.archive.channels.names import asked_name
from app.archive.counting.cache import count_of, ledger_cache
from app.archive.counting.ledger import Count, Ledger, Spell
from app.archive.counting.packing import Records
from app.archive.counting.selection import Selection
from app.archive.tables.channels import Channel
from app.archive.tables.sheets import Sheet
from app.archive.tables.speakers import Group, Membership, Speaker
from app.core.database import get_database
from app.core.errors import NotFound
from app.core.records import fold
from app.core.schemas import Schema


class Roster(Schema):
    """Who is called what, and was in which group when."""

    speakers: dict[int, str]
    groups: dict[int, str]
    spells: list[Spell]


class SheetRow(NamedTuple):
    show_id: int
    title: str
    channel: str | None
    aired_at: datetime | None
    segments: bytes
    date_only: bool
    aired_on: date | None


@dataclass(frozen=True)
class Source:
    selection: Selection
    ledger: Ledger
    roster: Roster
    airings: Records

    @cached_property
    def count(self) -> Count:
        selection = self.selection.model_dump_json(include=set(Selection.model_fields))
        return count_of(self.ledger, selection, tuple(self.roster.spells))

    @property
    def scope(self) -> Selection:
        """All that narrows the count."""
        return self.selection

    @property
    def rule(self) -> str:
        return RULE

    @property
    def channels(self) -> dict[str, str]:
        """The options of a channel filter."""
        return {
            name: name
            for name in sorted(filter(None, {*self.ledger.channels, self.selection.channel}), key=fold)
        }

    def sheets(self, session: Session, show_ids: Sequence[int]) -> list[SheetRow]:
        """Those shows' sheets, in the order given."""
        query = self._sheets()
        rows = session.execute(query.where(query.selected_columns.show_id.in_(show_ids)))
        found = {row.show_id: SheetRow(*row) for row in rows}
        return [found[show_id] for show_id in show_ids]

    def _sheets(self) -> Select[*tuple[Any, ...]]:
        columns = (Channel.name if name == "channel" else getattr(Sheet, name) for name in SheetRow._fields)
        return select(*columns).outerjoin(Channel, Channel.id == Sheet.channel_id)


def open_archive(session: Session, selection: Selection, zone: ZoneInfo) -> Source:
    """`zone` is the reader's, and serves when the selection names none."""
    if selection.channel:
        selection = selection.model_copy(update={"channel": asked_name(session, selection.channel)})
    ledger, airings = ledger_cache(get_database()).current(session)
    spells = select(Membership.speaker_id, Membership.group_id, Membership.first_day, Membership.last_day)
    read = session.connection().execute
    roster = Roster.model_construct(
        speakers=dict(read(select(Speaker.id, Speaker.name).order_by(Speaker.search_name)).all()),
        groups=dict(read(select(Group.id, Group.name).order_by(Group.search_name)).all()),
        spells=[Spell(*row) for row in read(spells)],
    )
    if selection.speaker_id and selection.speaker_id not in roster.speakers:
        raise NotFound(f"There is no speaker {selection.speaker_id}.", field="speaker_id")
    if selection.group_id and selection.group_id not in roster.groups:
        raise NotFound(f"There is no group {selection.group_id}.", field="group_id")
    return Source(selection.model_copy(update={"zone": selection.zone or zone}), ledger, roster, airings)


RULE = (
    "Speaking time is the length of a speaker's confirmed and automatically named segments, pauses within "
    "a segment included. Suggestions are not counted, and a repeat counts again. When two people speak at "
    "once for under half a second, the time counts for each; a longer overlap counts for the one who is "
    "clearly heard, or for nobody, unless a person confirms it. A second that several recordings of one "
    "channel hold counts once: from one in which it was reviewed, or else from the earliest that names a "
    "speaker. Shows with the very same start whose turns do not line up are parts, and each counts in full. "
    "A segment that crosses midnight or the edge of a time band is split there, by the clock of the "
    "report's zone. It counts for the group that its speaker belonged to on that day. A show without an air "
    "time counts only when no period or band is chosen."
)
