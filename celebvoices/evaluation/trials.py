"""Trials: every segment of a show against every speaker, each marked true or false."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.matching.evidence import SHARED, voice_resemblance
from celebvoices.matching.rttm import LabelledSpan
from celebvoices.voices.description import Description, Segment

REFERENCE_GAP_MS = 1000


@dataclass(frozen=True)
class Trial:
    show: str
    start_ms: int
    end_ms: int
    truth: str
    """Who speaks; empty for nobody."""
    speaker: str
    scores: Mapping[str, float]

    @property
    def target(self) -> bool:
        return self.truth == self.speaker


def join_reference(turns: Sequence[LabelledSpan]) -> list[LabelledSpan]:
    """One speaker's consecutive turns become one across gaps under a second."""
    joined: list[LabelledSpan] = []
    for start, end, label in turns:
        if joined and joined[-1][2] == label and start - joined[-1][1] < REFERENCE_GAP_MS:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]), label)
        else:
            joined.append((start, end, label))
    return joined


def attribute(start: int, end: int, reference: Sequence[LabelledSpan]) -> LabelledSpan:
    """A segment with the label of whoever speaks most in it."""
    spoken = _spoken(start, end, reference)
    return start, end, max(spoken, key=spoken.__getitem__, default="")


def purity(segments: Iterable[Segment], reference: Sequence[LabelledSpan]) -> tuple[int, int]:
    """The milliseconds that lie with each voice's main person, and those that lie with anybody."""
    by_voice: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for segment in segments:
        by_voice[segment.voice].update(_spoken(segment.start_ms, segment.end_ms, reference))
    spoken = by_voice.values()
    return sum(max(own.values(), default=0) for own in spoken), sum(own.total() for own in spoken)


def _spoken(start: int, end: int, reference: Sequence[LabelledSpan]) -> Counter[str]:
    spoken: Counter[str] = Counter()
    for first, last, label in reference:
        if first < end and last > start:
            spoken[label] += min(last, end) - max(first, start)
    return spoken


def show_trials(
    show: str,
    segments: Sequence[LabelledSpan],
    reference: Sequence[LabelledSpan],
    speakers: Sequence[str],
    scores: Mapping[str, Floats],
) -> Iterator[Trial]:
    """A speaker's turn that no segment of theirs touches adds a true trial that can never be accepted."""
    for row, segment in enumerate(segments):
        for column, speaker in enumerate(speakers):
            yield Trial(
                show, *segment, speaker, {name: float(table[row, column]) for name, table in scores.items()}
            )
    for start, end, label in reference:
        if label in speakers and not any(a < end and b > start and who == label for a, b, who in segments):
            yield Trial(show, start, end, label, label, dict.fromkeys(scores, -np.inf))


def resemblance_corrections(reference: Description, automatic: Description) -> Floats:
    """What to add to the voiceprint scores of reference segments; shape (segments, 1).

    Each is a voice of its own, so its speaker's other turns would pass for strangers who resemble it.
    It takes the resemblance of the voice that the analysis heard there instead.
    """
    own, heard = voice_resemblance(reference)[reference.voices], voice_resemblance(automatic)
    found = [(segment.start_ms, segment.end_ms, str(segment.voice)) for segment in automatic.segments]
    voices = [attribute(segment.start_ms, segment.end_ms, found)[2] for segment in reference.segments]
    fair = [heard[int(voice)] if voice else alone for voice, alone in zip(voices, own, strict=True)]
    return np.asarray(SHARED * (own - fair)[:, None], np.float32)
