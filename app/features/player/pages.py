"""Like every page, these take a session or a token."""

from typing import Annotated

import anyio
from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from app.core.schemas import Id, Seconds
from app.pipeline.playback import previews
from app.pipeline.playback.copies import await_copy
from app.web.dependencies import SessionDep
from app.web.templating import STATIC

router = APIRouter(prefix="/media")

# A page asks for many frames at once, and each is an ffmpeg.
_frame_makers = anyio.CapacityLimiter(2)


@router.get("/shows/{show_id}")
async def play_show(show_id: Id) -> FileResponse:
    return FileResponse(await await_copy(show_id), media_type="video/mp4")


@router.get("/shows/{show_id}/frame")
async def show_frame(show_id: Id, at: Annotated[Seconds, Query()] = 0) -> FileResponse:
    if found := await run_in_threadpool(previews.locate_frame, show_id, at):
        frame = found[1]
        if not frame.exists():
            await anyio.to_thread.run_sync(previews.make_frame, *found, limiter=_frame_makers)
        if frame.exists():
            return FileResponse(frame, headers={"Cache-Control": "private, max-age=3600"})
    return FileResponse(STATIC / "playback-sound.svg")


@router.get("/samples/{sample_id}")
def play_sample(session: SessionDep, sample_id: Id) -> FileResponse:
    return FileResponse(previews.sample_sound(session, sample_id), media_type="audio/mp4")
