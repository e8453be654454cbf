"""What analysis keeps of a show or a sample: all that matching needs, and no audio."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from celebvoices.base.arrays import Floats, Integers, Mask, sum_by, unit
from celebvoices.base.files import save_arrays
from celebvoices.base.options import EngineName
from celebvoices.classic.packing import Packed
lazy from celebvoices.voices.tags import read_tag

Gender = Literal["f", "m"]
VOICEPRINT_SIZE = 192
TRACE_SECONDS = 0.001
"""The speech of a segment that has none to itself. Zero would mean that it is erased."""
METHOD = 2
"""Rises when audio would be cut or grouped better than before. What an earlier method described can still be
compared, and is out of date."""


@dataclass(frozen=True)
class Segment:
    start_ms: int
    end_ms: int
    voice: int
    """Numbered from 0 within the show, in order of first appearance."""
    gender: Gender
    """How the voice sounds. A label only: it plays no part in matching."""
    drowned: bool = False
    """Another voice speaks over it. It has no voiceprint, no name, and no part in Discover."""


@dataclass(frozen=True)
class Description:
    """A show's segments, sorted by start. They may overlap. The arrays have a row for each."""

    engine: EngineName
    model: str
    """Names the models that made this. Descriptions with different tags cannot be compared."""
    duration_ms: int
    segments: tuple[Segment, ...]
    seconds: Floats
    """How much speech, free of overlap, each segment's description rests on; zero once it is erased."""
    narrowband: Mask
    """Whether it sounds like a telephone."""
    voiceprints: Floats | None
    statistics: Packed | None
    method: int = METHOD

    @property
    def voices(self) -> Integers:
        return np.array([segment.voice for segment in self.segments], int)

    def heard_ms(self) -> Counter[int]:
        """How long each voice speaks without being drowned."""
        heard: Counter[int] = Counter()
        for segment in self.segments:
            heard[segment.voice] += 0 if segment.drowned else segment.end_ms - segment.start_ms
        return heard

    def voice_centres(self) -> Floats:
        """Shape (voices, 192), unit length; zero for a voice that has been erased."""
        if self.voiceprints is None:
            raise ValueError("Only the neural engine makes voiceprints.")
        return unit(sum_by(self.voices, self.voiceprints * self.seconds[:, None]))

    def erased(self, indexes: Iterable[int]) -> Self:
        """The same segments, with nothing left by which those at `indexes` could be recognised."""
        kept = np.ones(len(self.segments), bool)
        kept[list(indexes)] = False
        statistics = self.statistics and Packed(
            [rows if keep else rows[:0] for rows, keep in zip(self.statistics.items, kept, strict=True)]
        )
        voiceprints = None if self.voiceprints is None else np.where(kept[:, None], self.voiceprints, 0)
        return replace(self, seconds=self.seconds * kept, voiceprints=voiceprints, statistics=statistics)

    def save(self, path: Path) -> None:
        table = [(s.start_ms, s.end_ms, s.voice, s.gender == "f") for s in self.segments]
        _save(
            self,
            path,
            duration_ms=self.duration_ms,
            segments=np.array(table, np.int32),
            drowned=np.flatnonzero([segment.drowned for segment in self.segments]),
            narrowband=self.narrowband,
            seconds=self.seconds,
        )

    @classmethod
    def load(cls, path: Path, statistics: bool = True) -> Self:
        with np.load(path) as file:
            drowned = set(file.get("drowned", ()))
            return cls(
                duration_ms=int(file["duration_ms"]),
                segments=tuple(
                    Segment(a, b, voice, "f" if f else "m", n in drowned)
                    for n, (a, b, voice, f) in enumerate(file["segments"].tolist())
                ),
                seconds=file["seconds"],
                narrowband=file["narrowband"],
                statistics=Packed.read(file, "statistics") if statistics and "statistics" in file else None,
                **_common(file),
            )


@dataclass(frozen=True)
class SampleDescription:
    """A sample's dominant voice."""

    engine: EngineName
    model: str
    speech_ms: int
    dropped: list[tuple[int, int]]
    """Where other voices speak, in milliseconds."""
    voiceprints: Floats | None
    """As it was recorded, and as by telephone; shape (2, 192)."""
    statistics: Packed
    method: int = METHOD

    @property
    def voiceprint(self) -> Floats | None:
        return None if self.voiceprints is None else self.voiceprints[0]

    def save(self, path: Path) -> None:
        _save(self, path, speech_ms=self.speech_ms, dropped=np.array(self.dropped, np.int32))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            return cls(
                speech_ms=int(file["speech_ms"]),
                dropped=[(start, end) for start, end in file["dropped"].tolist()],
                statistics=Packed.read(file, "statistics"),
                **_common(file),
            )


def _save(described: Description | SampleDescription, path: Path, **own: Any) -> None:
    statistics = {} if described.statistics is None else described.statistics.arrays("statistics")
    save_arrays(
        path,
        engine=described.engine,
        model=described.model,
        method=described.method,
        voiceprints=described.voiceprints,
        **statistics,
        **own,
    )


def _common(file: Any) -> dict[str, Any]:
    return {
        "engine": str(file["engine"]),
        "model": read_tag(file["model"]),
        "method": int(file.get("method", 1)),
        "voiceprints": file.get("voiceprints"),
    }
