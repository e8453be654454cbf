from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from sqlalchemy.orm import Session

from app.archive.segments.service import get_segment
from app.archive.tables.shows import Show
from app.core.database import transaction
from app.core.errors import Conflict
from app.core.schemas import Id
from app.core.subtitles import webvtt
from app.features.clips import reels, shares
from app.features.clips.schemas import ClipOptions, ShareIn, StretchOptions, StretchShareIn
from app.features.clips.service import Clip, clip_between, clip_of, clip_response
from app.features.clips.tables import Share
from app.web.access import public
from app.web.dependencies import PagingDep, SessionDep
from app.web.templating import render
from celebvoices.base.errors import CelebvoicesError

router = APIRouter()

# A revoked link must stop working at once, and its address is a secret.
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}


def _page(request: Request, session: Session, clip: Clip, wanted: ClipOptions) -> Response:
    """A `ShareIn` makes a link first."""
    share = shares.create(session, clip, wanted) if isinstance(wanted, ShareIn) else None
    return render(
        request,
        "clips/clip.html",
        show=session.get(Show, clip.show_id),
        clip=clip,
        options=wanted.model_dump(include=set(StretchOptions.model_fields)),
        share=share,
    )


@router.get("/segments/{segment_id}/clip")
def clip_page(
    request: Request, session: SessionDep, segment_id: Id, wanted: Annotated[ClipOptions, Query()]
) -> Response:
    return _page(request, session, clip_of(session, get_segment(session, segment_id), wanted), wanted)


@router.post("/segments/{segment_id}/clip")
def share_clip(
    request: Request, session: SessionDep, segment_id: Id, wanted: Annotated[ShareIn, Form()]
) -> Response:
    return clip_page(request, session, segment_id, wanted)


@router.get("/shows/{show_id}/clip")
def stretch_page(
    request: Request, session: SessionDep, show_id: Id, wanted: Annotated[StretchOptions, Query()]
) -> Response:
    return _page(request, session, clip_between(session, show_id, wanted), wanted)


@router.post("/shows/{show_id}/clip")
def share_stretch(
    request: Request, session: SessionDep, show_id: Id, wanted: Annotated[StretchShareIn, Form()]
) -> Response:
    return stretch_page(request, session, show_id, wanted)


@router.get("/shares")
def share_links(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    return render(request, "clips/shares.html", page=shares.listing(session, paging))


def _share(token: str) -> tuple[Share, Clip]:
    with transaction() as session:
        return (share := shares.open_link(session, token)), shares.shared_clip(session, share)


Shared = Annotated[tuple[Share, Clip], Depends(_share)]


@router.get("/share/{token}")
@public
def shared_page(request: Request, token: str, shared: Shared) -> Response:
    response = render(
        request, "clips/shared.html", share=shared[0], clip=shared[1], address=f"/share/{token}"
    )
    response.headers.update(PRIVATE)
    return response


@router.get("/share/{token}/clip.vtt")
@public
def shared_subtitles(shared: Shared) -> Response:
    return Response(webvtt(shared[1].cues), media_type="text/vtt", headers=PRIVATE)


@router.get("/share/{token}/clip.mp4")
@public
async def shared_clip(shared: Shared) -> Response:
    try:
        response = await clip_response(shared[1])
    except CelebvoicesError as error:
        # The cause may name the archive's files, which are not the recipient's to know.
        raise Conflict("This clip cannot be played now. Try again later, or ask its sender.") from error
    response.headers.update(PRIVATE)
    return response


@router.get("/reels/{reel_id}")
def reel_page(request: Request, session: SessionDep, reel_id: Id) -> Response:
    return render(request, "clips/reel.html", reel=reels.find(session, reel_id))
