"""The shape of the chart of speaking time over the days."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from app.archive.counting.clock import UNDATED, date_of
from app.features.reports.totals import Table

MOST_COLUMNS = 93
_STEPS_SECONDS = (
    1,
    5,
    15,
    30,
    60,
    120,
    300,
    600,
    900,
    1800,
    *(3600 * n * 10**k for k in range(7) for n in (1, 2, 5)),
)


@dataclass
class Column:
    label: str
    first_day: date
    last_day: date
    confirmed_ms: int = 0
    automatic_ms: int = 0


@dataclass(frozen=True)
class Chart:
    unit: str
    columns: list[Column]
    top_ms: int
    """The top of the axis: twice a round length of time."""


@lru_cache(maxsize=4096)
def _span(day: date, unit: str) -> tuple[str, date]:
    """The name and last day of the day, month or year that holds `day`."""
    if unit == "day":
        return f"{day.day} {day:%b %Y}", day
    if unit == "month":
        following = (day.replace(day=28) + timedelta(4)).replace(day=1)
        return f"{day:%b %Y}", following - timedelta(1)
    return str(day.year), date(day.year, 12, 31)


def over_time(by_day: Table) -> Chart | None:
    """A column for each day, month or year, silent ones too. None when there is one day or less to show."""
    sums, scope = by_day.sums, by_day.source.scope
    rows = zip(sums.keys[0].tolist(), sums.confirmed_ms.tolist(), sums.automatic_ms.tolist(), strict=True)
    days = [(date_of(day), confirmed, automatic) for day, confirmed, automatic in rows if day != UNDATED]
    if not days:
        return None
    first, last = scope.first_day or days[0][0], scope.last_day or days[-1][0]
    if first == last:
        return None
    length = (last - first).days
    unit = "day" if length < MOST_COLUMNS else "month" if length < MOST_COLUMNS * 30 else "year"
    columns: dict[str, Column] = {}
    day = first
    while day <= last:
        label, end = _span(day, unit)
        columns[label] = Column(label, day, min(end, last))
        day = end + timedelta(1)
    for day, confirmed_ms, automatic_ms in days:
        column = columns[_span(day, unit)[0]]
        column.confirmed_ms += confirmed_ms
        column.automatic_ms += automatic_ms
    highest = max(column.confirmed_ms + column.automatic_ms for column in columns.values())
    top_ms = next(step * 2000 for step in _STEPS_SECONDS if step * 2000 >= highest)
    return Chart(unit, list(columns.values()), top_ms)
