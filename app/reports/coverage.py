"""Which shows and speakers results rest on, so that a failed show never reads as a silent speaker."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Executable, Select, and_, case, exists, func, or_, select, true
from sqlalchemy.orm import Session

from app.matching.outdated import behind_shows, measure_upgrade
from app.matching.state import ENROLLING, matching_state
from app.reports.clock import day_number
from app.reports.ledger import Spell
from app.reports.schemas import ASSUMED_LENGTH_MS, Coverage, Gap, Lack, Unsearched
from app.reports.selection import Selection
from app.reports.sources import Source
from app.segments.models import Tally
from app.shows.models import Analysis, Show
from app.speakers.models import Sample, Speaker

GAPS_LISTED = 100

_SHOWS = select(func.count()).select_from(Show)
_PARTLY_HEARD = Show.analysis_id.in_(select(Analysis.id).where(Analysis.partly_heard == true()))
_LENGTH_MS = case(
    (
        or_(Show.duration_ms.is_(None), _PARTLY_HEARD & (Show.duration_ms < ASSUMED_LENGTH_MS)),
        ASSUMED_LENGTH_MS,
    ),
    else_=Show.duration_ms,
)


@cache
def _lacks() -> dict[Lack, ColumnElement[bool]]:
    # "Not in" keeps the planner off the index of statuses, in which nearly every show is ready.
    ready = Show.status.not_in(["failed", "queued", "analysing"])
    return {
        "failed": Show.status == "failed",
        "pending": Show.status.in_(["queued", "analysing"]),
        "outdated": ready & behind_shows(),
        "partly_heard": ready & _PARTLY_HEARD,
    }


def _numbers(*among: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    counts = (_SHOWS.where(condition, *among).label(lack) for lack, condition in _lacks().items())
    return select(ENROLLING.label("is_enrolling"), *counts)


@cache
def _archive_numbers() -> Executable:
    return _numbers().add_columns(_SHOWS.where(Show.status == "ready").label("ready"))


def _measure(session: Session, numbers: Executable, **known: object) -> Coverage:
    # In the order in which work is handed on, so that none slips between two of these reads.
    counted = session.execute(numbers).mappings().one()
    return Coverage.model_validate({**counted, "matching": matching_state(session), **known})


def archive_coverage(session: Session, has_worker: bool) -> Coverage:
    """Of every show, in numbers only."""
    found = _measure(session, _archive_numbers(), has_worker=has_worker)
    found.upgrade = measure_upgrade(session)
    return found


def coverage(session: Session, source: Source) -> Coverage:
    """Of a report's period, channel and speakers, with the shows and speakers that it lacks."""
    if source.frozen:
        return Coverage.model_validate(source.frozen.coverage)
    selection = source.selection
    kept = _analysed(source)
    among = [*_on_channel(selection), *_in_period(selection)]
    found = _measure(
        session, _numbers(*among), ready=int(kept.sum()), suggestions=_suggestions(session, source, kept)
    )
    listed = select(Show, _LENGTH_MS).where(*among).order_by(Show.recency, Show.id).limit(GAPS_LISTED)
    found.gaps = [
        Gap.reading(show, lack=lack, seconds=length_ms / 1000)
        for lack, condition in _lacks().items()
        if getattr(found, lack)
        for show, length_ms in session.execute(listed.where(condition))
    ]
    found.undated_shows = session.execute(_unplaced(selection)).scalar_one() if selection.needs_dates else 0
    found.speakers_without_sample = _unsearched(session, source)
    return found


def _analysed(source: Source) -> NDArray[np.bool_]:
    """Which of the source's airings lie in its selection."""
    selection, airings = source.selection, source.airings
    kept = np.ones(len(airings), bool)
    if _on_channel(selection):
        kept &= airings["channel"] == selection.channel
    undated, timed = np.isnan(airings["start_ms"]), np.isnan(airings["day"])
    if selection.needs_dates:
        start, end = selection.period_ms
        first = day_number(selection.first_day) if selection.first_day else -math.inf
        last = day_number(selection.last_day) if selection.last_day else math.inf
        kept &= np.where(
            timed,
            (airings["start_ms"] + airings["duration_ms"] > start) & (airings["start_ms"] < end),
            (airings["day"] >= first) & (airings["day"] <= last),
        )
    if "date" in selection.without:
        kept &= undated
    if "time" in selection.without:
        kept &= undated | ~timed
    return kept


def _suggestions(session: Session, source: Source, kept: NDArray[np.bool_]) -> int:
    if not source.selection.speaker_id:
        return int(source.airings["suggestions"][kept].sum())
    own = select(Tally.show_id, Tally.suggested_count).filter_by(speaker_id=source.selection.speaker_id)
    show_ids = set(source.airings["show_id"][kept].tolist())
    suggested = session.execute(own.where(Tally.suggested_count > 0))
    return sum(count for show_id, count in suggested if show_id in show_ids)


def _unplaced(selection: Selection) -> Select[int]:
    unplaced: ColumnElement[bool] = Show.aired_at.is_(None)
    if selection.band:
        unplaced |= and_(Show.date_only, *_in_period(selection))
    return _SHOWS.where(*_on_channel(selection), unplaced)


def _unsearched(session: Session, source: Source) -> list[Unsearched]:
    """One whose sample is still queued is told of as pending matching."""
    selection = source.selection
    waits = exists().where(Sample.speaker_id == Speaker.id, Sample.status == "queued")
    query = select(Speaker.id, Speaker.name).where(Speaker.model_file.is_(None), ~waits)
    if selection.speaker_id:
        query = query.where(Speaker.id == selection.speaker_id)
    if selection.group_id:
        spells = [s for s in source.roster.spells if s.group_id == selection.group_id]
        query = query.where(Speaker.id.in_({s.speaker_id for s in spells if _reaches(s, selection)}))
    return [Unsearched.model_validate(row) for row in session.execute(query.order_by(Speaker.search_name))]


def _reaches(spell: Spell, selection: Selection) -> bool:
    bounds = (spell.first_day, selection.last_day), (selection.first_day, spell.last_day)
    return all(first <= last for first, last in bounds if first and last)


def _on_channel(selection: Selection) -> list[ColumnElement[bool]]:
    return [Show.channel == selection.channel] if selection.channel or "channel" in selection.without else []


def _in_period(selection: Selection) -> list[ColumnElement[bool]]:
    start, end = selection.period_ms
    aired_ms = Show.recency * -1000
    conditions: list[ColumnElement[bool]] = [Show.aired_at.is_(None)] if "date" in selection.without else []
    if "time" in selection.without:
        conditions.append(or_(Show.aired_at.is_(None), Show.date_only))
    if selection.needs_dates:
        conditions.append(Show.aired_at.is_not(None))
    timed = Show.aired_on.is_(None)
    if selection.first_day:
        conditions.append(or_(Show.aired_on >= selection.first_day, timed & (aired_ms + _LENGTH_MS > start)))
    if selection.last_day:
        conditions.append(or_(Show.aired_on <= selection.last_day, timed & (aired_ms < end)))
    return conditions
