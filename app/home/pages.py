from fastapi import APIRouter, Request, Response
from sqlalchemy import func, select

from app.dependencies import SessionDep, ZoneDep
from app.home.service import CoverageDep, latest_appearances
from app.paging import Paging
from app.segments.service import suggested_count
from app.shows.schemas import ShowFilter
from app.shows.service import list_shows, with_progress
from app.speakers.models import Speaker
from app.speakers.samples import doubtful_samples
from app.templating import render

router = APIRouter()


@router.get("/")
def home(request: Request, session: SessionDep, coverage: CoverageDep, zone: ZoneDep) -> Response:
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
