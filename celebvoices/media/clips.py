"""Clips and reels, cut from playback copies: only those seek exactly."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import ffmpeg

from celebvoices.base.errors import MediaError
from celebvoices.base.files import replacing
from celebvoices.base.messages import Message
from celebvoices.media.encode import H264, MP4, PLAYBACK_RATE
from celebvoices.media.framing import framed, in_sequence, largest
from celebvoices.media.probe import Media, Video, probe
from celebvoices.media.process import Node, Progress, run, url

_FOR_SUBTITLES = Video("", "", "", 640, 360, False, Fraction(25), Fraction(16, 9))
_STYLE = "FontName=DejaVu Sans,FontSize=18,BorderStyle=3,Outline=2,Shadow=0"


@dataclass(frozen=True)
class Cut:
    """Part of a playback copy, in seconds."""

    path: Path
    start: float
    end: float
    subtitles: str = ""
    """SRT to burn into the picture, timed from `start`."""


def cut_clip(path: Path, target: Path, start: float, end: float, subtitles: str = "") -> None:
    """An MP4 of one stretch of a playback copy, exact to the frame."""
    join_reel([Cut(path, start, end, subtitles)], target)


def join_reel(stretches: Sequence[Cut], target: Path, progress: Progress = lambda seconds: None) -> None:
    """An MP4 of stretches one after another, in the shape of the largest picture among them.

    A stretch without a picture gets a plain backdrop, unless none has one. Each is encoded on its own, so
    memory does not grow with their number. `progress` is given the seconds of the reel that are done.
    """
    copies = {path: probe(path) for path in {stretch.path for stretch in stretches}}
    frame = largest(copy.video for copy in copies.values())
    frame = frame or (_FOR_SUBTITLES if any(stretch.subtitles for stretch in stretches) else None)
    with replacing(target) as partial, tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        parts: dict[Path, float] = {}
        for number, stretch in enumerate(stretches):
            copy = copies[stretch.path]
            seconds = _whole_frames(copy, stretch, frame.modest_rate if frame else Fraction(1000))
            part = Path(scratch, f"{number}.mov")
            run(_part(copy, stretch, seconds, frame, part), failure=Message("cannot_cut"))
            parts[part] = seconds
            progress(sum(parts.values()))
        reel = in_sequence(parts).output(url(partial), **MP4, vcodec="copy", movflags="+faststart")
        run(reel, failure=Message("cannot_join"))


def _whole_frames(copy: Media, stretch: Cut, rate: Fraction) -> float:
    """The stretch's length, rounded so that sound and picture end together and a long reel cannot drift."""
    seconds = min(stretch.end, copy.seconds or stretch.end) - max(0.0, stretch.start)
    if seconds <= 0:
        raise MediaError(Message("nothing_there", start=stretch.start, end=stretch.end))
    return float(max(1, round(seconds * rate)) / rate)


def _part(copy: Media, stretch: Cut, seconds: float, frame: Video | None, target: Path) -> Node:
    # Frames before the start are kept for the filters: with a slow picture, the one on screen is among them.
    # Only the output has a length, since an input's would count from the key frame before the start.
    opened = copy.open(ss=f"{max(0.0, stretch.start):.3f}", noaccurate_seek=None)
    sound = opened["a:0"].filter("atrim", start=0).filter("apad")
    # AAC would add its priming silence at every joint, so the sound is compressed once they are joined.
    options = {"t": f"{seconds:.6f}", "acodec": "pcm_s16le", "ar": PLAYBACK_RATE, "ac": 1}
    if frame is None:
        return sound.output(url(target), **options)
    picture = framed(opened, copy.video, frame)
    if stretch.subtitles:
        target.with_suffix(".srt").write_text(stretch.subtitles, "utf-8")
        picture = picture.filter("subtitles", filename=str(target.with_suffix(".srt")), force_style=_STYLE)
    return ffmpeg.output(picture, sound, url(target), **H264, **options)
