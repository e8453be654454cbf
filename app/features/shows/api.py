from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.archive.listings.conventions import complete_details
from app.archive.shows import service
from app.archive.shows.schemas import AnalysisRequest, ShowDetails, ShowFilter
from app.archive.tables.shows import Show
from app.core.paging import Page
from app.core.records import fetch
from app.core.schemas import Id
from app.pipeline.coverage.shows import ShowOut, with_progress
from app.web.access import large_body
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.multipart import Uploaded, upload_body

router = APIRouter(tags=["Shows"])


@router.post("/shows", status_code=202, openapi_extra=upload_body(ShowDetails))
@large_body
def add_show(upload: Uploaded, response: Response, session: SessionDep, zone: ZoneDep) -> ShowOut:
    """Upload a show, then poll it until it is `ready` or `failed`.

    The same bytes give the show that is already there, with the header `Show-Duplicate: true`. With another
    channel or air time they are a repeat: it counts again, and shares the analysis.
    """
    details = complete_details(session, ShowDetails.model_validate(upload.fields), upload.filename, zone)
    show, is_new = service.accept_show(
        session,
        upload.path,
        filename=upload.filename,
        sha256=upload.sha256,
        title=details.title,
        channel=details.channel,
        aired_at=details.air_time(zone),
        date_only=details.date_only,
    )
    if not is_new:
        response.headers["Show-Duplicate"] = "true"
    return with_progress(session, [show])[0]


@router.get("/shows")
def list_shows(
    wanted: Annotated[ShowFilter, Query()], session: SessionDep, paging: PagingDep, zone: ZoneDep
) -> Page[ShowOut]:
    """Newest first: by air time, or by arrival when there is none."""
    page = service.list_shows(session, wanted, paging, zone)
    return Page(items=with_progress(session, page.items), next=page.next)


@router.get("/shows/{show_id}")
def get_show(show_id: Id, session: SessionDep) -> ShowOut:
    """`ready` includes matching against every sample that was accepted before the upload."""
    return with_progress(session, [fetch(session, Show, show_id)])[0]


@router.patch("/shows/{show_id}")
def edit_show(show_id: Id, details: ShowDetails, session: SessionDep, zone: ZoneDep) -> ShowOut:
    """Changes the fields that are given. Null clears the channel or the air time."""
    return with_progress(session, [service.edit_show(session, show_id, details, zone)])[0]


@router.delete("/shows/{show_id}", status_code=204)
def delete_show(show_id: Id, session: SessionDep) -> None:
    """Deletes its segments, reviews and files, but never an original that was imported in place."""
    service.delete_show(session, show_id)


@router.post("/shows/{show_id}/analysis", status_code=202)
def analyse_again(show_id: Id, session: SessionDep, request: AnalysisRequest | None = None) -> ShowOut:
    """Analyse the show again, from another audio track if one is given. Its reviews are kept."""
    show = service.analyse_again(session, show_id, request.track if request else None)
    return with_progress(session, [show])[0]
