"""The /media routes. Like every page, they take a session or a token."""

import time
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from app.dependencies import SessionDep
from app.playback import previews
from app.playback.service import NotReady, playback_file
from app.schemas import Id, Seconds
from app.templating import STATIC

router = APIRouter(prefix="/media")

WAIT_SECONDS = 25
# A page asks for many frames at once, and each is an ffmpeg.
_frame_makers = anyio.CapacityLimiter(2)


async def await_copy(show_id: int) -> Path:
    """The playback copy, waited for a while: results are published before it is made."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return await run_in_threadpool(playback_file, show_id)
        except NotReady as error:
            if not error.soon or time.monotonic() > deadline:
                raise
        await anyio.sleep(0.25)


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
