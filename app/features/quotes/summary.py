"""What is said about a search as a whole: its matches over time, and what it cannot see."""

from collections import Counter
from datetime import date
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.counting.appearances import ShowFacts
from app.archive.shows.schemas import ShowFilter
from app.archive.shows.service import shows_like
from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript
from app.archive.words.choice import lacks_words
from app.archive.words.schemas import QuoteFilter
from app.archive.words.search import Search
from app.core.periods import Calendar, Period
from app.features.quotes.schemas import Counts, DayCount, WordGaps

NAMED_GAPS = 3


def counts_of(search: Search) -> Counts:
    days, is_complete = search.by_day()
    ordered = sorted(days.items(), key=lambda each: each[0] or date.min)
    return Counts(
        count=days.total(), is_complete=is_complete, days=[DayCount(day=d, count=n) for d, n in ordered]
    )


def over_time(counts: Counts, wanted: QuoteFilter) -> tuple[str, Counter[Period]]:
    """The unit, and a count for each day, month or year, silent ones too."""
    if not (dated := {each.day: each.count for each in counts.days if each.day}):
        return "day", Counter()
    first = wanted.first_day if wanted.first_day and counts.is_complete else min(dated)
    calendar = Calendar(min(first, *dated), max(wanted.last_day or date.min, *dated))
    columns = Counter(dict.fromkeys(calendar.periods, 0))
    for day, count in dated.items():
        columns[calendar.period_of(day)] += count
    return calendar.unit, columns


def gaps_of(session: Session, wanted: QuoteFilter, zone: ZoneInfo) -> WordGaps:
    period = ShowFilter.model_validate(
        wanted.model_dump(include={"channel", "first_day", "last_day", "zone"})
    )
    shows = shows_like(session, period, zone)
    shows = shows.where(Show.id == wanted.show_id) if wanted.show_id else shows
    lacking = shows.where(lacks_words())
    count = session.scalar(lacking.with_only_columns(func.count(Show.id))) or 0
    latest = session.scalars(lacking.order_by(Show.recency, Show.id).limit(NAMED_GAPS)) if count else ()
    unclear = select(func.sum(Transcript.unclear_ms)).where(Transcript.unclear_ms > 0)
    # Adding 0 keeps the planner to the index.
    unclear_ms = session.scalar(unclear.where((Transcript.show_id + 0).in_(shows.with_only_columns(Show.id))))
    return WordGaps(
        shows=count,
        latest=list(map(ShowFacts.model_validate, latest)),
        unclear_seconds=(unclear_ms or 0) / 1000,
    )
