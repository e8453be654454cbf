"""Where a report's figures come from: the archive as it is, or a frozen report."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import Engine, select
from sqlalchemy.orm import Session

from app.database import get_database
from app.errors import NotFound
from app.reports import sheets
from app.reports.clock import day_number, epoch_ms
from app.reports.ledger import Count, Entry, Ledger, Spell
from app.reports.models import FrozenReport, FrozenSheet, Sheet
from app.reports.pieces import Records
from app.reports.schemas import RULE
from app.reports.selection import Selection
from app.schemas import Schema
from app.shows.channels import known_spelling
from app.speakers.models import Group, Membership, Speaker


class Roster(Schema):
    """Who is called what, and was in which group when."""

    speakers: dict[int, str]
    groups: dict[int, str]
    spells: list[Spell]


AIRING = np.dtype(
    [
        ("show_id", "i8"),
        ("channel", "O"),
        ("start_ms", "f8"),
        ("day", "f8"),
        ("duration_ms", "i8"),
        ("suggestions", "i8"),
    ]
)
"""An analysed show. An undated one starts at NaN; only a date-only one has a day that is not NaN."""
NO_AIRINGS = np.empty(0, AIRING)


class SheetRow(NamedTuple):
    show_id: int
    title: str
    channel: str | None
    aired_at: datetime | None
    segments: bytes
    date_only: bool
    aired_on: date | None


class Mirror:
    """This process's copy of the sheets' totals. Each use fetches only the sheets written since the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._revision = 0
        self._entries: dict[int, Entry] = {}
        self._airings: dict[int, tuple[object, ...]] = {}
        self._current: tuple[Ledger, Records] = Ledger([]), NO_AIRINGS

    def current(self, session: Session) -> tuple[Ledger, Records]:
        columns = select(
            Sheet.show_id,
            Sheet.channel,
            Sheet.totals,
            Sheet.date_only,
            Sheet.aired_on,
            Sheet.revision,
            Sheet.aired_at,
            Sheet.duration_ms,
            Sheet.suggestions,
        )
        if not self._revision and sheets.catch_up(session):
            session.commit()  # what is mirrored must outlast a request that fails
        connection = session.connection()
        with self._lock:
            changed = connection.execute(columns.where(Sheet.revision > self._revision)).all()
            for *facts, revision, aired_at, duration_ms, suggestions in changed:
                entry = Entry._make(facts)
                self._revision = max(self._revision, revision)
                self._entries[entry.show_id] = entry
                start_ms = epoch_ms(aired_at) if aired_at else np.nan
                day = day_number(entry.aired_on) if entry.aired_on else np.nan
                self._airings[entry.show_id] = (
                    entry.show_id,
                    entry.channel,
                    start_ms,
                    day,
                    duration_ms,
                    suggestions,
                )
            if changed:
                airings = np.array(list(self._airings.values()), AIRING)
                self._current = Ledger(list(self._entries.values())), airings[airings["duration_ms"] > 0]
                _count.cache_clear()
            return self._current


@lru_cache(maxsize=1)
def _mirror(database: Engine) -> Mirror:
    return Mirror()


class FrozenMirror:
    """This process's copy of a frozen report's totals, read at its first use."""

    def __init__(self, report_id: int) -> None:
        self._report_id = report_id
        self._ledger: Ledger | None = None

    def ledger(self, session: Session) -> Ledger:
        if self._ledger is None:
            columns = select(*(getattr(FrozenSheet, name) for name in Entry._fields))
            rows = session.connection().execute(columns.filter_by(report_id=self._report_id))
            self._ledger = Ledger(list(map(Entry._make, rows)))
        return self._ledger


@lru_cache(maxsize=4)
def _frozen_mirror(database: Engine, report_id: int) -> FrozenMirror:
    return FrozenMirror(report_id)


@lru_cache(maxsize=16)
def _count(ledger: Ledger, selection: str, spells: tuple[Spell, ...]) -> Count:
    """A reader's next page or tab finds its rows selected and its sums made."""
    return Count(ledger, Selection.model_validate_json(selection), spells)


@dataclass(frozen=True)
class Source:
    selection: Selection
    ledger: Ledger
    roster: Roster
    airings: Records
    frozen: FrozenReport | None = None

    @cached_property
    def count(self) -> Count:
        selection = self.selection.model_dump_json(include=set(Selection.model_fields))
        return _count(self.ledger, selection, tuple(self.roster.spells))

    @property
    def scope(self) -> Selection:
        """The selection, with the period and filters under which a frozen report was made."""
        made = self.frozen.selection if self.frozen else {}
        return Selection.model_validate(made | self.selection.filters())

    @property
    def rule(self) -> str:
        return self.frozen.rule if self.frozen else RULE

    @property
    def channels(self) -> dict[str, str]:
        """The options of a channel filter."""
        return {name: name for name in sorted(filter(None, {*self.ledger.channels, self.selection.channel}))}

    def sheets(self, session: Session, show_ids: Sequence[int]) -> list[SheetRow]:
        """Those shows' sheets, in the order given."""
        table = FrozenSheet if self.frozen else Sheet
        query = select(
            table.show_id,
            table.title,
            table.channel,
            table.aired_at,
            table.segments,
            table.date_only,
            table.aired_on,
        )
        if self.frozen:
            query = query.filter_by(report_id=self.frozen.id)
        found = {
            row.show_id: SheetRow(*row) for row in session.execute(query.where(table.show_id.in_(show_ids)))
        }
        return [found[show_id] for show_id in show_ids]


def get_frozen(session: Session, report_id: int) -> FrozenReport:
    if report := session.get(FrozenReport, report_id):
        return report
    raise NotFound(f"There is no frozen report {report_id}.")


def open_source(session: Session, selection: Selection, zone: ZoneInfo) -> Source:
    """`zone` is the reader's, and serves when the selection names none."""
    if selection.frozen:
        report = get_frozen(session, selection.frozen)
        made = Selection.model_validate(report.selection)
        selection = selection.model_copy(update={"zone": made.zone, "bands": made.bands})
        ledger = _frozen_mirror(get_database(), report.id).ledger(session)
        return Source(selection, ledger, Roster.model_validate(report.roster), NO_AIRINGS, report)
    if selection.channel:
        selection = selection.model_copy(update={"channel": known_spelling(session, selection.channel)})
    ledger, airings = _mirror(get_database()).current(session)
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
