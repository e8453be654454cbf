"""Clips: one stretch of a show, cut on first request and kept beside its playback copy for a while."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import anyio
from fastapi.responses import FileResponse
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.segments.layout import Span, overlap_ms
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.words import Quote
from app.archive.words.reading import words_in, words_near
from app.archive.words.subtitles import cues_of
from app.core.disk import require_space
from app.core.errors import Invalid
from app.core.formatting import clock
from app.core.records import fetch
from app.core.subtitles import Cue, srt
from app.features.clips.schemas import ClipOptions, StretchOptions
from app.pipeline.playback.copies import await_copy
from app.web.downloads import attachment, file_stem
from celebvoices.media.clips import cut_clip
from celebvoices.words.text import NEAR_MS, Word, text_of

CUT = 2
"""In the name of every clip and reel. It rises when those that are kept should not be served again."""
CLIP_PATTERN = "playback/*/clip-*.mp4"
BYTES_A_SECOND = 1_000_000  # more than a clip and its scratch files take
LONGEST_MS = 3_600_000
BEFORE_MS, AFTER_MS = 250, 250
_cutters = anyio.CapacityLimiter(2)

type Words = Sequence[tuple[Quote, list[Word]]]


@dataclass(frozen=True)
class Clip:
    show_id: int
    start_ms: int
    end_ms: int
    title: str
    own_ms: Span | None = None
    """The stretch that was asked for. The words of its lead-in are somebody else's, and are never shown."""
    words: Words = ()
    burns_subtitles: bool = False
    is_named_automatically: bool = False

    @property
    def turns(self) -> list[str]:
        """Its words, parted where the segment changes."""
        parts = groupby(self.words, lambda each: each[0].segment_id)
        return [text_of(word for _, own in part for word in own) for _, part in parts]

    @property
    def is_checked(self) -> bool:
        return all(quote.is_checked for quote, _ in self.words)

    @property
    def cues(self) -> list[Cue]:
        return cues_of([(None, own) for _, own in self.words], self.start_ms)


def title_of(session: Session, show: Show, span: Span, words: Words) -> tuple[str, bool]:
    """With whether it holds a name that nobody has confirmed.

    A title travels with the clip, so it names nobody who is only suggested, or is one of several voices.
    """
    near = (
        select(Segment)
        .filter_by(show_id=show.id)
        .where(Segment.start_ms < span[1] + NEAR_MS, Segment.end_ms > span[0] - NEAR_MS)
    )
    segments = session.scalars(near).all()
    owners = {quote.segment_id for quote, _ in words}
    heard = [each for each in segments if (each.start_ms, each.end_ms) == span] or [
        each
        for each in segments
        if (each.id in owners if words else overlap_ms(span, (each.start_ms, each.end_ms)) > 250)
    ]
    speaker, *others = {each.counted_speaker for each in heard} or {None}
    name = speaker.name if speaker and not others else None
    is_automatic = bool(name) and any(each.status != "confirmed" for each in heard)
    return ", ".join(filter(None, (name, show.title, clock(span[0])))), is_automatic


def clip_of(session: Session, segment: Segment, wanted: ClipOptions) -> Clip:
    span = segment.start_ms, segment.end_ms
    words, start_ms = words_in(session, segment.show_id, span), max(0, span[0] - round(wanted.lead_in * 1000))
    title, _ = title_of(session, segment.show, span, words)
    return Clip(segment.show_id, start_ms, span[1], title, span, words, wanted.subtitles)


def clip_between(session: Session, show_id: int, wanted: StretchOptions) -> Clip:
    """Where it begins or ends with a word, it takes a little of the pause, to keep the word whole."""
    show, span = fetch(session, Show, show_id), wanted.span_ms
    if not span[0] < span[1] <= span[0] + LONGEST_MS or span[0] >= (show.duration_ms or 0):
        raise Invalid("Choose a stretch of this show, of up to an hour.", field="end")
    words = words_in(session, show.id, span)
    near = words_near(session, show.id, span)
    start_ms, end_ms = span
    if any(word.start_ms == start_ms for word in near):
        start_ms = max([start_ms - BEFORE_MS, *(word.end_ms for word in near if word.end_ms <= start_ms)])
    if any(word.end_ms == end_ms for word in near):
        end_ms = min([end_ms + AFTER_MS, *(word.start_ms for word in near if word.start_ms >= end_ms)])
    title, _ = title_of(session, show, span, words)
    start_ms = max(0, start_ms - round(wanted.lead_in * 1000))
    return Clip(show.id, start_ms, min(end_ms, show.duration_ms or 0), title, span, words, wanted.subtitles)


def _cut(copy: Path, target: Path, clip: Clip, subtitles: str) -> None:
    if not target.exists():
        require_space((clip.end_ms - clip.start_ms) // 1000 * BYTES_A_SECOND)
        cut_clip(copy, target, clip.start_ms / 1000, clip.end_ms / 1000, subtitles)


async def clip_response(clip: Clip) -> FileResponse:
    copy, subtitles = await await_copy(clip.show_id), srt(clip.cues) if clip.burns_subtitles else ""
    burnt = f"-{hashlib.sha256(subtitles.encode()).hexdigest()[:16]}" if subtitles else ""
    target = copy.with_name(f"clip-{copy.stem}-{clip.start_ms}-{clip.end_ms}{burnt}-cut{CUT}.mp4")
    if not target.exists():
        await anyio.to_thread.run_sync(_cut, copy, target, clip, subtitles, limiter=_cutters)
    return FileResponse(
        target, media_type="video/mp4", headers=attachment(file_stem(*clip.title.split(", ")), "mp4")
    )
