from fastapi import APIRouter, Request, Response
from sqlalchemy import func, select

from app.archive.segments.service import suggested_count
from app.archive.shows.schemas import ShowFilter
from app.archive.shows.service import list_shows
from app.archive.speakers.samples import doubtful_samples
from app.archive.tables.speakers import Speaker
from app.core.paging import Paging
from app.features.home.service import latest_appearances
from app.pipeline.coverage.measuring import archive_coverage
from app.pipeline.coverage.shows import with_progress
from app.web.dependencies import SessionDep, ZoneDep
from app.web.templating import render

router = APIRouter()


@router.get("/")
def home(request: Request, session: SessionDep, zone: ZoneDep) -> Response:
    coverage = archive_coverage(session)
    totals = select(func.count(), func.count(Speaker.model_file), func.sum(Speaker.speech_ms))
    speakers, enrolled, speech_ms = session.execute(totals).one()
    shows = list_shows(session, ShowFilter(), Paging(limit=5), zone).items
    return render(
        request,
        "home/home.html",
        coverage=coverage,
        speakers=speakers,
        enrolled=enrolled,
        speech_ms=speech_ms or 0,
        suggested=suggested_count(session),
        samples=doubtful_samples(session),
        latest=latest_appearances(session),
        shows=with_progress(session, shows),
    )
