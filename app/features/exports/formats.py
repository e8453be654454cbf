"""WebVTT. Whatever a name holds, it stays text."""

import html
from collections.abc import Iterable
from itertools import starmap

from celebvoices.matching.rttm import LabelledSpan


def webvtt(spans: Iterable[LabelledSpan]) -> str:
    def stamp(ms: int) -> str:
        return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"

    def cue(start_ms: int, end_ms: int, label: str) -> str:
        name = html.escape(" ".join(label.split()), quote=False)
        return f"\n{stamp(start_ms)} --> {stamp(end_ms)}\n<v {name}>{name}\n"

    return "WEBVTT\n" + "".join(starmap(cue, spans))
