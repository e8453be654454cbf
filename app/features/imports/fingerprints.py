"""What a file is known by, so that it is known again once it has been moved, retagged or filled further."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from app.core.errors import Conflict
from app.core.folders import stamp_of
from celebvoices.base.errors import MediaError
from celebvoices.base.messages import Message
from celebvoices.media import limits
from celebvoices.media.process import run, source, url

_OF_NOTHING = hashlib.sha256().hexdigest()


@dataclass(frozen=True)
class Fingerprint:
    """The fields of the same names in `SeenFile`."""

    read_stamp: str
    sha256: str
    spots_sha256: str
    filled_bytes: int | None
    sound_sha256: str | None


def take_fingerprint(path: Path, progress: Callable[[int], object]) -> Fingerprint:
    """`progress` is given each further count of bytes read."""
    stamp = stamp_of(path)
    if path.stat().st_size > limits.MAX_BYTES:
        raise Conflict(limits.TOO_LARGE)
    digest, filled_bytes = hashlib.sha256(), 0
    with path.open("rb") as file:
        while piece := file.read(2**22):
            digest.update(piece)
            if filled := len(piece.rstrip(b"\0")):
                filled_bytes = file.tell() - len(piece) + filled
            progress(len(piece))
    sound = _hash_sound(path, lambda seconds: progress(0))
    fingerprint = Fingerprint(stamp, digest.hexdigest(), hash_spots(path, filled_bytes), filled_bytes, sound)
    if stamp_of(path) != stamp:
        raise Conflict(Message("still_being_written"))
    return fingerprint


def hash_spots(path: Path, size_bytes: int) -> str:
    """Leaves out both ends of the first `size_bytes`: a recorder rewrites those when it closes the file."""
    with path.open("rb") as file:
        spots = (
            os.pread(file.fileno(), min(4096, size_bytes // 40), size_bytes * n // 20) for n in range(1, 19)
        )
        return hashlib.sha256(b"".join(spots)).hexdigest()


def _hash_sound(path: Path, progress: Callable[[float], object]) -> str | None:
    """Of the audio packets as they are stored, which no tag is part of. None if there are none to read."""
    with tempfile.NamedTemporaryFile() as hashes:
        packets = source(path)["a"].output(url(Path(hashes.name)), c="copy", f="streamhash", hash="sha256")
        try:
            run(packets, failure=Message("cannot_read"), progress=progress)
        except MediaError:
            return None
        tracks = [line for line in hashes.read().decode().split() if not line.endswith(_OF_NOTHING)]
    return hashlib.sha256(" ".join(tracks).encode()).hexdigest() if tracks else None
