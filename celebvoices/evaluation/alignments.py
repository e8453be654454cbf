"""A recording heard several times, with the segmentation windows falling differently each time.

Where they fall moves a figure on a small suite by up to two points, so figures are means over these.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from celebvoices.base.arrays import SAMPLE_RATE
from celebvoices.media.decode import Audio
from celebvoices.voices.description import Description
from celebvoices.voices.engine import Engine

LEADS_MS = (0, 1930, 3170, 5410)


def alignments(engine: Engine, show: Path, out: Path) -> Iterator[tuple[Description, Path]]:
    """For each length of leading silence: a description on the show's own clock, and its RTTM's path."""
    blocks = list(Audio(show))
    for lead_ms in LEADS_MS:
        late = engine.analyse([np.zeros(lead_ms * SAMPLE_RATE // 1000, np.float32), *blocks])
        segments = (
            replace(each, start_ms=max(each.start_ms - lead_ms, 0), end_ms=each.end_ms - lead_ms)
            for each in late.segments
        )
        (folder := out / str(lead_ms)).mkdir(exist_ok=True)
        yield replace(late, segments=tuple(segments)), folder / f"{show.stem}.rttm"


def figures(out: Path, score: Callable[[Path], dict[str, float]]) -> dict[str, list[float]]:
    """Each figure in each alignment. `score` takes a folder of RTTM files."""
    runs = [score(out / str(lead_ms)) for lead_ms in LEADS_MS]
    return {name: [run[name] for run in runs] for name in runs[0]}
