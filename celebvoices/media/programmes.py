"""Follows a programme through a transport stream's tables (ISO 13818-1, 2.4.4).

ffmpeg keeps the decoders that it opened first, so it goes deaf when a programme's streams are replaced.
It also times AAC frames by the first sample rate that it met.
"""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from celebvoices.base.arrays import Integers

type Bytes = NDArray[np.uint8]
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
_PRIVATE, _ADTS = 0x06, 0x0F
_CODEC_DESCRIPTORS = {0x05, 0x6A, 0x7A, 0x7B, 0x7C}
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def stream_changes(pieces: Iterable[tuple[int, bytes]], programme: int | None) -> Iterator[int]:
    """The byte offsets at which a programme's sound or picture moves to another PID, codec or sample rate,
    or another programme takes its place. A stream that only comes or only goes is no change.
    """
    follower, done = _Follower(programme), -1
    for offset, piece in pieces:
        data = np.frombuffer(piece + bytes(1024), np.uint8)
        packets, payloads = _opening_packets(data)
        tables, rates = _table_starts(data, packets, payloads), _sample_rates(data, packets, payloads)
        for at in sorted(at for at in tables | rates if offset + at > done):
            pid, done = _field(piece, at + 1, 13), offset + at
            if at in rates:
                cut = follower.take_rate(done, pid, rates[at])
            else:
                cut = done if follower.take_table(pid, _section(piece, at, tables[at])) else None
            if cut is not None:
                follower.forget_rates()
                yield cut


class _Follower:
    def __init__(self, programme: int | None) -> None:
        self._followed = {programme}
        self._listed: dict[int, int] = {}  # the PID of each programme's table
        self._streams: dict[int, set[Stream]] = {}
        self._tables: dict[int, bytes] = {}
        self._rates: dict[int, int] = {}
        self._readings: dict[int, tuple[int, int]] = {}  # each PID's latest rate, and its offset

    def take_table(self, pid: int, section: bytes) -> bool:
        """Whether this table announces a change."""
        if section == self._tables.get(pid) or not _is_usable(section):
            return False
        number, body = int.from_bytes(section[3:5]), section[8:-4]
        if section[0] == _PAT and pid == 0:
            self._tables = {pid: section}
            return self._take_listing(body)
        self._tables[pid] = section
        if section[0] != _PMT or number not in self._followed or self._listed.get(number, pid) != pid:
            return False
        streams, earlier = set(_streams(body)), self._streams.get(number, set())
        replaced = bool(streams - earlier and earlier - streams)
        self._streams[number] = streams if replaced else earlier | streams
        return replaced

    def take_rate(self, at: int, pid: int, rate: int) -> int | None:
        """Where a new sample rate began, once a second frame bears it out."""
        if not any((pid, _ADTS, frozenset()) in streams for streams in self._streams.values()):
            return None
        before, self._readings[pid] = self._readings.get(pid), (rate, at)
        is_new = before and before[0] == rate and self._rates.setdefault(pid, rate) != rate
        return before[1] if before and is_new else None

    def forget_rates(self) -> None:
        self._rates, self._readings = {}, {}

    def _take_listing(self, body: bytes) -> bool:
        was_listed = self._streams and self._followed & self._listed.keys()
        self._listed = {_field(body, n, 16): _field(body, n + 2, 13) for n in range(0, len(body), 4)}
        if not was_listed or self._followed & self._listed.keys():
            return False
        self._followed, self._streams = {*self._listed}, {}
        return True


def _opening_packets(data: Bytes) -> tuple[Integers, Integers]:
    """Where packets seem to open a table or a PES, and where their payloads start. Needs no sync."""
    at = np.flatnonzero(data == _SYNC)
    at = at[data[at + 1] & 0xC0 == 0x40]
    return at, at + 4 + np.where(data[at + 3] & 0x20, data[at + 4].astype(int) + 1, 0)


def _table_starts(data: Bytes, packets: Integers, payloads: Integers) -> dict[int, int]:
    start = payloads + 1 + data[payloads]
    opens = np.isin(data[start], (_PAT, _PMT)) & (data[start + 1] & 0xFC == 0xB0)
    return dict(zip(packets[opens].tolist(), start[opens].tolist(), strict=True))


def _sample_rates(data: Bytes, packets: Integers, payloads: Integers) -> dict[int, int]:
    """The code of the sample rate, for each packet whose PES opens with an ADTS frame."""
    frame = payloads + 9 + data[payloads + 8]
    opens = (data[payloads[:, None] + np.arange(3)] == (0, 0, 1)).all(axis=1)
    opens &= (data[frame] == 0xFF) & (data[frame + 1] & 0xF6 == 0xF0) & (frame + 3 <= packets + _PACKET_BYTES)
    return dict(zip(packets[opens].tolist(), (data[frame[opens] + 2] & 0x3C).tolist(), strict=True))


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
