"""Whether a recording that was decoded to its end is whole, and what to tell the user if not."""

import re

from celebvoices.base.messages import Message
from celebvoices.media.joints import inner_tags
from celebvoices.media.probe import Media, Track

DAMAGED = Message("audio_damaged")
OUTLASTED = Message("track_ends_early")
UNREADABLE_PART = Message("part_unreadable")

_CUT_SHORT = re.compile(r"partial file|ended prematurely|truncat", re.IGNORECASE)
_UNDECODABLE = re.compile(
    r"Error while decoding|Error submitting packet to decoder|Decoding error"
    # What demuxers say as they skip bytes that they cannot parse: Matroska, Ogg, FLV and MPEG-TS.
    r"|of an EBML number|exceeds containing master element|CRC mismatch|Packet mismatch|max resync size"
)
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_EDGE_BYTES = 2**16


def is_truncated(media: Media, track: Track, seconds: float, log: str) -> bool:
    """`seconds` is how far decoding got, and `log` what ffmpeg said on the way."""
    guessed = media.may_jump or "Estimating duration from bitrate" in media.warnings
    short = not guessed and seconds < (track.seconds or 0) - 1
    return short or bool(_CUT_SHORT.search(log)) or _is_torn(media)


def notes(media: Media, truncated: bool, seconds: float, log: str) -> list[Message]:
    """Each says that less was heard than the recording holds. `seconds` is where this part of it ended."""
    minutes, second = divmod(round(seconds), 60)
    end = f"{minutes // 60}:{minutes % 60:02}:{second:02}"
    if truncated:
        return [Message("truncated", end=end)]
    if _outgrows_header(media):
        return [Message("header_too_short", end=end)]
    refusals = len(_UNDECODABLE.findall(log))
    return [DAMAGED] if refusals and refusals > inner_tags(media) else []


def _outgrows_header(media: Media) -> bool:
    """For the containers that ffmpeg reads only as far as they say."""
    head = media.read(0, 8)
    return media.container == "aiff" and media.size_bytes > int.from_bytes(head[4:]) + _EDGE_BYTES


def _is_torn(media: Media) -> bool:
    """For the containers whose missing end ffmpeg passes over in silence."""
    head = media.read(0, _EDGE_BYTES)
    tail = media.read(max(0, media.size_bytes - _EDGE_BYTES), _EDGE_BYTES)
    if media.container == "mpegts":
        if media.span and media.span.stop < media.path.stat().st_size:
            return False  # it was cut where its streams change
        return (
            not any(set(tail[-188:-1000:-size]) == {0x47} for size in (188, 192))
            and media.size_bytes % 204 > 0
        )
    if media.container == "ogg":
        page = tail[tail.rfind(b"OggS") :]
        return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
    if media.container == "asf" and (at := head.find(_ASF_FILE_PROPERTIES)) >= 0:
        return media.size_bytes < int.from_bytes(head[at + 40 : at + 48], "little")
    if media.container == "wav" and head.startswith(b"RIFF"):
        return media.size_bytes < int.from_bytes(head[4:8], "little") < 2**31 - 2**16  # more means unknown
    return False
