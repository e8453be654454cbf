"""Evidence: one row of bytes for each segment, holding all that the neural decision needs to know of it.

Rows of any shows can be stacked, so an archive is searched for a new speaker without opening its shows.
A row is a voiceprint, then the columns that are named below.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from celebvoices.base.arrays import Floats, Mask, sum_by, unit
from celebvoices.matching.calibration import CALIBRATIONS, FLOOR
from celebvoices.matching.gallery import AMPLE_SECONDS, Gallery
from celebvoices.segmentation.clustering import LIKENESS
from celebvoices.segmentation.resemblance import resemblance, sharpened
from celebvoices.voices.description import VOICEPRINT_SIZE, Description

type Evidence = NDArray[np.int8]
VOICE_DOUBT, RESEMBLANCE, NARROWBAND, EVIDENCE_WIDTH = range(VOICEPRINT_SIZE, VOICEPRINT_SIZE + 4)
SCALE, STEPS = 360, 127

VOICE_SHARE, HALVED_AT_SECONDS = 0.45, 5
"""A voice's part in the voiceprint of its shortest segments, and the length at which that is halved."""
ENOUGH_SECONDS = 1.0
"""With less speech to itself a segment's voiceprint fades, so that no voice can carry a sliver."""
FULL_VOICE_SECONDS, FEW_VOICES, FOCUS = 3, 3, 8
USUAL = 0.4
"""The resemblance in a show of one language, which stands in for the voices that a show of two lacks."""
SHARED = 0.35
"""How much of a voice's resemblance to the show's others is taken off its voiceprint scores."""
SAME_VOICE = 0.55
"""The voiceprint score from which two voices of different shows are taken for one person."""


def prototypes(voiceprints: Floats, seconds: Sequence[float]) -> Floats:
    """From (2 bands, samples, 192): each sample's voiceprint, half way to the centre of them all.

    A segment meets the nearest, so a sample from another decade or channel is not outvoted by the rest.
    """
    weights = np.sqrt(np.minimum(seconds, 30), dtype=np.float32)
    return unit(unit(weights @ voiceprints)[:, None] + voiceprints * (weights / weights.max())[:, None])


def voice_resemblance(description: Description) -> Floats:
    """For each voice, to the show's others, and above all to those most like it."""
    seconds = sum_by(description.voices, description.seconds)
    points = sharpened(description.voice_centres(), seconds, LIKENESS["neural"].noise_seconds)
    return resemblance(points, np.minimum(seconds / FULL_VOICE_SECONDS, 1), USUAL, FEW_VOICES, FOCUS)


def same_voice_cosines(description: Description) -> Floats:
    """For each voice, the cosine from which a voice of another show is the same person."""
    return SAME_VOICE + SHARED * voice_resemblance(description)


def evidence(description: Description) -> Evidence:
    """A segment's voiceprint and its voice's, in shares: the longer it is, the more it stands alone.

    The blend is not scaled back to length one, so a segment that disagrees with its voice scores less.
    """
    voices, seconds, centres = description.voices, description.seconds, description.voice_centres()
    assert description.voiceprints is not None
    share = (VOICE_SHARE / (1 + seconds / HALVED_AT_SECONDS))[:, None]
    blend = (1 - share) * description.voiceprints + share * centres[voices]
    rows = np.column_stack(
        [
            SCALE * blend * np.sqrt(np.minimum(seconds / ENOUGH_SECONDS, 1))[:, None],
            STEPS * _doubt(sum_by(voices, seconds))[voices],
            STEPS * voice_resemblance(description)[voices],
            description.narrowband,
        ]
    )
    return np.asarray(np.rint(rows * (seconds > 0)[:, None]).clip(-127, 127), np.int8)


def similarity(rows: Evidence, voiceprint: Floats) -> Floats:
    """Each row's voiceprint score against one voiceprint."""
    return np.asarray(
        rows.astype(np.float32) @ np.r_[voiceprint / SCALE, 0, -SHARED / STEPS, 0].astype(np.float32)
    )


def cosines(vectors: Floats, narrowband: Mask, gallery: Gallery) -> Floats:
    """Each vector against each speaker's nearest prototype of its band; shape (vectors, speakers)."""
    bands, firsts = gallery.prototypes
    table = vectors @ bands[0].T
    table[narrowband] = vectors[narrowband] @ bands[1].T
    return np.maximum.reduceat(table, firsts, axis=1)


def measures(rows: Evidence, gallery: Gallery) -> list[Floats]:
    """What the calibration weighs. The first is the voiceprint score.

    Among voices that resemble each other a score means less, and less still when the samples are short: a
    few seconds are mostly a language and a mood. A voice of a few seconds scores lower for everybody.
    """
    columns = rows.astype(np.float32)
    alike = columns[:, RESEMBLANCE, None] / STEPS
    scores = cosines(columns[:, :VOICEPRINT_SIZE], rows[:, NARROWBAND] > 0, gallery) / SCALE - SHARED * alike
    enrolled = np.array([speaker.seconds for speaker in gallery.models], np.float32)
    return [scores, columns[:, VOICE_DOUBT, None] / STEPS, alike * _doubt(enrolled)]


def contested(rows: Evidence, gallery: Gallery) -> Mask:
    """The rows whose decision these speakers could change by coming, changing or going."""
    if not gallery:
        return np.zeros(len(rows), bool)
    return np.asarray(CALIBRATIONS["neural"].log_odds(measures(rows, gallery)).max(axis=1) > FLOOR)


def _doubt(seconds: Floats) -> Floats:
    """From 0.7 for two seconds of speech or less, to an eighth for a minute or more."""
    return np.asarray(seconds.clip(2, AMPLE_SECONDS) ** -0.5)
