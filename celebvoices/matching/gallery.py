"""Speaker models, and a gallery of them stacked for matching."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from celebvoices.base.arrays import Floats, Integers
from celebvoices.base.errors import ModelMismatch
from celebvoices.base.files import save_arrays
from celebvoices.base.messages import Message
from celebvoices.voices.tags import read_tag

AMPLE_SECONDS = 60
"""Samples beyond this add little."""


@dataclass(frozen=True)
class SpeakerModel:
    model: str
    seconds: float
    """Of speech in the samples."""
    prototypes: Floats | None
    """As recorded and as by telephone, a voiceprint leaning toward each sample; shape (2, samples, 192)."""
    point: Floats
    """The MAP-adapted supervector, in half precision; shape (61440,)."""
    svm: Floats
    """The SVM, as weights on the impostors' points and then on the speaker's own; shape (201,)."""
    norms: Floats
    """Z-norm; shape (2 classifiers, mean and deviation)."""

    def deciding_part(self) -> Self:
        """Under `neural` the supervector decides nothing, and is nearly all of a model's size."""
        return self if self.prototypes is None else replace(self, point=self.point[:0].copy())

    def save(self, path: Path) -> None:
        save_arrays(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            arrays = (file[name] for name in ("point", "svm", "norms"))
            return cls(
                read_tag(file["model"]),
                float(file["seconds"]),
                file.get("prototypes"),
                *arrays,
            )


class Gallery:
    """The speakers to look for, by id. Column `n` of any table of scores belongs to `ids[n]`."""

    def __init__(self, models: Mapping[int, SpeakerModel]) -> None:
        self.ids = list(models)
        self.models = list(models.values())

    def __len__(self) -> int:
        return len(self.ids)

    def require(self, model: str) -> None:
        if others := {speaker.model for speaker in self.models} - {model}:
            raise ModelMismatch(Message("speakers_of_other_model", theirs=min(others), model=model))

    @cached_property
    def prototypes(self) -> tuple[Floats, Integers]:
        """All speakers' prototypes side by side, and where each speaker's begin."""
        each = [speaker.prototypes for speaker in self.models if speaker.prototypes is not None]
        if len(each) < len(self):
            raise ModelMismatch(Message("speakers_without_voiceprints"))
        return np.concatenate(each, axis=1), np.cumsum([0, *(own.shape[1] for own in each[:-1])])
