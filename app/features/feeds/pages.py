from fastapi import APIRouter, Request, Response

from app.archive.tables.speakers import Speaker
from app.core.records import fetch
from app.core.schemas import Id
from app.core.settings import get_settings
from app.features.feeds import atom, service
from app.web.access import any_user, public
from app.web.dependencies import PagingDep, SessionDep, UserDep
from app.web.templating import render

router = APIRouter()


@router.get("/speakers/{speaker_id}/feeds")
def feeds_page(
    request: Request, session: SessionDep, user: UserDep, speaker_id: Id, paging: PagingDep
) -> Response:
    speaker = fetch(session, Speaker, speaker_id)
    return render(
        request, "feeds/list.html", speaker=speaker, page=service.listing(session, user, speaker, paging)
    )


@router.post("/speakers/{speaker_id}/feeds")
@any_user
def create_feed(
    request: Request, session: SessionDep, user: UserDep, speaker_id: Id, paging: PagingDep
) -> Response:
    speaker = fetch(session, Speaker, speaker_id)
    new = service.create(session, user, speaker)
    page = service.listing(session, user, speaker, paging)
    return render(request, "feeds/list.html", speaker=speaker, page=page, new=new)


@router.get("/feeds/{token}.atom")
@public
def read_feed(session: SessionDep, token: str) -> Response:
    speaker = service.open_feed(session, token).speaker
    document = atom.document(session, speaker, f"{get_settings().base_url}/feeds/{token}.atom")
    return Response(document, media_type="application/atom+xml; charset=utf-8")
