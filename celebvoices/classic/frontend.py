"""The 60 numbers a frame that the background model reads."""

import numpy as np

from celebvoices.arrays import Floats
from celebvoices.features.plp import ORDER, plp, with_deltas
from celebvoices.features.spectrum import levelled

PAUSE_DB = 32
"""Frames this far under the loud ones hold the room, not the speaker."""


def voiced_frames(signal: Floats) -> Floats:
    """PLP with deltas, less the pauses; shape (frames, 60)."""
    frames = with_deltas(plp(levelled(signal)))
    energy = frames[:, ORDER]
    return frames[energy >= np.percentile(energy, 95) - PAUSE_DB * np.log(10) / 10]


def normalised(frames: Floats) -> Floats:
    """Zero mean and unit variance, which takes out most of what a microphone or a line adds."""
    scaled: Floats = (frames - frames.mean(axis=0)) / (frames.std(axis=0) + 1e-3)
    return scaled
