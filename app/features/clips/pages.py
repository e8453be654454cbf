from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from app.archive.segments.service import get_segment
from app.core.database import transaction
from app.core.errors import Conflict
from app.core.schemas import Id
from app.features.clips import reels, shares
from app.features.clips.schemas import LEAD_IN_SECONDS, LeadIn, ShareIn
from app.features.clips.service import Clip, clip_of, clip_response
from app.features.clips.tables import Share
from app.web.access import public
from app.web.dependencies import PagingDep, SessionDep
from app.web.templating import render
from celebvoices.base.errors import CelebvoicesError

router = APIRouter()

# A revoked link must stop working at once, and its address is a secret.
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}


@router.get("/segments/{segment_id}/clip")
def clip_page(
    request: Request, session: SessionDep, segment_id: Id, lead_in: LeadIn = LEAD_IN_SECONDS
) -> Response:
    segment = get_segment(session, segment_id)
    return render(
        request, "clips/clip.html", segment=segment, clip=clip_of(segment, lead_in), lead_in=lead_in
    )


@router.post("/segments/{segment_id}/clip")
def share_clip(
    request: Request, session: SessionDep, segment_id: Id, wanted: Annotated[ShareIn, Form()]
) -> Response:
    segment = get_segment(session, segment_id)
    share, clip = shares.create(session, segment, wanted), clip_of(segment, wanted.lead_in)
    return render(request, "clips/clip.html", segment=segment, clip=clip, lead_in=wanted.lead_in, share=share)


@router.get("/shares")
def share_links(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    return render(request, "clips/shares.html", page=shares.listing(session, paging))


def _share(token: str) -> Share:
    with transaction() as session:
        return shares.open_link(session, token)


@router.get("/share/{token}")
@public
def shared_page(request: Request, token: str, share: Annotated[Share, Depends(_share)]) -> Response:
    response = render(request, "clips/shared.html", share=share, media_url=f"/share/{token}/clip.mp4")
    response.headers.update(PRIVATE)
    return response


@router.get("/share/{token}/clip.mp4")
@public
async def shared_clip(share: Annotated[Share, Depends(_share)]) -> Response:
    try:
        response = await clip_response(Clip(share.show_id, share.start_ms, share.end_ms, share.title))
    except CelebvoicesError as error:
        # The cause may name the archive's files, which are not the recipient's to know.
        raise Conflict("This clip cannot be played now. Try again later, or ask its sender.") from error
    response.headers.update(PRIVATE)
    return response


@router.get("/reels/{reel_id}")
def reel_page(request: Request, session: SessionDep, reel_id: Id) -> Response:
    return render(request, "clips/reel.html", reel=reels.find(session, reel_id))
