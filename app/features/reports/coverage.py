"""Which shows and speakers results rest on, so that a failed show never reads as a silent speaker."""

import math

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Select, and_, case, exists, or_, select
from sqlalchemy.orm import Session

from app.archive.counting.clock import day_number
from app.archive.counting.ledger import Spell
from app.archive.counting.selection import Selection
from app.archive.counting.sources import Source
from app.archive.tables.channels import Channel
from app.archive.tables.segments import Tally
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample, Speaker
from app.features.reports.sources import FrozenSource
from app.pipeline.coverage.measuring import (
    PARTLY_HEARD,
    SHOW_COUNT,
    lack_counts,
    lacks,
    measure,
)
from app.pipeline.coverage.schemas import ASSUMED_LENGTH_MS, Coverage, Gap, Unsearched

GAPS_LISTED = 100

_LENGTH_MS = case(
    (
        or_(Show.duration_ms.is_(None), PARTLY_HEARD & (Show.duration_ms < ASSUMED_LENGTH_MS)),
        ASSUMED_LENGTH_MS,
    ),
    else_=Show.duration_ms,
)


def coverage(session: Session, source: Source) -> Coverage:
    """Of a report's period, channel and speakers, with the shows and speakers that it lacks."""
    if isinstance(source, FrozenSource):
        return Coverage.model_validate(source.frozen.coverage)
    selection = source.selection
    kept = _analysed(source)
    among = [*_on_channel(selection), *_in_period(selection)]
    found = measure(
        session, lack_counts(*among), ready=int(kept.sum()), suggestions=_suggestions(session, source, kept)
    )
    listed = select(Show, _LENGTH_MS).where(*among).order_by(Show.recency, Show.id).limit(GAPS_LISTED)
    found.gaps = [
        Gap.reading(show, lack=lack, seconds=length_ms / 1000)
        for lack, condition in lacks().items()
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
    return SHOW_COUNT.where(*_on_channel(selection), unplaced)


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
    if selection.channel:
        return [Show.channel_id == select(Channel.id).filter_by(name=selection.channel).scalar_subquery()]
    return [Show.channel_id.is_(None)] if "channel" in selection.without else []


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
