"""Where a report's figures come from: the archive as it is, or a frozen report."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Engine, Select, select
from sqlalchemy.orm import Session

from app.archive.counting.cache import NO_AIRINGS
from app.archive.counting.ledger import Entry, Ledger
from app.archive.counting.selection import Selection
from app.archive.counting.sources import Roster, SheetRow, Source, open_archive
from app.core.database import get_database
from app.core.errors import NotFound
from app.features.reports.tables import FrozenReport, FrozenSheet


def get_frozen(session: Session, report_id: int) -> FrozenReport:
    if report := session.get(FrozenReport, report_id):
        return report
    raise NotFound(f"There is no frozen report {report_id}.")


@dataclass(frozen=True)
class FrozenSource(Source):
    frozen: FrozenReport

    @property
    def scope(self) -> Selection:
        """With the period and filters under which the report was made."""
        return Selection.model_validate(self.frozen.selection | self.selection.filters())

    @property
    def rule(self) -> str:
        return self.frozen.rule

    def _sheets(self) -> Select[*tuple[Any, ...]]:
        columns = select(*(getattr(FrozenSheet, name) for name in SheetRow._fields))
        return columns.filter_by(report_id=self.frozen.id)


class _FrozenLedger:
    """This process's copy of a frozen report's totals, read at its first use."""

    def __init__(self, report_id: int) -> None:
        self._report_id = report_id
        self._ledger: Ledger | None = None

    def read(self, session: Session) -> Ledger:
        if self._ledger is None:
            columns = select(*(getattr(FrozenSheet, name) for name in Entry._fields))
            rows = session.connection().execute(columns.filter_by(report_id=self._report_id))
            self._ledger = Ledger(list(map(Entry._make, rows)))
        return self._ledger


@lru_cache(maxsize=4)
def _frozen_ledger(database: Engine, report_id: int) -> _FrozenLedger:
    return _FrozenLedger(report_id)


def open_source(session: Session, selection: Selection, zone: ZoneInfo) -> Source:
    """`zone` is the reader's, and serves when the selection names none."""
    if not selection.frozen:
        return open_archive(session, selection, zone)
    report = get_frozen(session, selection.frozen)
    made = Selection.model_validate(report.selection)
    selection = selection.model_copy(update={"zone": made.zone, "bands": made.bands})
    ledger = _frozen_ledger(get_database(), report.id).read(session)
    return FrozenSource(selection, ledger, Roster.model_validate(report.roster), NO_AIRINGS, report)
