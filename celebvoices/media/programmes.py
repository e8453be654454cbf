"""Follows a programme through a transport stream's tables (ISO 13818-1, 2.4.4).

ffmpeg keeps the decoders that it opened first, so it goes deaf when a programme's streams are replaced.
"""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np

type Stream = tuple[int, int, frozenset[int]]  # PID, stream type, and the descriptors that name a codec

_SYNC = 0x47
_PACKET_BYTES = 188
_STRIDES = (188, 192, 204)
_PAT, _PMT = 0, 2
_SOUND_AND_PICTURE = {
    0x01,
    0x02,
    0x03,
    0x04,
    0x0F,
    0x10,
    0x11,
    0x1B,
    0x24,
    0x33,
    *range(0x80, 0x86),
    0x87,
    0xEA,
}
_PRIVATE = 0x06
_CODEC_DESCRIPTORS = {0x05, 0x6A, 0x7A, 0x7B, 0x7C}
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def stream_changes(pieces: Iterable[tuple[int, bytes]], programme: int | None) -> Iterator[int]:
    """The byte offsets at which a programme's sound or picture moves to another PID or codec, or another
    programme takes its place. A stream that only comes or only goes is no change.
    """
    followed = {programme}
    listed: dict[int, int] = {}  # the PID of each programme's table
    known: dict[int, set[Stream]] = {}
    for at, pid, section in _changed_sections(pieces):
        number, body = int.from_bytes(section[3:5]), section[8:-4]
        if section[0] == _PAT and pid == 0:
            before, listed = (
                listed,
                {_field(body, n, 16): _field(body, n + 2, 13) for n in range(0, len(body), 4)},
            )
            if known and followed & before.keys() and not followed & listed.keys():
                followed, known = {*listed} - {0}, {}
                yield at
        elif section[0] == _PMT and number in followed and listed.get(number, pid) == pid:
            streams, earlier = set(_streams(body)), known.get(number, set())
            replaced = bool(streams - earlier and earlier - streams)
            known[number] = streams if replaced else earlier | streams
            if replaced:
                yield at


def _changed_sections(pieces: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, int, bytes]]:
    """Offset, PID and bytes of each intact table that is in force and does not repeat the last."""
    latest: dict[int, bytes] = {}
    done = -1
    for offset, piece in pieces:
        for at, start in _table_packets(piece):
            pid, section = _field(piece, at + 1, 13), _section(piece, at, start)
            if offset + at <= done or section == latest.get(pid) or not _is_usable(section):
                continue
            if pid == 0:
                latest.clear()
            latest[pid], done = section, offset + at
            yield done, pid, section


def _table_packets(piece: bytes) -> Iterator[tuple[int, int]]:
    """Where packets seem to open a PAT or PMT, and where the table starts. Lost sync does not matter."""
    data = np.frombuffer(piece + bytes(1024), np.uint8)
    at = np.flatnonzero(data == _SYNC)
    at = at[data[at + 1] & 0xC0 == 0x40]
    pointer = at + 4 + np.where(data[at + 3] & 0x20, data[at + 4].astype(int) + 1, 0)
    start = pointer + 1 + data[pointer]
    opens = np.isin(data[start], (_PAT, _PMT)) & (data[start + 1] & 0xFC == 0xB0)
    return zip(at[opens].tolist(), start[opens].tolist(), strict=True)


def _section(piece: bytes, at: int, start: int) -> bytes:
    """A table, gathered from as many packets as it takes."""
    length = 3 + _field(piece, start + 1, 12)
    section = piece[start : at + _PACKET_BYTES]
    sequel, found = bytes([_SYNC, piece[at + 1] & 0xBF, piece[at + 2]]), at
    while len(section) < length and (found := piece.find(sequel, found + 1, at + (1 << 18))) > 0:
        if any((found - at) % stride == 0 for stride in _STRIDES):
            section += piece[found + 4 : found + _PACKET_BYTES]
    return section[:length]


def _is_usable(section: bytes) -> bool:
    """In force, in one section, and intact: MPEG's CRC is zlib's with the bits mirrored."""
    if len(section) < 12 or not section[5] & 1 or section[7]:
        return False
    return zlib.crc32(section.translate(_MIRRORED)) == 0xFFFFFFFF


def _streams(body: bytes) -> Iterator[Stream]:
    at = 4 + _field(body, 2, 12)
    while at + 5 <= len(body):
        kind, end = body[at], at + 5 + _field(body, at + 3, 12)
        codecs = frozenset(
            _CODEC_DESCRIPTORS.intersection(_tags(body[at + 5 : end])) if kind == _PRIVATE else ()
        )
        if codecs or kind in _SOUND_AND_PICTURE:
            yield _field(body, at + 1, 13), kind, codecs
        at = end


def _tags(descriptors: bytes) -> Iterator[int]:
    while len(descriptors) >= 2:
        yield descriptors[0]
        descriptors = descriptors[2 + descriptors[1] :]


def _field(data: bytes, at: int, bits: int) -> int:
    """The low bits of two bytes."""
    return int.from_bytes(data[at : at + 2]) & ((1 << bits) - 1)
