"""Clips and reels, cut from playback copies: only those seek exactly."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import ffmpeg

from celebvoices.errors import MediaError
from celebvoices.files import replacing
from celebvoices.media.encode import H264, MP4, PLAYBACK_RATE
from celebvoices.media.probe import Media, Video, probe
from celebvoices.media.process import Node, Progress, run, source, url

_BACKDROP = "0x14161c"


@dataclass(frozen=True)
class Stretch:
    """Part of a playback copy, in seconds."""

    path: Path
    start: float
    end: float


def cut_clip(path: Path, target: Path, start: float, end: float) -> None:
    """An MP4 of one stretch of a playback copy, exact to the frame."""
    join_reel([Stretch(path, start, end)], target)


def join_reel(stretches: Sequence[Stretch], target: Path, progress: Progress = lambda seconds: None) -> None:
    """An MP4 of stretches one after another, in the shape of the largest picture among them.

    A stretch without a picture gets a plain backdrop, unless none has one. Each is encoded on its own, so
    memory does not grow with their number. `progress` is given the seconds of the reel that are done.
    """
    copies = {path: probe(path) for path in {stretch.path for stretch in stretches}}
    videos = [copy.video for copy in copies.values() if copy.video]
    frame = max(videos, key=lambda video: video.width * video.height, default=None)
    with replacing(target) as partial, tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        listing, done = "", 0.0
        for number, stretch in enumerate(stretches):
            copy = copies[stretch.path]
            seconds = _whole_frames(copy, stretch, frame.modest_rate if frame else Fraction(1000))
            part = Path(scratch, f"{number}.mov")
            run(_part(copy, max(0.0, stretch.start), seconds, frame, part), failure="The clip cannot be cut")
            listing += f"file {part.name}\nduration {seconds:.6f}\n"
            done += seconds
            progress(done)
        parts = Path(scratch, "parts")
        parts.write_text(listing)
        joined = source(parts, f="concat", format_whitelist="concat,mov")
        reel = joined.output(url(partial), **MP4, vcodec="copy", movflags="+faststart")
        run(reel, failure="The clips cannot be joined")


def _whole_frames(copy: Media, stretch: Stretch, rate: Fraction) -> float:
    """The stretch's length, rounded so that sound and picture end together and a long reel cannot drift."""
    seconds = min(stretch.end, copy.seconds or stretch.end) - max(0.0, stretch.start)
    if seconds <= 0:
        raise MediaError(f"The recording has nothing from {stretch.start:g} s to {stretch.end:g} s.")
    return float(max(1, round(seconds * rate)) / rate)


def _part(copy: Media, start: float, seconds: float, frame: Video | None, target: Path) -> Node:
    # Frames before the start are kept for the filters: with a slow picture, the one on screen is among them.
    opened = copy.open(ss=f"{start:.3f}", t=f"{seconds + 1:.3f}", noaccurate_seek=None)
    sound = opened["a:0"].filter("atrim", start=0).filter("apad")
    # AAC would add its priming silence at every joint, so the sound is compressed once they are joined.
    options = {"t": f"{seconds:.6f}", "acodec": "pcm_s16le", "ar": PLAYBACK_RATE, "ac": 1}
    if frame is None:
        return sound.output(url(target), **options)
    width, height = frame.modest_size
    picture = ffmpeg.input(f"color={_BACKDROP}:{width}x{height}:{frame.modest_rate}", f="lavfi")
    if copy.video:
        fitted = min(Fraction(height), width / copy.video.aspect)
        shown = (
            opened[copy.video.stream]
            .filter("fps", str(frame.modest_rate), start_time=0)
            .filter("scale", max(2, round(fitted * copy.video.aspect)), max(2, round(fitted)))
        )
        picture = picture.overlay(shown, x="(W-w)/2", y="(H-h)/2")
    return ffmpeg.output(picture, sound, url(target), **H264, **options)
