from typing import Annotated

from fastapi import APIRouter, Query

from app.access import admin_only
from app.dependencies import SessionDep, ZoneDep
from app.exports import service as exports
from app.exports.downloads import CsvResponse, Separator
from app.paging import Page, PagingDep
from app.reports import frozen, passages
from app.reports.coverage import coverage
from app.reports.schemas import RULE, Breakdown, Freezing, FrozenOut, Line, Passage, Report
from app.reports.selection import Selection, query_string
from app.reports.sources import get_frozen, open_source
from app.reports.totals import Table, time_of
from app.schemas import Id

router = APIRouter(prefix="/reports", tags=["Reports"])

SelectionQuery = Annotated[Selection, Query()]
BreakdownQuery = Annotated[Breakdown, Query()]


@router.get("/speaking-time", response_model_exclude_unset=True, description=RULE)
def speaking_time(session: SessionDep, zone: ZoneDep, wanted: BreakdownQuery, paging: PagingDep) -> Report:
    source = open_source(session, wanted, zone)
    table = Table(source, wanted.by)
    page = table.page(paging)
    lines = [
        Line(
            **line.names,
            **dict(time_of(line.confirmed_ms, line.automatic_ms)),
            segments_url=f"/api/v1/reports/segments?{query_string(line.filters)}",
        )
        for line in page.items
    ]
    return Report(
        items=lines,
        next=page.next,
        selection=source.scope.filters(),
        by=wanted.by,
        total=time_of(table.confirmed_ms, table.automatic_ms),
        coverage=coverage(session, source),
        rule=source.rule,
    )


@router.get("/speaking-time.csv", response_class=CsvResponse)
def speaking_time_csv(
    session: SessionDep, zone: ZoneDep, wanted: BreakdownQuery, separator: Separator = "comma"
) -> CsvResponse:
    """Every row of the report. Without filters: all named and confirmed time, in undated shows too."""
    source = open_source(session, wanted, zone)
    return exports.table_csv(Table(source, wanted.by), coverage(session, source), separator)


@router.get("/segments")
def counted_segments(
    session: SessionDep, zone: ZoneDep, wanted: SelectionQuery, paging: PagingDep
) -> Page[Passage]:
    """The segments behind a figure, in order of airing. Their seconds add up to it."""
    return passages.page(session, open_source(session, wanted, zone), paging)


@router.get("/segments.csv", response_class=CsvResponse)
def counted_segments_csv(
    session: SessionDep, zone: ZoneDep, wanted: SelectionQuery, separator: Separator = "comma"
) -> CsvResponse:
    return exports.passages_csv(open_source(session, wanted, zone), separator)


@router.post("/frozen", status_code=201)
def freeze_report(session: SessionDep, zone: ZoneDep, wanted: Freezing) -> FrozenOut:
    """Keep a report as it is now. Read it by adding `frozen=ID` to any of the report's routes."""
    return frozen.summary(frozen.freeze(session, wanted, zone))


@router.get("/frozen")
def list_frozen_reports(session: SessionDep, paging: PagingDep) -> Page[FrozenOut]:
    return frozen.listing(session, paging).map(frozen.summary)


@router.get("/frozen/{report_id}")
def get_frozen_report(session: SessionDep, report_id: Id) -> FrozenOut:
    return frozen.summary(get_frozen(session, report_id))


@router.delete("/frozen/{report_id}", status_code=204)
@admin_only
def delete_frozen_report(session: SessionDep, report_id: Id) -> None:
    frozen.delete(session, report_id)
