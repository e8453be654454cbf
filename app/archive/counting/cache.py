"""Each process's copy of the sheets' totals, and of the latest counts made from them."""

import threading
from functools import lru_cache

import numpy as np
from sqlalchemy import Engine, select
from sqlalchemy.orm import Session

from app.archive.counting import sheets
from app.archive.counting.clock import day_number, epoch_ms
from app.archive.counting.ledger import Count, Entry, Ledger, Spell
from app.archive.counting.packing import Records
from app.archive.counting.selection import Selection
from app.archive.tables.channels import Channel
from app.archive.tables.sheets import Sheet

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


class LedgerCache:
    """This process's copy of the sheets' totals. Each use fetches only the sheets written since the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._revision = 0
        self._channels: dict[int, str] = {}
        self._entries: dict[int, Entry] = {}
        self._airings: dict[int, tuple[object, ...]] = {}
        self._current: tuple[Ledger, Records] = Ledger([]), NO_AIRINGS

    def current(self, session: Session) -> tuple[Ledger, Records]:
        columns = select(
            Sheet.show_id,
            Channel.name,
            Sheet.totals,
            Sheet.date_only,
            Sheet.aired_on,
            Sheet.revision,
            Sheet.aired_at,
            Sheet.duration_ms,
            Sheet.suggestions,
        ).outerjoin(Channel, Channel.id == Sheet.channel_id)
        if not self._revision and sheets.catch_up(session):
            session.commit()  # what is mirrored must outlast a request that fails
        connection = session.connection()
        with self._lock:
            former, self._channels = (
                self._channels,
                dict(connection.execute(select(Channel.id, Channel.name)).all()),
            )
            if any(name != former.get(n, name) for n, name in self._channels.items()):
                self._revision = 0  # a rename touches no sheet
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
                count_of.cache_clear()
            return self._current


@lru_cache(maxsize=1)
def ledger_cache(database: Engine) -> LedgerCache:
    return LedgerCache()


@lru_cache(maxsize=16)
def count_of(ledger: Ledger, selection: str, spells: tuple[Spell, ...]) -> Count:
    """A reader's next page or tab finds its rows selected and its sums made."""
    return Count(ledger, Selection.model_validate_json(selection), spells)
