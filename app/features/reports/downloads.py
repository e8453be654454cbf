"""Reports as files."""

from collections.abc import Iterator

from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from app.archive.counting import counted
from app.archive.counting.counted import CountedSegment
from app.archive.counting.sources import Source
from app.core.records import batches
from app.features.reports.shortfalls import Shortfalls
from app.features.reports.sources import FrozenSource
from app.features.reports.totals import COLUMNS, Table
from app.pipeline.coverage.schemas import Coverage
from app.web.downloads import CsvResponse, Separator, attachment, csv_download, file_stem


def _stem(kind: str, source: Source) -> str:
    scope = source.scope
    subject = source.roster.speakers.get(scope.speaker_id or 0)
    if isinstance(source, FrozenSource):
        subject = source.frozen.title
    return file_stem(kind, subject, *dict.fromkeys([scope.first_day, scope.last_day]))


def table_csv(table: Table, coverage: Coverage, separator: Separator) -> CsvResponse:
    names = [column for dimension in table.by for column in COLUMNS[dimension]]
    shortfalls = Shortfalls(table, coverage)
    rows = (
        [
            *line.names.values(),
            line.confirmed_ms / 1000,
            line.automatic_ms / 1000,
            line.total_ms / 1000,
            ", ".join(shortfalls.of(line)),
        ]
        for line in table.lines()
    )
    header = [*names, "confirmed_seconds", "automatic_seconds", "total_seconds", "incomplete"]
    return csv_download(_stem("speaking time", table.source), header, rows, separator)


def segments_csv(source: Source, separator: Separator) -> CsvResponse:
    def row(segment: CountedSegment) -> list[object]:
        # Excel reads a time only without an offset, so that has a column of its own.
        aired = segment.aired_at.isoformat(" ", "seconds") if segment.aired_at else ""
        known = aired[:19] if segment.band else aired[:10]
        return [*(vars(segment) | {"aired_at": known}).values(), aired and f"UTC{aired[19:]}"]

    header = [*CountedSegment.model_fields, "utc_offset"]
    return csv_download(_stem("segments", source), header, map(row, counted.every(source)), separator)


def segments_json(source: Source) -> Response:
    def chunks() -> Iterator[bytes]:
        yield b'{"segments":['
        for number, batch in enumerate(batches(counted.every(source))):
            yield (b"," if number else b"") + to_json(batch)[1:-1]
        yield b"]}"

    headers = attachment(_stem("segments", source), "json")
    return StreamingResponse(chunks(), media_type="application/json", headers=headers)
