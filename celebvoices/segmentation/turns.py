"""From labelled chunks to turns: one voice's neighbours joined."""

from dataclasses import dataclass, field

import numpy as np

from celebvoices.base.arrays import Integers
from celebvoices.segmentation.chunks import Chunk

JOIN_GAP = 250
INTERRUPTION = 10
"""This much of another voice in a pause ends the turn."""


@dataclass
class Turn:
    voice: int
    start: int
    end: int
    chunks: list[int] = field(default_factory=list)
    """None where it is drowned by another voice."""


def join_turns(chunks: list[Chunk], voices: Integers, frames: int) -> list[Turn]:
    """A voice's turn goes on across a pause under 2.5 s in which nobody else speaks. Sorted by start."""
    runs = sorted((span, index) for index, chunk in enumerate(chunks) for span in chunk.spans)
    speech = np.zeros(frames, bool)
    for (start, end), _ in runs:
        speech[start:end] = True
    turns: list[Turn] = []
    latest: dict[int, Turn] = {}
    for (start, end), index in runs:
        turn = latest.get(voice := int(voices[index]))
        if not turn or start - turn.end >= JOIN_GAP or speech[turn.end : start].sum() >= INTERRUPTION:
            turn = latest[voice] = Turn(voice, start, end)
            turns.append(turn)
        turn.end = max(turn.end, end)
        if index not in turn.chunks[-2:]:
            turn.chunks.append(index)
    return turns
