"""Frames of a show, as JPEG."""

from pathlib import Path

from celebvoices.base.errors import MediaError
from celebvoices.base.files import replacing
from celebvoices.base.messages import Message
from celebvoices.media.process import Node, run, source, url


def save_frame(path: Path, target: Path, seconds: float, width: int = 480) -> None:
    """The frame of a playback copy at a time, at most `width` pixels a side."""
    opened = source(path, ss=f"{seconds:.3f}", threads=1)
    try:
        _save(opened, target, width, Message("no_picture_then"))
    except MediaError:
        # After the last frame, what the player shows is the one before.
        opened = source(path, ss=f"{seconds:.3f}", threads=1, noaccurate_seek=None)
        _save(opened, target, width, Message("no_picture"))


def _save(opened: Node, target: Path, size: int, failure: Message) -> None:
    fit = f"min(1,{size}/max(ih*dar,ih))"
    scale = f"setpts=0,scale='max(1,ih*dar*{fit})':'max(1,ih*{fit})',setsar=1"
    with replacing(target) as partial:
        options = {"f": "mjpeg", "vf": scale, "vframes": 1, "pix_fmt": "yuvj420p", "q": 4}
        run(opened["v:0"].output(url(partial), **options), failure=failure)
        if not partial.stat().st_size:
            raise MediaError(Message("nothing_written", cause=failure))
