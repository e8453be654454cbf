from fastapi import APIRouter, Response

from app.archive.tables.shows import Show
from app.core.errors import Conflict
from app.core.records import fetch
from app.core.schemas import Id
from app.features.exports import service
from app.web.dependencies import SessionDep
from app.web.downloads import Separator

router = APIRouter(tags=["Exports"])


@router.get("/shows/{show_id}/export.{extension}", response_class=Response)
def export_show(
    session: SessionDep, show_id: Id, extension: service.ShowFormat, separator: Separator = "comma"
) -> Response:
    """Every segment of a show. Voices that are not named or confirmed are called `unknown-N`."""
    show = fetch(session, Show, show_id)
    if show.analysis_id is None:
        raise Conflict(f"This show has no results to export: it is {show.status}. {show.error or ''}".strip())
    return service.show_file(session, show, extension, separator)
