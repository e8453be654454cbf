"""Whether a recording that was decoded to its end is whole, and what to tell the user if not."""

import re

from celebvoices.media.probe import Media, Track

_CUT_SHORT = re.compile(r"partial file|ended prematurely|truncat", re.IGNORECASE)
_UNDECODABLE = re.compile(r"Error while decoding|Error submitting packet to decoder|Decoding error")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_EDGE_BYTES = 2**16


def is_truncated(media: Media, track: Track, seconds: float, log: str) -> bool:
    """`seconds` is how far decoding got, and `log` what ffmpeg said on the way."""
    guessed = media.may_jump or "Estimating duration from bitrate" in media.warnings
    short = not guessed and seconds < (track.seconds or 0) - 1
    return short or bool(_CUT_SHORT.search(log)) or _is_torn(media)


def notes(truncated: bool, seconds: float, log: str) -> list[str]:
    if truncated:
        minutes, second = divmod(round(seconds), 60)
        end = f"{minutes // 60}:{minutes % 60:02}:{second:02}"
        return [f"The recording is truncated. It was read as far as it goes, to {end}."]
    return ["Parts of the audio are damaged, and were read as silence."] if _UNDECODABLE.search(log) else []


def _is_torn(media: Media) -> bool:
    """For the containers whose missing end ffmpeg passes over in silence."""
    with media.path.open("rb") as file:
        head = file.read(_EDGE_BYTES)
        file.seek(max(0, media.size_bytes - _EDGE_BYTES))
        tail = file.read(_EDGE_BYTES)
    if media.container == "mpegts":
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
