"""Which segments a voice model had a say in, noted so that the model itself can be erased at once."""

from collections.abc import Sequence

import numpy as np

from app.matching.matrices import EVIDENCE
from app.storage import store, stored
from celebvoices.base.arrays import Integers
from celebvoices.matching.evidence import contested
from celebvoices.matching.gallery import Gallery, SpeakerModel


def note_swayed_rows(model_files: Sequence[str]) -> str:
    """A file of the numbers of those rows of `EVIDENCE`. They tell nothing of the voice."""
    gallery = Gallery({n: SpeakerModel.load(stored(name)) for n, name in enumerate(model_files)})
    found = [first + np.flatnonzero(contested(block, gallery)) for first, block in EVIDENCE.blocks()]
    return store("matrices", ".npy", lambda path: np.save(path, np.concatenate([np.empty(0, int), *found])))


def read_swayed_rows(name: str) -> Integers:
    return np.asarray(np.load(stored(name)))
