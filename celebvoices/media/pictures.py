"""Still pictures, always written afresh as JPEG: frames of a show, and speakers' photos."""

from pathlib import Path

from celebvoices.errors import MediaError
from celebvoices.files import replacing
from celebvoices.media import limits
from celebvoices.media.process import Node, run, source, url

_PHOTO_FORMATS = "bmp_pipe,gif,jpeg_pipe,mjpeg,mov,png_pipe,apng,tiff_pipe,webp_pipe,image2"
_MAX_PHOTO_PIXELS = 16_000 * 10_000


def save_frame(path: Path, target: Path, seconds: float, width: int = 480) -> None:
    """The frame of a playback copy at a time, at most `width` pixels a side."""
    opened = source(path, ss=f"{seconds:.3f}", threads=1)
    try:
        _save(opened, target, width, "The recording has no picture at that time")
    except MediaError:
        # After the last frame, what the player shows is the one before.
        opened = source(path, ss=f"{seconds:.3f}", threads=1, noaccurate_seek=None)
        _save(opened, target, width, "The recording has no picture")


def normalise_photo(path: Path, target: Path, size: int = 512) -> None:
    """An uploaded image, upright, at most `size` pixels a side, and without its metadata."""
    limits.check_size(path.stat().st_size)
    opened = source(path, format_whitelist=_PHOTO_FORMATS, max_pixels=_MAX_PHOTO_PIXELS)
    try:
        _save(opened, target, size, "The image cannot be read")
    except MediaError as error:
        raise MediaError(
            "The file is not a picture that can be read. Use a JPEG, PNG or WebP image."
        ) from error


def _save(opened: Node, target: Path, size: int, failure: str) -> None:
    fit = f"min(1,{size}/max(ih*dar,ih))"
    scale = f"setpts=0,scale='max(1,ih*dar*{fit})':'max(1,ih*{fit})',setsar=1"
    with replacing(target) as partial:
        options = {"f": "mjpeg", "vf": scale, "vframes": 1, "pix_fmt": "yuvj420p", "q": 4}
        run(opened["v:0"].output(url(partial), **options), failure=failure)
        if not partial.stat().st_size:
            raise MediaError(f"{failure}.")
