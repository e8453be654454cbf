from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.responses import FileResponse

from app.archive.segments.service import get_segment
from app.core.database import transaction
from app.core.errors import Conflict
from app.core.paging import Page
from app.core.schemas import Id
from app.features.clips import reels, shares
from app.features.clips.schemas import (
    ClipOptions,
    NewShare,
    Reel,
    ReelIn,
    ShareIn,
    ShareOut,
    StretchOptions,
    StretchShareIn,
)
from app.features.clips.service import Clip, clip_between, clip_of, clip_response
from app.web.access import any_user
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.downloads import attachment, file_stem

router = APIRouter(tags=["Clips"])


def _clip(segment_id: Id, wanted: Annotated[ClipOptions, Query()]) -> Clip:
    """On a session of its own, so that no connection is held while the clip is cut."""
    with transaction() as session:
        return clip_of(session, get_segment(session, segment_id), wanted)


def _stretch(show_id: Id, wanted: Annotated[StretchOptions, Query()]) -> Clip:
    with transaction() as session:
        return clip_between(session, show_id, wanted)


@router.get("/segments/{segment_id}/clip.mp4", response_class=FileResponse)
async def download_clip(clip: Annotated[Clip, Depends(_clip)]) -> FileResponse:
    return await clip_response(clip)


@router.get("/shows/{show_id}/clip.mp4", response_class=FileResponse)
async def download_stretch(clip: Annotated[Clip, Depends(_stretch)]) -> FileResponse:
    """Any stretch, such as a quote's."""
    return await clip_response(clip)


@router.post("/segments/{segment_id}/shares", status_code=201)
def share_segment(session: SessionDep, segment_id: Id, wanted: ShareIn | None = None) -> NewShare:
    """A link that opens this clip with its words, and nothing else, without signing in."""
    wanted = wanted or ShareIn()
    return shares.create(session, clip_of(session, get_segment(session, segment_id), wanted), wanted)


@router.post("/shows/{show_id}/shares", status_code=201)
def share_stretch(session: SessionDep, show_id: Id, wanted: StretchShareIn) -> NewShare:
    return shares.create(session, clip_between(session, show_id, wanted), wanted)


@router.get("/shares")
def list_shares(session: SessionDep, paging: PagingDep) -> Page[ShareOut]:
    return shares.listing(session, paging)


@router.delete("/shares/{share_id}", status_code=204)
def revoke_share(session: SessionDep, share_id: Id) -> None:
    shares.revoke(session, share_id)


@router.post("/speakers/{speaker_id}/reels", status_code=202)
@any_user
def make_reel(session: SessionDep, zone: ZoneDep, speaker_id: Id, wanted: ReelIn) -> Reel:
    """Join a speaker's segments of one day into an MP4. Poll the reel until it has a `media_url`."""
    return reels.request(session, speaker_id, wanted, zone)


@router.get("/reels/{reel_id}")
def get_reel(session: SessionDep, reel_id: Id) -> Reel:
    return reels.find(session, reel_id)


@router.get("/reels/{reel_id}/reel.mp4", response_class=FileResponse)
def download_reel(session: SessionDep, reel_id: Id) -> FileResponse:
    reel = reels.find(session, reel_id)
    if reel.status != "ready":
        raise Conflict(reel.error or "This reel is still being made.")
    headers = attachment(file_stem("reel", reel.speaker, reel.day), "mp4")
    return FileResponse(reels.reel_path(reel.id), media_type="video/mp4", headers=headers)
