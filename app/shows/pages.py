from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.access import editor_only
from app.dependencies import SessionDep, ZoneDep
from app.home.service import CoverageDep
from app.paging import PagingDep
from app.records import fetch
from app.schemas import Id
from app.shows.channels import list_channels
from app.shows.models import Show
from app.shows.schemas import ShowFilter
from app.shows.service import list_shows, tallies_of, with_progress
from app.shows.timeline import lanes_of
from app.templating import render

router = APIRouter(prefix="/shows")
SHOWS_A_PAGE = 30


@router.get("")
def shows(
    request: Request,
    wanted: Annotated[ShowFilter, Query()],
    session: SessionDep,
    coverage: CoverageDep,
    paging: PagingDep,
    zone: ZoneDep,
) -> Response:
    page = list_shows(session, wanted, replace(paging, limit=SHOWS_A_PAGE), zone)
    return render(
        request,
        "shows/list.html",
        page=page,
        states=with_progress(session, page.items),
        tallies=tallies_of(session, page.items),
        channels=list_channels(session),
        coverage=coverage,
    )


@router.get("/upload")
@editor_only
def upload(request: Request, session: SessionDep) -> Response:
    return render(request, "shows/upload.html", channels=list_channels(session))


@router.get("/{show_id}")
def show(request: Request, show_id: Id, session: SessionDep, coverage: CoverageDep) -> Response:
    [state] = with_progress(session, [fetch(session, Show, show_id)])
    return render(
        request,
        "shows/show.html",
        show=state,
        lanes=lanes_of(session, show_id),
        channels=list_channels(session),
        coverage=coverage,
    )
