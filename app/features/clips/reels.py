"""Reels: all that a speaker said in a day, as one video. A reel's record is the job that makes it."""

from collections.abc import Iterable
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.counting.counted import counted_shows
from app.archive.counting.packing import Records
from app.archive.counting.sources import open_archive
from app.archive.segments.layout import joined
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.errors import Gone, NotFound
from app.core.settings import get_settings
from app.features.clips.schemas import Reel, ReelIn
from app.features.clips.service import CUT
from app.jobs import Job, enqueue
from celebvoices.base.arrays import Mask

JOB = "reel"
REEL_PATTERN = "cache/reels/*.mp4"


def reel_path(reel_id: int) -> Path:
    return get_settings().folder("cache", "reels") / f"{reel_id}-cut{CUT}.mp4"


def _with_lead_in(ranges: Iterable[tuple[int, int]], lead_in_ms: int) -> list[tuple[int, int]]:
    """Ranges in order of their starts, joined where a lead-in would play something twice."""
    return [(max(0, start_ms - lead_in_ms), end_ms) for start_ms, end_ms in joined(ranges, lead_in_ms)]


def _is_repeat(segments: Records, played: Records) -> Mask:
    """Which segments an earlier airing has shown: for the most part, or as its reviewer trimmed them."""
    starts, ends = segments["start_ms"][:, None], segments["end_ms"][:, None]
    shared_ms = (np.minimum(ends, played["end_ms"]) - np.maximum(starts, played["start_ms"])).clip(0)
    mostly = 2 * shared_ms.sum(axis=1) >= segments["end_ms"] - segments["start_ms"]
    repeats: Mask = mostly | shared_ms[:, played["confirmed"]].any(axis=1)
    return repeats


def request(session: Session, speaker_id: int, wanted: ReelIn, zone: ZoneInfo) -> Reel:
    """Queue a reel of the day's counted segments, in order of airing. A repeat is not shown again."""
    source = open_archive(session, wanted.selection(speaker_id), zone)
    stretches: list[list[int]] = []
    played: dict[str, Records] = {}
    left_out = 0
    for counted_show in counted_shows(session, source, source.count.show_ids):
        show = session.get(Show, counted_show.sheet.show_id)
        if show is None or show.media_expired_at:
            left_out += len(counted_show.segments)
            continue
        earlier = played.get(show.sha256, counted_show.segments[:0])
        new = counted_show.segments[~_is_repeat(counted_show.segments, earlier)]
        played[show.sha256] = np.concatenate([earlier, new])
        ranges = sorted(new[["start_ms", "end_ms"]].tolist())
        stretches += ([show.id, *each] for each in _with_lead_in(ranges, round(wanted.lead_in * 1000)))
    name = source.roster.speakers[speaker_id]
    if not stretches:
        raise NotFound(f"{name} has no named or confirmed segment that can be played on {wanted.day}.")
    payload = {"day": str(wanted.day), "stretches": stretches, "left_out": left_out}
    return find(session, enqueue(session, JOB, speaker_id, label=f"{name}, {wanted.day}", payload=payload).id)


def find(session: Session, reel_id: int) -> Reel:
    job = session.scalar(select(Job).filter_by(id=reel_id, kind=JOB))
    speaker = job and session.get(Speaker, job.subject_id)
    if not job or not speaker:
        raise NotFound(f"There is no reel {reel_id}.")
    show_ids = {show_id for show_id, _, _ in job.payload["stretches"]}
    playable = select(func.count()).where(Show.id.in_(show_ids), Show.media_expired_at.is_(None))
    if session.scalar(playable) != len(show_ids):
        raise Gone("A show in this reel has been removed. Make the reel again.")
    if job.status == "done" and not reel_path(job.id).exists():
        raise Gone("Reels are kept for a day. Make this one again.")
    return Reel(
        id=job.id,
        speaker_id=speaker.id,
        speaker=speaker.name,
        day=job.payload["day"],
        seconds=sum(end_ms - start_ms for _, start_ms, end_ms in job.payload["stretches"]) / 1000,
        left_out=job.payload["left_out"],
        status="ready" if job.status == "done" else "failed" if job.status == "cancelled" else job.status,
        progress=job.progress,
        error=str(job.cause) if job.status in ("failed", "cancelled") else None,
        media_url=f"/api/v1/reels/{job.id}/reel.mp4" if job.status == "done" else None,
    )
