"""What has been erased from a recording, as times, so that no later analysis describes it again."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Analysis, Show
from app.core.storage import stored
from app.jobs import Job
from app.pipeline.erasure import JOB
from celebvoices.base.arrays import FRAME_MS
from celebvoices.voices.description import Description, Segment

type Times = list[list[int]]
"""[start_ms, end_ms], sorted, each once."""

TELLING_MS = 2000
"""So much of an erased voice taints a segment of any length."""


def _sorted(times: Iterable[Sequence[int]]) -> Times:
    return [list(span) for span in sorted(set(map(tuple, times)))]


def times_of(analysis: Analysis, positions: Iterable[int] = ()) -> Times:
    """What has been erased from one analysis, together with its segments at these positions."""
    times, positions = list(analysis.erased or []), list(positions)
    if (positions or analysis.erased is None) and stored(analysis.file).is_file():
        description = Description.load(stored(analysis.file), statistics=False)
        if analysis.erased is None:
            positions += np.flatnonzero(description.seconds == 0).tolist()
        times += [[description.segments[n].start_ms, description.segments[n].end_ms] for n in positions]
    return _sorted(times)


def erased_times(session: Session, show: Show) -> Times:
    """Of a show and its repeats, counting erasures that a worker has yet to carry out."""
    airings = select(Show.analysis_id).where((Show.sha256 == show.sha256) | (Show.id == show.id))
    pending = session.scalars(select(Job.payload).where(Job.kind == JOB, Job.status != "done")).all()
    times = []
    for analysis in session.scalars(select(Analysis).where(Analysis.id.in_(airings))).all():
        times += times_of(analysis, (n for payload in pending for n in payload.get(str(analysis.id), ())))
    return _sorted(times)


def erased_voices(description: Description) -> set[int]:
    return set(description.voices[description.seconds == 0].tolist())


def positions_in(segments: Sequence[Segment], times: Times) -> list[int]:
    """The segments that would describe these times again, however they are now cut.

        erased    [=========]      [==]       [=====]
        segments  |-- yes --||--- no ------|  |yes|yes-|
                                   |yes|

    One that is much the same as an erased time stands for it. What is left of that time takes any segment
    that it makes up half of, or `TELLING_MS`: so a neighbour is spared, and so is whoever was talked over.
    """
    if not segments or not times:
        return []
    own, erased = (
        np.array([(s.start_ms, s.end_ms) for s in segments]) // FRAME_MS,
        np.array(times) // FRAME_MS,
    )
    left, found = np.zeros(max(own.max(), erased.max()), bool), np.zeros(len(own), bool)
    for start, end in erased:
        left[start:end] = True
        shared = np.minimum(own[:, 1], end) - np.maximum(own[:, 0], start)
        found |= 2 * shared >= np.maximum(own[:, 1], end) - np.minimum(own[:, 0], start)
    for start, end in own[found]:
        left[start:end] = False
    return [
        n
        for n, (start, end) in enumerate(own)
        if found[n] or left[start:end].sum() >= min((end - start) / 2, TELLING_MS / FRAME_MS)
    ]
