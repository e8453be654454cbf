"""The largest recording that is accepted."""

from celebvoices.base.errors import MediaError

MAX_BYTES = 50 * 10**9
MAX_SECONDS = 24 * 3600
MAX_SIDE_PIXELS = 8192
MAX_PARTS = 20_000

TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES // 10**9} GB. Split it into parts."


def check_size(size_bytes: int) -> None:
    if size_bytes == 0:
        raise MediaError("The file is empty.")
    if size_bytes > MAX_BYTES:
        raise MediaError(TOO_LARGE)


def check_length(seconds: float) -> None:
    # Encoders pad, and recorders close a day's file a moment late.
    if seconds > MAX_SECONDS + 10:
        raise MediaError(
            f"The recording is longer than the limit of {MAX_SECONDS // 3600} hours. Split it into parts."
        )


def check_parts(count: int) -> None:
    if count > MAX_PARTS:
        raise MediaError(f"The file is over {MAX_PARTS:,} recordings end to end. Split it into parts.")


def check_picture(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PIXELS:
        raise MediaError(
            f"The picture is {width} x {height}, over the limit of 8K ({MAX_SIDE_PIXELS} pixels a side). "
            "Scale it down."
        )
