"""Who spoke when in one show, as a download."""

from typing import Literal

from fastapi import Response
from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from app.archive.counting.appearances import ShowFacts
from app.archive.tables.segments import COUNTED, Segment
from app.archive.tables.shows import Show
from app.core.subtitles import Cue, webvtt
from app.web.downloads import Separator, attachment, csv_download, file_stem
from celebvoices.matching.rttm import format_rttm

ShowFormat = Literal["csv", "json", "rttm", "vtt"]
SHOW_COLUMNS = ("id", "start", "end", "duration", "speaker_id", "speaker", "status", "confidence")
CLASSIFIERS = ("voiceprint", "gmm_ubm", "svm_gsv", "combined")


def _label(segment: Segment) -> str:
    """A suggestion is not a name yet, so it leaves the product as an unknown voice."""
    if speaker := segment.counted_speaker:
        return speaker.name
    return f"unknown-{(segment.voice or 0) + 1}"


def show_file(session: Session, show: Show, kind: ShowFormat, separator: Separator) -> Response:
    """Who spoke when, strangers included."""
    query = select(Segment).filter_by(show_id=show.id).options(joinedload(Segment.speaker))
    segments = session.scalars(query.order_by(Segment.start_ms, Segment.id)).all()
    stem = file_stem(show.title)
    headers = attachment(stem, kind)
    spans = [(segment.start_ms, segment.end_ms, _label(segment)) for segment in segments]
    if kind == "rttm":
        return Response(format_rttm(stem, spans), media_type="text/plain", headers=headers)
    if kind == "vtt":
        cues = (Cue(start_ms, end_ms, " ".join(name.split()), name) for start_ms, end_ms, name in spans)
        return Response(webvtt(cues), media_type="text/vtt", headers=headers)
    rows = [
        (
            s.id,
            s.start_ms / 1000,
            s.end_ms / 1000,
            s.duration_ms / 1000,
            s.speaker_id if s.status in COUNTED else None,
            label,
            s.status,
            s.confidence,
        )
        for s, (_, _, label) in zip(segments, spans, strict=True)
    ]
    pairs = list(zip(rows, segments, strict=True))
    if kind == "csv":
        scored = [[*row, *map(segment.scores.get, CLASSIFIERS)] for row, segment in pairs]
        return csv_download(stem, [*SHOW_COLUMNS, *CLASSIFIERS], scored, separator)
    document = {
        "show": ShowFacts.model_validate(show),
        "segments": [
            dict(zip(SHOW_COLUMNS, row, strict=True), scores=segment.scores) for row, segment in pairs
        ],
    }
    return Response(to_json(document), media_type="application/json", headers=headers)
