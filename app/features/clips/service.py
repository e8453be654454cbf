"""Clips: one stretch of a show, cut on first request and kept beside its playback copy for a while."""

from dataclasses import dataclass
from pathlib import Path

import anyio
from fastapi.responses import FileResponse

from app.archive.tables.segments import COUNTED, Segment
from app.core.disk import require_space
from app.core.formatting import clock
from app.pipeline.playback.copies import await_copy
from app.web.downloads import attachment, file_stem
from celebvoices.media.clips import cut_clip

CUT = 2
"""In the name of every clip and reel. It rises when those that are kept should not be served again."""
CLIP_PATTERN = "playback/*/clip-*.mp4"
BYTES_A_SECOND = 1_000_000  # more than a clip and its scratch files take
_cutters = anyio.CapacityLimiter(2)


@dataclass(frozen=True)
class Clip:
    show_id: int
    start_ms: int
    end_ms: int
    title: str


def clip_of(segment: Segment, lead_in_seconds: float) -> Clip:
    """A suggested name stays out of the title, which travels with the clip."""
    name = segment.speaker.name if segment.speaker and segment.status in COUNTED else None
    title = ", ".join(filter(None, (name, segment.show.title, clock(segment.start_ms))))
    return Clip(
        segment.show_id, max(0, segment.start_ms - round(lead_in_seconds * 1000)), segment.end_ms, title
    )


def _cut(copy: Path, target: Path, clip: Clip) -> None:
    if not target.exists():
        require_space((clip.end_ms - clip.start_ms) // 1000 * BYTES_A_SECOND)
        cut_clip(copy, target, clip.start_ms / 1000, clip.end_ms / 1000)


async def clip_response(clip: Clip) -> FileResponse:
    copy = await await_copy(clip.show_id)
    target = copy.with_name(f"clip-{copy.stem}-{clip.start_ms}-{clip.end_ms}-cut{CUT}.mp4")
    if not target.exists():
        await anyio.to_thread.run_sync(_cut, copy, target, clip, limiter=_cutters)
    return FileResponse(
        target, media_type="video/mp4", headers=attachment(file_stem(*clip.title.split(", ")), "mp4")
    )
