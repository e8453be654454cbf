"""Which shows a report rests on, so that a failed show never reads as a silent speaker."""

import math

import numpy as np
from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session

from app.matching.state import matching_state
from app.reports.schemas import Coverage, Gap
from app.reports.selection import Selection
from app.reports.sources import Source
from app.segments.models import Tally
from app.shows.models import Show

GAPS_LISTED = 100
ASSUMED_LENGTH_MS = 3_600_000  # of a show that was never decoded, and may run on into the period


def coverage(session: Session, source: Source) -> Coverage:
    if source.frozen:
        return Coverage.model_validate(source.frozen.coverage)
    selection = source.selection
    start, end = selection.period_ms
    airings = source.airings
    kept = np.ones(len(airings), bool)
    if _on_channel(selection):
        kept &= airings["channel"] == selection.channel
    if selection.needs_dates:
        kept &= (airings["start_ms"] + airings["duration_ms"] > start) & (airings["start_ms"] < end)
    if "date" in selection.without:
        kept &= np.isnan(airings["start_ms"])

    suggestions = int(airings["suggestions"][kept].sum())
    if selection.speaker_id:
        own = select(Tally.show_id, Tally.suggested_count).filter_by(speaker_id=selection.speaker_id)
        show_ids = set(airings["show_id"][kept].tolist())
        suggested = session.execute(own.where(Tally.suggested_count > 0))
        suggestions = sum(count for show_id, count in suggested if show_id in show_ids)

    def number(*conditions: ColumnElement[bool]) -> int:
        return session.scalar(select(func.count(Show.id)).where(*_on_channel(selection), *conditions)) or 0

    gaps: list[Gap] = []
    numbers = []
    for statuses in (["failed"], ["queued", "analysing"]):
        conditions = Show.status.in_(statuses), *_in_period(selection)
        listed = select(Show).where(*_on_channel(selection), *conditions).order_by(Show.recency, Show.id)
        shows = session.scalars(listed.limit(GAPS_LISTED)).all()
        gaps += map(Gap.model_validate, shows)
        numbers.append(len(shows) if len(shows) < GAPS_LISTED else number(*conditions))
    unplaced: ColumnElement[bool] = Show.aired_at.is_(None)
    if selection.band:
        unplaced |= and_(Show.date_only, *_in_period(selection))
    return Coverage(
        analysed_shows=int(kept.sum()),
        failed_shows=numbers[0],
        pending_shows=numbers[1],
        gaps=gaps,
        undated_shows=number(unplaced) if selection.needs_dates else 0,
        suggestions=suggestions,
        matching=matching_state(session).pending,
    )


def _on_channel(selection: Selection) -> list[ColumnElement[bool]]:
    return [Show.channel == selection.channel] if selection.channel or "channel" in selection.without else []


def _in_period(selection: Selection) -> list[ColumnElement[bool]]:
    start, end = selection.period_ms
    aired_ms = Show.recency * -1000
    conditions: list[ColumnElement[bool]] = [Show.aired_at.is_(None)] if "date" in selection.without else []
    if selection.needs_dates:
        conditions.append(Show.aired_at.is_not(None))
    if math.isfinite(start):
        conditions.append(aired_ms + func.coalesce(Show.duration_ms, ASSUMED_LENGTH_MS) > start)
    if math.isfinite(end):
        conditions.append(aired_ms < end)
    return conditions
