from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.archive.channels.names import asked_name, list_channels
from app.archive.shows.schemas import ShowFilter
from app.archive.shows.service import list_shows, tallies_of
from app.archive.tables.shows import Show
from app.core.records import fetch
from app.core.schemas import Id
from app.features.shows.timeline import lanes_of
from app.pipeline.coverage.measuring import archive_coverage
from app.pipeline.coverage.shows import with_progress
from app.web.access import editor_only
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.templating import render

router = APIRouter(prefix="/shows")
SHOWS_A_PAGE = 30


@router.get("")
def shows(
    request: Request,
    wanted: Annotated[ShowFilter, Query()],
    session: SessionDep,
    paging: PagingDep,
    zone: ZoneDep,
) -> Response:
    coverage = archive_coverage(session)
    page = list_shows(session, wanted, replace(paging, limit=SHOWS_A_PAGE), zone)
    return render(
        request,
        "shows/list.html",
        page=page,
        states=with_progress(session, page.items),
        tallies=tallies_of(session, page.items),
        channels=list_channels(session),
        chosen_channel=asked_name(session, wanted.channel),
        coverage=coverage,
    )


@router.get("/upload")
@editor_only
def upload(request: Request, session: SessionDep) -> Response:
    return render(request, "shows/upload.html", channels=list_channels(session))


@router.get("/{show_id}")
def show(
    request: Request,
    show_id: Id,
    session: SessionDep,
) -> Response:
    coverage = archive_coverage(session)
    [state] = with_progress(session, [fetch(session, Show, show_id)])
    return render(
        request,
        "shows/show.html",
        show=state,
        lanes=lanes_of(session, show_id),
        channels=list_channels(session),
        coverage=coverage,
    )
