"""The shape of the chart of speaking time over the days."""

from dataclasses import dataclass
from datetime import date

from app.archive.counting.clock import UNDATED, date_of
from app.core.periods import Calendar
from app.features.reports.totals import Table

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
    calendar = Calendar(first, last)
    columns = {period: Column(*period) for period in calendar.periods}
    for day, confirmed_ms, automatic_ms in days:
        column = columns[calendar.period_of(day)]
        column.confirmed_ms += confirmed_ms
        column.automatic_ms += automatic_ms
    highest = max(column.confirmed_ms + column.automatic_ms for column in columns.values())
    top_ms = next(step * 2000 for step in _STEPS_SECONDS if step * 2000 >= highest)
    return Chart(calendar.unit, list(columns.values()), top_ms)
