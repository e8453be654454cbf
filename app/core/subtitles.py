"""WebVTT and SRT. Whatever a cue or a name holds, it stays text."""

import html
from collections.abc import Iterable
from typing import NamedTuple

# SRT has no escapes, and players read these as markup.
_FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "<>{}\\"}


class Cue(NamedTuple):
    start_ms: int
    end_ms: int
    text: str
    voice: str | None = None


def _times(cue: Cue, mark: str) -> str:
    stamps = (
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{mark}{ms % 1000:03}"
        for ms in cue[:2]
    )
    return " --> ".join(stamps)


def _lines(text: str) -> str:
    """An empty line would end the cue."""
    return "\n".join(line for line in text.splitlines() if line.strip())


def webvtt(cues: Iterable[Cue]) -> str:
    def block(cue: Cue) -> str:
        voice = f"<v {html.escape(' '.join(cue.voice.split()), quote=False)}>" if cue.voice else ""
        return f"\n{_times(cue, '.')}\n{voice}{html.escape(_lines(cue.text), quote=False)}\n"

    return "WEBVTT\n" + "".join(map(block, cues))


def srt(cues: Iterable[Cue]) -> str:
    return "".join(
        f"{number}\n{_times(cue, ',')}\n{_lines(cue.text).translate(_FULL_WIDTH)}\n\n"
        for number, cue in enumerate(cues, 1)
    )
