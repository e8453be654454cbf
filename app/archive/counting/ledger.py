"""Speaking time as columns in memory, where a year is filtered and summed in milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.archive.counting.clock import (
    QUARTERS_A_DAY,
    UNDATED,
    Integers,
    day_number,
    local_quarters,
    quarter_of_day,
)
from app.archive.counting.packing import TOTAL
from app.archive.counting.selection import Dimension, Selection

NO_GROUP = 0


class Entry(NamedTuple):
    show_id: int
    channel: str | None
    totals: bytes  # packed TOTAL records
    date_only: bool = False
    aired_on: date | None = None


class Spell(NamedTuple):
    """A speaker's time in a group; both days are included, and None is an open end."""

    speaker_id: int
    group_id: int
    first_day: date | None
    last_day: date | None


class Ledger:
    """Rows of (speaker, confirmed, automatic), in cells: a cell is one quarter hour of one show."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        rows = np.frombuffer(b"".join(entry.totals for entry in entries), TOTAL)
        sizes = np.array([len(entry.totals) // TOTAL.itemsize for entry in entries], np.int64)
        opens_cell = np.ones(len(rows), bool)
        opens_cell[1:] = rows["quarter"][1:] != rows["quarter"][:-1]
        entry_starts = np.cumsum(sizes) - sizes
        opens_cell[entry_starts[sizes > 0]] = True
        cell_starts = np.flatnonzero(opens_cell)
        cell_entries = np.searchsorted(entry_starts, cell_starts, side="right") - 1

        self.channels = list(dict.fromkeys([None, *(entry.channel for entry in entries)]))
        codes = {channel: code for code, channel in enumerate(self.channels)}
        self.cell_size = np.diff(cell_starts, append=len(rows))
        self.cell_quarter = rows["quarter"][cell_starts].astype(np.int64)
        self.cell_show = np.array([entry.show_id for entry in entries], np.int64)[cell_entries]
        self.cell_channel = np.array([codes[entry.channel] for entry in entries], np.int64)[cell_entries]
        self.cell_date_only = np.array([entry.date_only for entry in entries], bool)[cell_entries]
        days = [day_number(entry.aired_on) if entry.aired_on else UNDATED for entry in entries]
        self.cell_aired_on = np.array(days, np.int64)[cell_entries]
        self.speaker = rows["speaker"].astype(np.int64)
        # Whole numbers, held as the floats that bincount adds: exact up to 285,000 years.
        self.confirmed_ms = rows["confirmed_ms"].astype(np.float64)
        self.automatic_ms = rows["automatic_ms"].astype(np.float64)


@dataclass(frozen=True)
class Sums:
    keys: list[Integers]  # a column for each dimension
    confirmed_ms: Integers
    automatic_ms: Integers


class Count:
    """The rows of a ledger that a selection keeps."""

    def __init__(self, ledger: Ledger, selection: Selection, spells: Sequence[Spell]) -> None:
        self.ledger, self.selection, self.spells = ledger, selection, spells
        self._sums: dict[tuple[Dimension, ...], Sums] = {}
        dated = ledger.cell_quarter != UNDATED
        local = local_quarters(ledger.cell_quarter[dated], selection.time_zone)
        self.cell_day: Integers = np.full(len(dated), UNDATED)
        self.cell_band = self.cell_day.copy()
        self.cell_day[dated] = local // QUARTERS_A_DAY
        np.copyto(self.cell_day, ledger.cell_aired_on, where=ledger.cell_aired_on != UNDATED)
        self.cell_band[dated] = selection.time_bands.start_at(local)
        self.cell_band[ledger.cell_date_only] = UNDATED

        self.kept = np.repeat(self._kept_cells(dated), ledger.cell_size)
        if selection.speaker_id:
            self.kept &= ledger.speaker == selection.speaker_id
        if selection.status:
            self.kept &= (ledger.confirmed_ms if selection.status == "confirmed" else ledger.automatic_ms) > 0
        if selection.group_id:
            self.kept &= self.groups == selection.group_id
        if "group" in selection.without:
            self.kept &= self.groups == NO_GROUP

    def _kept_cells(self, dated: NDArray[np.bool_]) -> NDArray[np.bool_]:
        ledger, selection = self.ledger, self.selection
        kept = dated.copy() if selection.needs_dates else np.ones_like(dated)
        if selection.first_day:
            kept &= self.cell_day >= day_number(selection.first_day)
        if selection.last_day:
            kept &= self.cell_day <= day_number(selection.last_day)
        if selection.band:
            kept &= self.cell_band == quarter_of_day(selection.band)
        if selection.channel:
            kept &= np.array([name == selection.channel for name in ledger.channels])[ledger.cell_channel]
        if "channel" in selection.without:
            kept &= ledger.cell_channel == ledger.channels.index(None)
        if "date" in selection.without:
            kept &= ~dated
        if "time" in selection.without:
            kept &= self.cell_band == UNDATED
        return kept

    @cached_property
    def groups(self) -> Integers:
        """Each row's group on its day. Undated time is in a group only if the spell has no dates."""
        firsts = [
            UNDATED + bool(s.last_day) if s.first_day is None else day_number(s.first_day)
            for s in self.spells
        ]
        ends = [-UNDATED if s.last_day is None else day_number(s.last_day) + 1 for s in self.spells]
        days, cell_days = np.unique(self.cell_day, return_inverse=True)
        members = {speaker: row for row, speaker in enumerate({spell.speaker_id for spell in self.spells}, 1)}
        table = np.full((len(members) + 1, len(days)), NO_GROUP, np.int32)
        row_of = np.zeros(max([int(self.ledger.speaker.max(initial=0)), *members]) + 1, np.int64)
        row_of[list(members)] = list(members.values())
        for spell, first, end in zip(
            self.spells, days.searchsorted(firsts), days.searchsorted(ends), strict=True
        ):
            table[members[spell.speaker_id], first:end] = spell.group_id
        places = (row_of * len(days))[self.ledger.speaker] + np.repeat(cell_days, self.ledger.cell_size)
        return np.asarray(table.take(places), np.int64)

    def column(self, dimension: Dimension) -> Integers:
        """Every row's key in one dimension, kept or not."""
        if dimension == "speaker":
            return self.ledger.speaker
        if dimension == "group":
            return self.groups
        return np.repeat(self._cell_keys(dimension), self.ledger.cell_size)

    def _cell_keys(self, dimension: Dimension) -> Integers:
        if dimension == "channel":
            return self.ledger.cell_channel
        return self.cell_day if dimension == "day" else self.cell_band

    def _coded(self, dimension: Dimension) -> tuple[Integers, Integers]:
        """A dimension's possible keys, and each row's place among them."""
        if dimension in ("speaker", "group"):
            column = self.column(dimension)
            return np.arange(column.max(initial=0) + 1), column
        keys, places = np.unique(self._cell_keys(dimension), return_inverse=True)
        return keys, np.repeat(places, self.ledger.cell_size)

    def sums(self, by: Sequence[Dimension]) -> Sums:
        """The kept time for each combination of keys that has any."""
        if len(by) > 2:  # about as large as the ledger, so not kept
            return self._add_up(by)
        if tuple(by) not in self._sums:
            self._sums[tuple(by)] = self._add_up(by)
        return self._sums[tuple(by)]

    def _add_up(self, by: Sequence[Dimension]) -> Sums:
        keys, codes = zip(*map(self._coded, by), strict=True)
        shape = [max(len(some), 1) for some in keys]
        rows = slice(None) if self.kept.all() else np.flatnonzero(self.kept)
        bins = codes[0][rows]
        for size, code in zip(shape[1:], codes[1:], strict=True):
            bins = bins * size + code[rows]
        combinations = None
        if np.prod(shape) > len(self.kept):  # too many to give each a bin
            combinations, bins = np.unique(bins, return_inverse=True)
        confirmed = np.bincount(bins, self.ledger.confirmed_ms[rows]) * (self.selection.status != "automatic")
        automatic = np.bincount(bins, self.ledger.automatic_ms[rows]) * (self.selection.status != "confirmed")
        filled = np.flatnonzero(confirmed + automatic)
        places = np.unravel_index(filled if combinations is None else combinations[filled], shape)
        return Sums(
            [some[place] for some, place in zip(keys, places, strict=True)],
            confirmed[filled].astype(np.int64),
            automatic[filled].astype(np.int64),
        )

    @cached_property
    def show_ids(self) -> list[int]:
        """The shows with kept time, in order of that time; undated ones first."""
        ledger = self.ledger
        cells = np.flatnonzero(
            np.logical_or.reduceat(self.kept, np.cumsum(ledger.cell_size) - ledger.cell_size)
        )
        order = np.lexsort((ledger.cell_show[cells], ledger.cell_quarter[cells]))
        return list(dict.fromkeys(ledger.cell_show[cells[order]].tolist()))
