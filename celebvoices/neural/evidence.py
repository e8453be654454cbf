"""Evidence: one row of bytes for each segment, holding all that the neural decision needs to know of it.

Rows of any shows can be stacked, so an archive is searched for a new speaker without opening its shows.
A row is a voiceprint, the seconds that it rests on, and whether it came by telephone.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from celebvoices.arrays import Floats, Mask, sum_by, unit
from celebvoices.calibration import CALIBRATIONS, FLOOR, shortness
from celebvoices.description import VOICEPRINT_SIZE, Description
from celebvoices.speakers import Gallery

type Evidence = NDArray[np.int8]
EVIDENCE_WIDTH = VOICEPRINT_SIZE + 2
SCALE, STEPS_A_SECOND = 360, 20
SAME_VOICE = 0.62
"""The cosine from which two voices of different shows are taken for one person."""

SURROUNDINGS = 0.75
"""How much of what a voice shares with the show's other voices is taken out of it."""
MAYBE_ITSELF = 0.45
"""A voice this close may be the same person, and is not among the others."""
CLOSENESS = 8
"""Another voice counts e times as much for each eighth of a cosine that it is closer."""
FEW_VOICES = 3
BLOCK = 256


def prototypes(voiceprints: Floats, seconds: Sequence[float]) -> Floats:
    """From (2 bands, samples, 192): each sample's voiceprint, half way to the centre of them all.

    A segment meets the nearest, so a sample from another decade or channel is not outvoted by the rest.
    """
    weights = np.sqrt(np.minimum(seconds, 30), dtype=np.float32)
    return unit(unit(weights @ voiceprints)[:, None] + voiceprints * (weights / weights.max())[:, None])


def evidence(description: Description) -> Evidence:
    """A segment's own voiceprint and its voice's in equal parts, less its surroundings."""
    voices, centres = description.voices, description.voice_centres()
    assert description.voiceprints is not None
    surroundings = _surroundings(centres, sum_by(voices, description.seconds))
    blend = unit(unit(description.voiceprints + centres[voices]) - SURROUNDINGS * surroundings[voices])
    rows = np.column_stack([blend * SCALE, description.seconds * STEPS_A_SECOND, description.narrowband])
    return np.asarray(np.rint(rows * (description.seconds > 0)[:, None]).clip(-127, 127), np.int8)


def similarity(rows: Evidence, voiceprint: Floats) -> Floats:
    return np.asarray(rows[:, :VOICEPRINT_SIZE].astype(np.float32) @ (voiceprint.T / SCALE))


def cosines(vectors: Floats, narrowband: Mask, gallery: Gallery) -> Floats:
    """Each vector against each speaker's nearest prototype of its band; shape (vectors, speakers)."""
    bands, firsts = gallery.prototypes
    table = vectors @ bands[0].T
    table[narrowband] = vectors[narrowband] @ bands[1].T
    return np.maximum.reduceat(table, firsts, axis=1)


def measures(rows: Evidence, gallery: Gallery) -> list[Floats]:
    """What the calibration weighs. The first is the voiceprint score."""
    scores = cosines(rows[:, :VOICEPRINT_SIZE].astype(np.float32), rows[:, -1] > 0, gallery) / SCALE
    return [scores, shortness(rows[:, -2] / np.float32(STEPS_A_SECOND))]


def contested(rows: Evidence, gallery: Gallery) -> Mask:
    """The rows whose decision these speakers could change by coming, changing or going."""
    if not gallery:
        return np.zeros(len(rows), bool)
    return np.asarray(CALIBRATIONS["neural"].log_odds(measures(rows, gallery)).max(axis=1) > FLOOR)


def _surroundings(centres: Floats, seconds: Floats) -> Floats:
    """For each voice, the average of the others, and above all of those like it.

    A language, a studio and a microphone are in every voice of a show, and would make a stranger resemble
    anybody who was enrolled there. The average of a few voices says little, and is shrunk toward zero.
    """
    averages = np.zeros_like(centres)
    for start in range(0, len(centres), BLOCK):
        closeness = centres[start : start + BLOCK] @ centres.T
        counted = (closeness < MAYBE_ITSELF) * np.minimum(seconds / 3, 1)
        weights, others = counted * np.exp(CLOSENESS * closeness), counted.sum(axis=1, keepdims=True)
        average = weights @ centres / (weights.sum(axis=1, keepdims=True) + 1e-9)
        averages[start : start + BLOCK] = average * others / (others + FEW_VOICES)
    return averages
