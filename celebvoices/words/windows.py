"""Several utterances in one run of the encoder, none of which hears another.

    steps   |0 0 0 0 0 0 . . . . 1 1 1 . . . . 2 2 2 2 2 . .|

A step is 80 ms. The gap is as wide as a convolution reaches.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.words.spectrogram import BANDS

STEPS = 256
STEP_FRAMES = 8
GAP_STEPS = 4


@dataclass
class Window:
    places: dict[int, slice]
    """Each utterance's steps, by its index."""

    def inputs(self, bands_of: Callable[[int], Floats]) -> dict[str, Floats]:
        bands = np.zeros((STEPS * STEP_FRAMES, BANDS), np.float32)
        owners = np.zeros(STEPS, np.float32)
        for number, (index, place) in enumerate(self.places.items(), 1):
            bands[place.start * STEP_FRAMES : place.stop * STEP_FRAMES] = bands_of(index)
            owners[place] = number
        return {"bands": bands, "owners": owners}


def pack(lengths: Sequence[int]) -> list[Window]:
    """The longest first, each in the first window with room. Lengths are in steps."""
    windows: list[Window] = []
    used: list[int] = []
    for index, steps in sorted(enumerate(lengths), key=lambda each: -each[1]):
        at = next((n for n, first in enumerate(used) if first + steps <= STEPS), len(used))
        if at == len(used):
            windows.append(Window({}))
            used.append(0)
        windows[at].places[index] = slice(used[at], used[at] + steps)
        used[at] += steps + GAP_STEPS
    return windows
