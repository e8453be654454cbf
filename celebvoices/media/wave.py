"""A WAV file whose recorder died before it wrote the final length into the header."""

import re
from collections.abc import Callable

type Read = Callable[[int, int], bytes]  # takes an offset and a size

_CHUNK_NAME = re.compile(rb"[A-Za-z_][\w ]{3}")
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
_MOST_CHUNKS = 100


def outgrown_seconds(read: Read, size_bytes: int) -> float | None:
    """The real length, if sound goes on past the end that the header states."""
    at, bytes_a_second, long_size = 12, 0, None
    for _ in range(_MOST_CHUNKS):
        chunk = read(at, 24)
        name, size = chunk[:4], _number(chunk[4:8])
        if name == b"fmt ":
            bytes_a_second = _number(chunk[16:20])
        elif name == b"ds64":
            long_size = _number(chunk[16:24])
        elif name == b"data":
            end = at + 8 + (long_size or size)
            if bytes_a_second and not any(_ends_sound(read, end + pad, size_bytes) for pad in (0, 1)):
                return (size_bytes - at - 8) / bytes_a_second
            break
        at += 8 + size + size % 2
    return None


def _ends_sound(read: Read, at: int, size_bytes: int) -> bool:
    """Whether the file ends here, or goes on with another chunk or with tags."""
    chunk = read(at, 8)
    if len(chunk) < 8 or chunk.startswith(_TAGS):
        return True
    return bool(_CHUNK_NAME.match(chunk)) and at + 8 + _number(chunk[4:]) <= size_bytes


def _number(field: bytes) -> int:
    return int.from_bytes(field, "little")
