"""Turns reports, speakers and shows into downloads."""

from collections.abc import Iterator
from typing import Literal

from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from app.exports.downloads import CsvResponse, Separator, attachment, csv_download, file_stem
from app.exports.formats import Turn, webvtt
from app.records import batches
from app.reports import passages
from app.reports.schemas import Coverage, Passage
from app.reports.shortfalls import Shortfalls
from app.reports.sources import Source
from app.reports.totals import COLUMNS, Table
from app.segments.models import COUNTED, Segment
from app.shows.models import Show
from celebvoices.matching.rttm import format_rttm

ShowFormat = Literal["csv", "json", "rttm", "vtt"]
SHOW_COLUMNS = ("id", "start", "end", "duration", "speaker_id", "speaker", "status", "confidence")
CLASSIFIERS = ("voiceprint", "gmm_ubm", "svm_gsv", "combined")


def _stem(kind: str, source: Source) -> str:
    scope = source.scope
    subject = source.frozen.title if source.frozen else source.roster.speakers.get(scope.speaker_id or 0)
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


def passages_csv(source: Source, separator: Separator) -> CsvResponse:
    def row(passage: Passage) -> list[object]:
        # Excel reads a time only without an offset, so that has a column of its own.
        aired = passage.aired_at.isoformat(" ", "seconds") if passage.aired_at else ""
        known = aired[:19] if passage.band else aired[:10]
        return [*(vars(passage) | {"aired_at": known}).values(), aired and f"UTC{aired[19:]}"]

    header = [*Passage.model_fields, "utc_offset"]
    return csv_download(_stem("segments", source), header, map(row, passages.every(source)), separator)


def passages_json(source: Source) -> Response:
    def chunks() -> Iterator[bytes]:
        yield b'{"segments":['
        for number, batch in enumerate(batches(passages.every(source))):
            yield (b"," if number else b"") + to_json(batch)[1:-1]
        yield b"]}"

    headers = attachment(_stem("segments", source), "json")
    return StreamingResponse(chunks(), media_type="application/json", headers=headers)


def _label(segment: Segment) -> str:
    """A suggestion is not a name yet, so it leaves the product as an unknown voice."""
    if segment.speaker and segment.status in COUNTED:
        return segment.speaker.name
    return f"unknown-{(segment.voice or 0) + 1}"


def show_file(session: Session, show: Show, kind: ShowFormat, separator: Separator) -> Response:
    """Who spoke when, strangers included."""
    query = select(Segment).filter_by(show_id=show.id).options(joinedload(Segment.speaker))
    segments = session.scalars(query.order_by(Segment.start_ms, Segment.id)).all()
    stem = file_stem(show.title)
    headers = attachment(stem, kind)
    turns = [Turn(segment.start_ms, segment.end_ms, _label(segment)) for segment in segments]
    if kind == "rttm":
        return Response(format_rttm(stem, turns), media_type="text/plain", headers=headers)
    if kind == "vtt":
        return Response(webvtt(turns), media_type="text/vtt", headers=headers)
    rows = [
        (
            s.id,
            s.start_ms / 1000,
            s.end_ms / 1000,
            s.duration_ms / 1000,
            s.speaker_id if s.status in COUNTED else None,
            turn.label,
            s.status,
            s.confidence,
        )
        for s, turn in zip(segments, turns, strict=True)
    ]
    pairs = list(zip(rows, segments, strict=True))
    if kind == "csv":
        scored = [[*row, *map(segment.scores.get, CLASSIFIERS)] for row, segment in pairs]
        return csv_download(stem, [*SHOW_COLUMNS, *CLASSIFIERS], scored, separator)
    document = {
        "show": {
            name: getattr(show, name)
            for name in ("id", "title", "channel", "aired_at", "aired_on", "date_only")
        },
        "segments": [
            dict(zip(SHOW_COLUMNS, row, strict=True), scores=segment.scores) for row, segment in pairs
        ],
    }
    return Response(to_json(document), media_type="application/json", headers=headers)
