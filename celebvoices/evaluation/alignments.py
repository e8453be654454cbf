"""A recording heard several times, with the segmentation windows falling differently each time.

Where they fall moves a figure on a small suite by up to two points, so figures are means over these.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from celebvoices.arrays import SAMPLE_RATE, Floats
from celebvoices.description import Description
from celebvoices.engine import Engine

LEADS_MS = (0, 1930, 3170, 5410)


def alignments(engine: Engine, audio: Iterable[Floats]) -> Iterator[Description]:
    """A description for each length of leading silence, with its segments on the recording's own clock."""
    blocks = list(audio)
    for lead_ms in LEADS_MS:
        late = engine.analyse([np.zeros(lead_ms * SAMPLE_RATE // 1000, np.float32), *blocks])
        segments = (
            replace(each, start_ms=max(each.start_ms - lead_ms, 0), end_ms=each.end_ms - lead_ms)
            for each in late.segments
        )
        yield replace(late, segments=tuple(segments))
