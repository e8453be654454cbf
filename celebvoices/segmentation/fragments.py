"""A voice heard only for a moment is usually no voice at all, but a breath, a laugh or two people at once."""

import numpy as np

from celebvoices.base.arrays import Floats, Integers, sum_by, unit
from celebvoices.base.spans import length
from celebvoices.segmentation.chunks import Chunk, heard_seconds
from celebvoices.segmentation.clustering import Likeness

FRAGMENT_SECONDS = 1.0
NEAR = 1500
"""A fragment may belong to any voice heard within this many frames."""
SAME_TRACK = 0.15
NEED = 0.15


def absorb_fragments(chunks: list[Chunk], vectors: Floats, voices: Integers, likeness: Likeness) -> Integers:
    """Give each fragment to the likeliest voice around it that is not speaking at the same time."""
    seconds = heard_seconds(chunks)
    starts, ends, tracks = np.array([(c.spans[0][0], c.spans[-1][1], c.track) for c in chunks]).T
    centres = unit(sum_by(voices, vectors * seconds[:, None]))
    solid = sum_by(voices, seconds)[voices] >= FRAGMENT_SECONDS
    order = np.argsort(starts)
    windows = np.searchsorted(starts[order], [starts - NEAR, ends + NEAR]).T
    voices = voices.copy()
    for fragment in np.flatnonzero(~solid):
        near = order[slice(*windows[fragment])]
        near = near[solid[near]]
        spans, same_track = chunks[fragment].spans, tracks[near] == tracks[fragment]
        shared = [
            sum(max(min(b, d) - max(a, c), 0) for a, b in spans for c, d in chunks[i].spans) for i in near
        ]
        busy = sum_by(voices[near], np.array(shared, float), len(centres)) > length(spans) / 2
        scores = np.where(
            busy[voices[near]], -np.inf, centres[voices[near]] @ vectors[fragment] + SAME_TRACK * same_track
        )
        if len(near) and scores.max() >= (-1 if chunks[fragment].overlapped else NEED * likeness.same_turn):
            voices[fragment] = voices[near[scores.argmax()]]
    return voices
