"""Counting the shows whose results are missing or out of date."""

from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Executable, Select, func, select, true
from sqlalchemy.orm import Session

from app.archive.descriptions.outdated import behind_shows, measure_upgrade
from app.archive.tables.shows import Analysis, Show
from app.jobs.presence import abandoned_queues, with_work
from app.pipeline.coverage.schemas import Coverage, Lack
from app.pipeline.matching.progress import ENROLLING, matching_state
from app.pipeline.queues import ANALYSIS, MATCHING, SAMPLES

SHOW_COUNT = select(func.count()).select_from(Show)
PARTLY_HEARD = Show.analysis_id.in_(select(Analysis.id).where(Analysis.partly_heard == true()))


@cache
def lacks() -> dict[Lack, ColumnElement[bool]]:
    # "Not in" keeps the planner off the index of statuses, in which nearly every show is ready.
    ready = Show.status.not_in(["failed", "queued", "analysing"])
    return {
        "failed": Show.status == "failed",
        "pending": Show.status.in_(["queued", "analysing"]),
        "outdated": ready & behind_shows(),
        "partly_heard": ready & PARTLY_HEARD,
    }


def lack_counts(*among: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    counts = (SHOW_COUNT.where(condition, *among).label(lack) for lack, condition in lacks().items())
    return select(ENROLLING.label("is_enrolling"), *counts)


@cache
def _archive_numbers() -> Executable:
    return lack_counts().add_columns(SHOW_COUNT.where(Show.status == "ready").label("ready"))


def measure(session: Session, numbers: Executable, **known: object) -> Coverage:
    # In the order in which work is handed on, so that none slips between two of these reads.
    counted = session.execute(numbers).mappings().one()
    nothing = {"gaps": [], "undated_shows": 0, "suggestions": 0}
    return Coverage.model_validate({**nothing, **counted, "matching": matching_state(session), **known})


def archive_coverage(session: Session) -> Coverage:
    """Of every show, in numbers only.

    Measure it before reading any result: the other way round, a job that ended in between would leave a page
    that lacks its results and yet calls itself complete.
    """
    halted = with_work(session, abandoned_queues(session))
    has_worker = {ANALYSIS.name, SAMPLES.name, MATCHING.name}.isdisjoint(halted)
    found = measure(session, _archive_numbers(), has_worker=has_worker)
    found.upgrade = measure_upgrade(session)
    return found
