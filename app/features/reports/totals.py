"""A report's table: the sums in reading order, each with its names and the filters that open it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.archive.counting.clock import UNDATED, clock_time, date_of
from app.archive.counting.ledger import NO_GROUP
from app.archive.counting.selection import Dimension
from app.archive.counting.sources import Source
from app.core.paging import Page, Paging
from app.features.reports.schemas import Time

COLUMNS: dict[Dimension, tuple[str, ...]] = {
    "speaker": ("speaker_id", "speaker"),
    "group": ("group_id", "group"),
    "channel": ("channel",),
    "day": ("day",),
    "band": ("band",),
}


def time_of(confirmed_ms: int, automatic_ms: int) -> Time:
    return Time(
        confirmed_seconds=confirmed_ms / 1000,
        automatic_seconds=automatic_ms / 1000,
        total_seconds=(confirmed_ms + automatic_ms) / 1000,
    )


def describe(source: Source, dimension: Dimension, key: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a key is called, by column, and the query parameters that select it."""
    if dimension == "speaker":
        name = source.roster.speakers.get(key, "Deleted speaker")
        return {"speaker_id": key, "speaker": name}, {"speaker_id": key}
    if dimension == "group" and key != NO_GROUP:
        return {"group_id": key, "group": source.roster.groups.get(key)}, {"group_id": key}
    if dimension == "channel" and (channel := source.ledger.channels[key]):
        return {"channel": channel}, {"channel": channel}
    if dimension == "day" and key != UNDATED:
        return {"day": date_of(key)}, {"from": date_of(key), "to": date_of(key)}
    if dimension == "band" and key != UNDATED:
        return {"band": source.selection.time_bands.label(key)}, {"band": clock_time(key)}
    return dict.fromkeys(COLUMNS[dimension]), {
        "without": [{"day": "date", "band": "time"}.get(dimension, dimension)]
    }


@dataclass(frozen=True)
class Line:
    names: dict[str, Any]
    filters: dict[str, Any]
    confirmed_ms: int
    automatic_ms: int

    @property
    def total_ms(self) -> int:
        return self.confirmed_ms + self.automatic_ms


class Table:
    """Days and bands run in order of time; speakers, groups and channels from the most heard."""

    def __init__(self, source: Source, by: Sequence[Dimension]) -> None:
        self.source, self.by = source, by
        self.sums = sums = source.count.sums(by)
        self.confirmed_ms, self.automatic_ms = int(sums.confirmed_ms.sum()), int(sums.automatic_ms.sum())
        totals = sums.confirmed_ms + sums.automatic_ms
        self.total_ms, self.longest_ms = int(totals.sum()), int(totals.max(initial=0))
        ranks: list[NDArray[np.number]] = []
        for dimension, keys in zip(by, sums.keys, strict=True):
            ranks += [keys] if dimension in ("day", "band") else [-np.bincount(keys, totals)[keys], keys]
        self.order = np.lexsort(ranks[::-1])

    def lines(self, first: int = 0, end: int | None = None) -> Iterator[Line]:
        chosen = self.order[first:end]
        columns = (self.sums.confirmed_ms, self.sums.automatic_ms, *self.sums.keys)
        base = self.source.selection.filters()
        for confirmed_ms, automatic_ms, *keys in zip(*(c[chosen].tolist() for c in columns), strict=True):
            names: dict[str, Any] = {}
            filters = base
            for dimension, key in zip(self.by, keys, strict=True):
                called, selecting = describe(self.source, dimension, key)
                names |= called
                without = sorted({*filters.get("without", ()), *selecting.get("without", ())})
                filters = filters | selecting | {"without": without}
            yield Line(names, filters, confirmed_ms, automatic_ms)

    def page(self, paging: Paging) -> Page[Any]:
        [first] = paging.position(int) or [0]
        end = first + paging.limit
        return Page(
            items=list(self.lines(first, end)), next=paging.link(end) if end < len(self.order) else None
        )
