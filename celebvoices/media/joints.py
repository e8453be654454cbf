"""Where one recording ends and the next begins, in a file that holds several end to end.

ffmpeg reads the first header only, and then stops at the joint or loses its clock there.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from celebvoices.media.probe import Media, Track
from celebvoices.media.process import Progress
from celebvoices.media.programmes import stream_changes

_PIECE_BYTES = 1 << 22
_OVERLAP_BYTES = 256  # a header or a packet that one piece cuts lies whole in the next

# Each starts with a literal, which is searched for quickly, and is too long to occur by chance.
_HEADERS = {
    "asf": re.escape(bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")),
    "aiff": rb"FORM.{4}AIF[FC]",
    "avi": rb"RIFF.{4}AVI LIST",
    "caf": rb"caff\0\x01\0\0desc",
    "flac": rb"fLaC[\0\x80]\0\0\x22",
    "flv": rb"FLV\x01.\0\0\0\x09\0{4}",
    "matroska": rb"\x1a\x45\xdf\xa3.{1,64}?\x42\x82.{1,8}?(?:webm|matroska)",
    "mxf": re.escape(bytes.fromhex("060e2b34020501010d0102010102")),
    "ogg": rb"OggS\0\x02\0{8}",
    "w64": re.escape(bytes.fromhex("726966662e91cf11a5d628db04c10000")),
    "wav": rb"RIFF.{4}WAVE",
}
# ID3 version 2, and version 1 with a frame after it.
_MP3_TAGS = rb"ID3[\2-\4]\0.[\0-\x7f]{4}", rb"TAG.{125}\xff[\xe0-\xff]"
_OGG_OPENING_BYTES = 300  # a link opens with one short page for each of its streams


def joints(media: Media, track: Track, progress: Progress) -> list[int]:
    """The byte offsets, in order, at which the file must be opened afresh to go on hearing `track`."""
    if media.container == "mpegts":
        return list(stream_changes(_pieces(media.path, progress), track.programme))
    if media.container == "mov":
        return list(_file_type_boxes(media))[1:]
    if media.container not in _HEADERS:
        return []
    found = sorted(_offsets(media.path, _HEADERS[media.container], progress))
    return [at for before, at in pairwise(found) if at - before > _OGG_OPENING_BYTES]


def inner_tags(media: Media) -> int:
    """How many tags lie among an MP3's frames, as they do at its joints. ffmpeg reads on past them."""
    if media.container != "mp3":
        return 0
    return sum(len(_offsets(media.path, tag, lambda seconds: None) - {0}) for tag in _MP3_TAGS)


def _offsets(path: Path, pattern: bytes, progress: Progress) -> set[int]:
    wanted = re.compile(pattern, re.DOTALL)
    return {at + match.start() for at, piece in _pieces(path, progress) for match in wanted.finditer(piece)}


def _pieces(path: Path, progress: Progress) -> Iterator[tuple[int, bytes]]:
    """The file in pieces that overlap, each with its offset."""
    with path.open("rb") as file:
        at = 0
        while piece := file.read(_PIECE_BYTES + _OVERLAP_BYTES):
            yield at, piece
            progress(0)
            at = file.seek(at + _PIECE_BYTES)


def _file_type_boxes(media: Media) -> Iterator[int]:
    with media.path.open("rb") as file:
        at = 0
        while at + 16 <= media.size_bytes:
            file.seek(at)
            box = file.read(16)
            if box[4:8] == b"ftyp":
                yield at
            size = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
            if size < 8:
                return
            at += size
