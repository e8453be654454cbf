"""The largest recording that is accepted."""

from celebvoices.base.errors import MediaError
from celebvoices.base.messages import Message

MAX_BYTES = 50 * 10**9
MAX_SECONDS = 24 * 3600
MAX_SIDE_PIXELS = 8192
MAX_PARTS = 20_000

TOO_LARGE = Message("file_too_large", gigabytes=MAX_BYTES // 10**9)


def check_size(size_bytes: int) -> None:
    if size_bytes == 0:
        raise MediaError(Message("file_empty"))
    if size_bytes > MAX_BYTES:
        raise MediaError(TOO_LARGE)


def check_length(seconds: float) -> None:
    # Encoders pad, and recorders close a day's file a moment late.
    if seconds > MAX_SECONDS + 10:
        raise MediaError(Message("recording_too_long", hours=MAX_SECONDS // 3600))


def check_parts(count: int) -> None:
    if count > MAX_PARTS:
        raise MediaError(Message("too_many_parts", parts=MAX_PARTS))


def check_picture(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PIXELS:
        raise MediaError(Message("picture_too_large", width=width, height=height, pixels=MAX_SIDE_PIXELS))
