from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from app.archive.tables.speakers import Speaker
from app.archive.tables.words import SavedSearch
from app.core.paging import Paging
from app.core.records import fetch
from app.core.schemas import Id
from app.core.settings import get_settings
from app.features.feeds import atom, service
from app.features.feeds.tables import Subject
from app.web.access import any_user, public
from app.web.dependencies import PagingDep, SessionDep
from app.web.templating import render

router = APIRouter()


def _page(request: Request, session: Session, paging: Paging, subject: Subject) -> Response:
    """A POST makes a new address first."""
    user = request.state.user
    new = service.create(session, user, subject) if request.method == "POST" else None
    page = service.listing(session, user, subject, paging)
    return render(
        request,
        "feeds/list.html",
        subject=subject,
        is_speaker=isinstance(subject, Speaker),
        page=page,
        new=new,
    )


@router.api_route("/speakers/{speaker_id}/feeds", methods=["GET", "POST"])
@any_user
def speaker_feeds(request: Request, session: SessionDep, speaker_id: Id, paging: PagingDep) -> Response:
    return _page(request, session, paging, fetch(session, Speaker, speaker_id))


@router.api_route("/searches/{search_id}/feeds", methods=["GET", "POST"])
@any_user
def search_feeds(request: Request, session: SessionDep, search_id: Id, paging: PagingDep) -> Response:
    return _page(request, session, paging, fetch(session, SavedSearch, search_id))


@router.get("/feeds/{token}.atom")
@public
def read_feed(session: SessionDep, token: str) -> Response:
    subject = service.open_feed(session, token).subject
    document = atom.document(session, subject, f"{get_settings().base_url}/feeds/{token}.atom")
    return Response(document, media_type="application/atom+xml; charset=utf-8")
