"""Today's grouping applied to a stored description, for a show that cannot be heard again."""

from dataclasses import replace

import numpy as np

from celebvoices.description import Description
from celebvoices.segmentation.clustering import Likeness, group_voices


def regrouped(description: Description) -> Description:
    """The same segments in the same order, with their voices found anew from their own voiceprints."""
    if description.voiceprints is None or not description.segments:
        return description
    apart = np.arange(len(description.segments))
    found = group_voices(description.voiceprints, description.seconds, apart, Likeness(1.5, 0.7, 0.8))
    numbers: dict[int, int] = {}
    segments = tuple(
        replace(segment, voice=numbers.setdefault(voice, len(numbers)))
        for segment, voice in zip(description.segments, found.tolist(), strict=True)
    )
    return replace(description, segments=segments)
