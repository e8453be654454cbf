"""Today's grouping applied to a stored description, for a show that cannot be heard again."""

from dataclasses import replace

import numpy as np

from celebvoices.segmentation.clustering import LIKENESS, group_voices
from celebvoices.voices.description import Description


def regrouped(description: Description) -> Description:
    """The same segments in the same order, with their voices found anew from their own voiceprints.

    An erased segment has none, and becomes a voice of its own.
    """
    kept = np.flatnonzero(description.seconds)
    if description.voiceprints is None or not len(kept):
        return description
    voices = -1 - np.arange(len(description.segments))
    voiceprints, seconds = description.voiceprints[kept], description.seconds[kept]
    voices[kept] = group_voices(voiceprints, seconds, kept, LIKENESS["neural"])
    numbers: dict[int, int] = {}
    segments = tuple(
        replace(segment, voice=numbers.setdefault(voice, len(numbers)))
        for segment, voice in zip(description.segments, voices.tolist(), strict=True)
    )
    return replace(description, segments=segments)
