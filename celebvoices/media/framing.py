"""Pictures of any shape, brought to one so that they can be joined without being encoded again."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import ffmpeg

from celebvoices.media.probe import Video
from celebvoices.media.process import Node, source

_BACKDROP = "0x14161c"


def largest(videos: Iterable[Video | None]) -> Video | None:
    return max(filter(None, videos), key=lambda video: video.width * video.height, default=None)


def framed(opened: Node, video: Video | None, frame: Video) -> Node:
    """An input's picture, or none, on an endless backdrop with the shape and rate of `frame`."""
    width, height = frame.modest_size
    backdrop = ffmpeg.input(f"color={_BACKDROP}:{width}x{height}:{frame.modest_rate}", f="lavfi")
    if video is None:
        return backdrop
    fitted = min(Fraction(height), width / video.aspect)
    shown = opened[video.stream]
    if video.interlaced:
        shown = shown.filter("yadif", deint="interlaced")
    shown = shown.filter("fps", str(frame.modest_rate), start_time=0)
    shown = shown.filter("scale", max(2, round(fitted * video.aspect)), max(2, round(fitted)))
    return backdrop.overlay(shown, x="(W-w)/2", y="(H-h)/2")


def in_sequence(seconds: dict[Path, float]) -> Node:
    """MOV files of one scratch folder as one input, each lasting as long as is given."""
    listing = next(iter(seconds)).with_name("listing")
    listing.write_text("".join(f"file {path.name}\nduration {each:.6f}\n" for path, each in seconds.items()))
    return source(listing, f="concat", format_whitelist="concat,mov")
