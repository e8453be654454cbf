from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.archive.segments.schemas import ArchiveFilter
from app.archive.segments.service import list_segments, suggested_count
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.records import fetch
from app.features.reviews.precision import FEWEST_REVIEWS, TARGET_PRECISION, measure_precision
from app.pipeline.coverage.measuring import archive_coverage
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.templating import render

router = APIRouter(prefix="/review")
QUEUE_LENGTH = 30


@router.get("")
def queue(
    request: Request,
    wanted: Annotated[ArchiveFilter, Query()],
    session: SessionDep,
    paging: PagingDep,
    zone: ZoneDep,
) -> Response:
    """Suggestions; or with `status=named` the automatic names, to measure their precision."""
    coverage = archive_coverage(session)
    wanted.status = ["named"] if wanted.status == ["named"] else ["suggested"]
    paging = replace(paging, limit=QUEUE_LENGTH)
    return render(
        request,
        "reviews/queue.html",
        page=list_segments(session, wanted, paging, speaker_id=wanted.speaker_id, zone=zone),
        checking=wanted.status == ["named"],
        speaker=fetch(session, Speaker, wanted.speaker_id) if wanted.speaker_id else None,
        show=fetch(session, Show, wanted.show_id) if wanted.show_id else None,
        suggested=suggested_count(session),
        coverage=coverage,
    )


@router.get("/precision")
def precision(
    request: Request, session: SessionDep, target: Annotated[float, Query(ge=0.5, le=1)] = TARGET_PRECISION
) -> Response:
    return render(
        request,
        "reviews/precision.html",
        measured=measure_precision(session, target),
        fewest=FEWEST_REVIEWS,
        suggested=suggested_count(session),
    )
