"""Evidence: one row of bytes for each segment, holding all that the neural decision needs to know of it.

Rows of any shows can be stacked, so an archive is searched for a new speaker without opening its shows.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from celebvoices.arrays import Floats, Mask, sum_by, unit
from celebvoices.decision import FLOOR
from celebvoices.description import VOICEPRINT_SIZE, Description
from celebvoices.speakers import Gallery

Evidence = NDArray[np.int8]
EVIDENCE_WIDTH = VOICEPRINT_SIZE + 2
SAME_VOICE = 0.62
"""The cosine from which two voices of different shows are taken for one person."""


def prototypes(voiceprints: Floats, seconds: Sequence[float]) -> Floats:
    """From (2 bands, samples, 192): each sample's voiceprint, drawn toward the centre of them all."""
    weights = np.sqrt(np.minimum(seconds, 30), dtype=np.float32)
    return unit(unit(weights @ voiceprints)[:, None] + 0.5 * voiceprints)


def evidence(description: Description) -> Evidence:
    voices = description.voices
    centres = description.voice_centres()
    assert description.voiceprints is not None
    blend = unit(description.voiceprints + centres[voices]) * (description.seconds > 0)[:, None]
    seconds = np.sqrt(sum_by(voices, description.seconds)[voices] * description.seconds)
    rows = np.column_stack([blend * 360, np.minimum(seconds, 30) * 4, description.narrowband])
    return np.asarray(np.rint(rows).clip(-127, 127), np.int8)


def similarity(rows: Evidence, voiceprint: Floats) -> Floats:
    return np.asarray(rows[:, :VOICEPRINT_SIZE].astype(np.float32) @ (voiceprint.T / 360))


def cosines(vectors: Floats, narrowband: Mask, gallery: Gallery) -> Floats:
    """Each vector against each speaker's nearest prototype of its band; shape (vectors, speakers)."""
    bands, firsts = gallery.prototypes
    table = vectors @ bands[0].T
    table[narrowband] = vectors[narrowband] @ bands[1].T
    return np.maximum.reduceat(table, firsts, axis=1)


def weigh(rows: Evidence, gallery: Gallery) -> tuple[Floats, Floats]:
    """Cosines and log odds; each of shape (rows, speakers)."""
    scores = cosines(rows[:, :VOICEPRINT_SIZE].astype(np.float32), rows[:, -1] > 0, gallery) / 360
    return scores, 30 * (scores - 0.54)


def contested(rows: Evidence, gallery: Gallery) -> Mask:
    """The rows whose decision these speakers could change by coming, changing or going."""
    if not gallery:
        return np.zeros(len(rows), bool)
    return np.asarray(weigh(rows, gallery)[1].max(axis=1) > FLOOR)
