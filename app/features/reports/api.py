from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from app.archive.counting import counted
from app.archive.counting.counted import CountedSegment
from app.archive.counting.selection import Selection, query_string
from app.archive.counting.sources import RULE
from app.core.paging import Page
from app.core.schemas import Id
from app.features.reports import downloads, frozen
from app.features.reports.coverage import coverage
from app.features.reports.schemas import Breakdown, Freezing, FrozenOut, Line, Report
from app.features.reports.sources import get_frozen, open_source
from app.features.reports.totals import Table, time_of
from app.web.access import admin_only
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.downloads import CsvResponse, Separator

router = APIRouter()

SelectionQuery = Annotated[Selection, Query()]
BreakdownQuery = Annotated[Breakdown, Query()]


@router.get("/reports/speaking-time", tags=["Reports"], response_model_exclude_unset=True, description=RULE)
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


@router.get("/reports/speaking-time.csv", tags=["Reports"], response_class=CsvResponse)
def speaking_time_csv(
    session: SessionDep, zone: ZoneDep, wanted: BreakdownQuery, separator: Separator = "comma"
) -> CsvResponse:
    """Every row of the report. Without filters: all named and confirmed time, in undated shows too."""
    source = open_source(session, wanted, zone)
    return downloads.table_csv(Table(source, wanted.by), coverage(session, source), separator)


@router.get("/reports/segments", tags=["Reports"])
def counted_segments(
    session: SessionDep, zone: ZoneDep, wanted: SelectionQuery, paging: PagingDep
) -> Page[CountedSegment]:
    """The segments behind a figure, in order of airing. Their seconds add up to it."""
    return counted.page(session, open_source(session, wanted, zone), paging)


@router.get("/reports/segments.csv", tags=["Reports"], response_class=CsvResponse)
def counted_segments_csv(
    session: SessionDep, zone: ZoneDep, wanted: SelectionQuery, separator: Separator = "comma"
) -> CsvResponse:
    return downloads.segments_csv(open_source(session, wanted, zone), separator)


@router.post("/reports/frozen", tags=["Reports"], status_code=201)
def freeze_report(session: SessionDep, zone: ZoneDep, wanted: Freezing) -> FrozenOut:
    """Keep a report as it is now. Read it by adding `frozen=ID` to any of the report's routes."""
    return frozen.summary(frozen.freeze(session, wanted, zone))


@router.get("/reports/frozen", tags=["Reports"])
def list_frozen_reports(session: SessionDep, paging: PagingDep) -> Page[FrozenOut]:
    return frozen.listing(session, paging).map(frozen.summary)


@router.get("/reports/frozen/{report_id}", tags=["Reports"])
def get_frozen_report(session: SessionDep, report_id: Id) -> FrozenOut:
    return frozen.summary(get_frozen(session, report_id))


@router.delete("/reports/frozen/{report_id}", tags=["Reports"], status_code=204)
@admin_only
def delete_frozen_report(session: SessionDep, report_id: Id) -> None:
    frozen.delete(session, report_id)


@router.get("/speakers/{speaker_id}/export.{extension}", tags=["Exports"], response_class=Response)
def export_speaker(
    session: SessionDep,
    zone: ZoneDep,
    speaker_id: Id,
    extension: Literal["csv", "json"],
    separator: Separator = "comma",
) -> Response:
    """Every named and confirmed segment of a speaker, as `/reports/segments` gives them."""
    source = open_source(session, Selection.model_validate({"speaker_id": speaker_id}), zone)
    return (
        downloads.segments_csv(source, separator) if extension == "csv" else downloads.segments_json(source)
    )
