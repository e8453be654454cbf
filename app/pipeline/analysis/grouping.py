"""Recognising a show's voices from other shows.

Each voice of each show has a centre in `CENTRES`. A new one takes the id of the closest earlier centre when
that is the same person, and otherwise an id of its own. A group's id leads to its first centre, which each
later one must also be near: small steps can lead from one person to another.
"""

from collections.abc import Container

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.matrices import CENTRES, Rows
from app.archive.tables.archive import get_archive
from app.archive.tables.shows import Analysis
from app.core.database import transaction
from celebvoices.base.arrays import Floats
from celebvoices.matching.evidence import same_voice_cosines
from celebvoices.voices.description import METHOD, Description

SHORTEST_VOICE_MS = 3000
DRIFT = 0.1
"""How far under its bar a voice may be with the first centre of the group that it joins."""
SCALE = 254
"""No component of a centre, which has unit length, comes near a half."""


def quantised(centres: Floats) -> Rows:
    return np.asarray(np.rint(centres * SCALE).clip(-127, 127), np.int8)


class Neighbours:
    """The closest stored centre to each voice of a description. Building it is the slow part."""

    def __init__(self, description: Description, withheld: Container[int] = ()) -> None:
        heard = description.heard_ms().items()
        self._voices = sorted(v for v, ms in heard if ms >= SHORTEST_VOICE_MS and v not in withheld)
        self._centres = description.voice_centres()[self._voices].astype(np.float32)
        self._model = description.model
        self._bars = same_voice_cosines(description)[self._voices]
        self._compactions: int | None = None
        with transaction() as session:
            self._search(session)

    def _search(self, session: Session) -> None:
        """Look through the rows that were added since the last search; through all, if any have moved."""
        if (compactions := get_archive(session).compactions) != self._compactions:
            self._compactions, self._searched = compactions, 0
            self._cosines, self._rows = self._bars.copy(), np.full(len(self._voices), -1)
        start, self._searched = self._searched, min(len(CENTRES), CENTRES.in_use(session))
        if not self._voices or start >= self._searched:
            return
        comparable = np.ones(self._searched, bool)
        # An earlier method's groups may mix people, and joining them would keep that for good.
        foreign = (Analysis.model != self._model) | (Analysis.method < METHOD), Analysis.first_centre >= start
        for first, count in session.execute(select(CENTRES.first, CENTRES.count).where(*foreign)):
            comparable[first:][:count] = False
        for first, block in CENTRES.blocks(start, self._searched):
            cosines = (self._centres / SCALE) @ block.astype(np.float32).T
            cosines[:, ~comparable[first : first + len(block)]] = 0
            best = cosines.argmax(axis=1)
            top = cosines[np.arange(len(best)), best]
            closer = top > self._cosines
            self._cosines[closer], self._rows[closer] = top[closer], first + best[closer]

    def group(self, session: Session, analysis: Analysis) -> None:
        """Store the centres, and give the analysis its voices' ids. The archive must be locked."""
        analysis.voices = []
        if self._voices:
            self._search(session)
            known = [self._group_of(session, n) for n in range(len(self._voices))]
            archive = get_archive(session)
            analysis.first_centre = CENTRES.append(quantised(self._centres), CENTRES.in_use(session))
            analysis.centre_count, analysis.first_voice_id = (
                len(known),
                (first_id := archive.last_voice_id + 1),
            )
            archive.last_voice_id += len(known)
            analysis.voices = [[voice, known[n] or first_id + n] for n, voice in enumerate(self._voices)]

    def _group_of(self, session: Session, n: int) -> int | None:
        if not (voice_id := _voice_id(session, int(self._rows[n]))):
            return None
        first = _first_centre(session, voice_id)
        is_near = first is None or self._centres[n] @ first / SCALE >= self._bars[n] - DRIFT
        return voice_id if is_near else None


def _first_centre(session: Session, voice_id: int) -> Rows | None:
    """None once it has been deleted or erased."""
    earlier = select(Analysis).where(Analysis.first_voice_id <= voice_id)
    founder = session.scalar(earlier.order_by(Analysis.first_voice_id.desc()).limit(1))
    if founder is None or (place := voice_id - (founder.first_voice_id or 0)) >= founder.centre_count:
        return None
    centre: Rows = CENTRES.read((founder.first_centre or 0) + place, 1)[0]
    return centre if centre.any() else None


def _voice_id(session: Session, row: int) -> int | None:
    if row < 0:
        return None
    owner = select(Analysis.first_centre, Analysis.voices).where(Analysis.first_centre <= row)
    for first, voices in session.execute(owner.order_by(Analysis.first_centre.desc()).limit(1)):
        if (place := row - (first or 0)) < len(voices):
            return voices[place][1]
    return None
