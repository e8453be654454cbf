from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.channels.names import asked_name, list_channels
from app.archive.speakers.groups import list_groups
from app.archive.tables.speakers import Speaker
from app.archive.words.choice import archive_choice
from app.archive.words.schemas import QuoteFilter
from app.archive.words.search import Search
from app.core.errors import Invalid
from app.features.quotes import saved, summary
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.templating import render

router = APIRouter()
Wanted = Annotated[QuoteFilter, Query()]
QUOTES_A_PAGE = 30


def _names(session: Session) -> dict[str, dict[int, str]]:
    speakers = session.execute(select(Speaker.id, Speaker.name).order_by(Speaker.search_name)).all()
    return {"speakers": dict(speakers), "groups": {group.id: group.name for group in list_groups(session)}}


@router.get("/quotes")
def quotes(
    request: Request, wanted: Wanted, session: SessionDep, paging: PagingDep, zone: ZoneDep
) -> Response:
    gaps, page, problem = summary.gaps_of(session, wanted, zone), None, None
    try:
        page = Search(session, wanted, zone).page(replace(paging, limit=QUOTES_A_PAGE))
    except Invalid as error:
        problem = str(error)
    return render(
        request,
        "quotes/search.html",
        wanted=wanted,
        page=page,
        problem=problem,
        gaps=gaps,
        choice=archive_choice(session),
        channels=list_channels(session),
        chosen_channel=asked_name(session, wanted.channel),
        **_names(session),
    )


@router.get("/quotes/chart")
def chart(request: Request, wanted: Wanted, session: SessionDep, zone: ZoneDep) -> Response:
    """It follows the results, which never wait for the count."""
    counts = summary.counts_of(Search(session, wanted, zone))
    unit, columns = summary.over_time(counts, wanted)
    return render(request, "quotes/chart.html", counts=counts, unit=unit, columns=columns)


@router.get("/searches")
def searches(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    return render(request, "quotes/saved.html", page=saved.listing(session, paging), **_names(session))
