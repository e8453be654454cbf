from datetime import date, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response
from sqlalchemy.orm import Session

from app.archive.counting import counted
from app.archive.counting.selection import Selection, query_string
from app.archive.counting.sources import Source
from app.archive.segments.schemas import Day
from app.archive.words.reading import said_in
from app.core.schemas import Blank
from app.features.reports import charts, daily, frozen
from app.features.reports.coverage import coverage
from app.features.reports.schemas import Breakdown, Freezing
from app.features.reports.sources import open_source
from app.features.reports.totals import Table
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.templating import redirect, render

router = APIRouter(prefix="/reports")

SEGMENTS_IN_A_DAILY_REPORT = 500
"""Past this, a report on many speakers gives each appearance without its segments; or, past as many
appearances, without its quote."""


def _context(session: Session, source: Source) -> dict[str, Any]:
    """A report's times are in its own zone, which need not be the reader's."""
    return {
        "source": source,
        "selection": source.selection,
        "report_zone": source.selection.time_zone,
        "coverage": coverage(session, source),
        "query_string": query_string,
    }


def _periods(today: date) -> dict[str, tuple[date | None, date | None]]:
    month, yesterday = today.replace(day=1), today - timedelta(1)
    return {
        "Yesterday": (yesterday, yesterday),
        "Last 7 days": (today - timedelta(6), today),
        "This month": (month, today),
        "Last month": ((month - timedelta(1)).replace(day=1), month - timedelta(1)),
        "This year": (month.replace(month=1), today),
        "All time": (None, None),
    }


@router.get("")
def speaking_time(
    request: Request,
    session: SessionDep,
    zone: ZoneDep,
    wanted: Annotated[Breakdown, Query()],
    paging: PagingDep,
) -> Response:
    source = open_source(session, wanted, zone)
    table = Table(source, wanted.by)
    return render(
        request,
        "reports/speaking_time.html",
        table=table,
        page=table.page(paging),
        chart=charts.over_time(table if wanted.by == ["day"] else Table(source, ["day"])),
        periods=_periods(datetime.now(source.selection.time_zone).date()),
        **_context(session, source),
    )


@router.get("/segments")
def counted_segments(
    request: Request,
    session: SessionDep,
    zone: ZoneDep,
    wanted: Annotated[Selection, Query()],
    paging: PagingDep,
) -> Response:
    source = open_source(session, wanted, zone)
    page = counted.page(session, source, paging)
    return render(
        request,
        "reports/segments.html",
        table=Table(source, ["channel"]),
        page=page,
        **_context(session, source),
    )


@router.get("/daily")
def daily_report(
    request: Request,
    session: SessionDep,
    zone: ZoneDep,
    wanted: Annotated[Selection, Query()],
    day: Annotated[Day | None, Blank] = None,
) -> Response:
    day = day or datetime.now(wanted.zone or zone).date() - timedelta(1)
    source = open_source(session, wanted.model_copy(update={"first_day": day, "last_day": day}), zone)
    appearances = daily.appearances(session, source)
    segment_count = sum(len(each.segments) for own in appearances.values() for each in own)
    quoted = [each.longest[1] for own in appearances.values() for each in own]
    return render(
        request,
        "reports/daily.html",
        said=said_in(session, quoted) if len(quoted) <= SEGMENTS_IN_A_DAILY_REPORT else {},
        day=day,
        one_day=timedelta(1),
        table=Table(source, ["speaker"]),
        appearances=appearances,
        latest_day=None if appearances else daily.latest_day(open_source(session, wanted, zone)),
        detailed=wanted.speaker_id or segment_count <= SEGMENTS_IN_A_DAILY_REPORT,
        **_context(session, source),
    )


@router.get("/frozen")
def frozen_reports(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    return render(request, "reports/frozen.html", page=frozen.listing(session, paging))


@router.post("/frozen")
def freeze(
    request: Request, session: SessionDep, zone: ZoneDep, wanted: Annotated[Freezing, Form()]
) -> Response:
    return redirect(
        request, f"/reports?{frozen.freeze(session, wanted, zone).query}", "The report is frozen."
    )
