from typing import Literal

from fastapi import APIRouter, Response

from app.dependencies import SessionDep, ZoneDep
from app.errors import Conflict
from app.exports import service
from app.exports.downloads import Separator
from app.records import fetch
from app.reports.selection import Selection
from app.reports.sources import open_source
from app.schemas import Id
from app.shows.models import Show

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


@router.get("/speakers/{speaker_id}/export.{extension}", response_class=Response)
def export_speaker(
    session: SessionDep,
    zone: ZoneDep,
    speaker_id: Id,
    extension: Literal["csv", "json"],
    separator: Separator = "comma",
) -> Response:
    """Every named and confirmed segment of a speaker, as `/reports/segments` gives them."""
    source = open_source(session, Selection.model_validate({"speaker_id": speaker_id}), zone)
    return service.passages_csv(source, separator) if extension == "csv" else service.passages_json(source)
