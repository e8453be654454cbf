"""Matching: stored descriptions against speakers. It needs neither audio nor a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.base.errors import ModelMismatch
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineOptions
from celebvoices.classic.background import load_background
from celebvoices.matching import evidence
from celebvoices.matching.calibration import CALIBRATIONS
from celebvoices.matching.classifiers import Classifiers, combined
from celebvoices.matching.classifiers import measures as classic_measures
from celebvoices.matching.decision import Match, Rejections, decide
from celebvoices.matching.gallery import Gallery, SpeakerModel
from celebvoices.runtime.cores import Cores
from celebvoices.voices.description import TRACE_SECONDS, Description, SampleDescription
from celebvoices.voices.tags import model_tag

UNLIKE = {"classic": 1.0, "neural": 0.35}
ALIKE = {"classic": 6.0, "neural": 0.72}
"""Bounds on the deciding score of a sample against a speaker. Actors of one series reach 0.67."""
TELLING_MS = 5000
"""A shorter sample scores lower against everybody."""


@dataclass(frozen=True)
class SampleCheck:
    unlike_own: bool
    like_speaker: int | None


def measures(description: Description, scores: dict[str, Floats], gallery: Gallery) -> list[Floats]:
    """What the engine's calibration weighs."""
    if description.engine == "neural":
        return evidence.measures(evidence.evidence(description), gallery)
    return classic_measures(scores["combined"], description, gallery.models)


class Matcher:
    def __init__(self, options: EngineOptions) -> None:
        self._options = options

    @cached_property
    def classifiers(self) -> Classifiers:
        return Classifiers(load_background(self._options.background), Cores(self._options.cores).map)

    def enrol(self, samples: Sequence[SampleDescription]) -> SpeakerModel:
        """A speaker's model depends on their own samples alone."""
        for sample in samples:
            self._require(sample.model, samples[0].engine)
        seconds = [sample.speech_ms / 1000 for sample in samples]
        voiceprints = [sample.voiceprints for sample in samples if sample.voiceprints is not None]
        prototypes = evidence.prototypes(np.stack(voiceprints, axis=1), seconds) if voiceprints else None
        stats = reduce(add, (sample.statistics.unpack(self.classifiers.mixtures) for sample in samples))
        return SpeakerModel(samples[0].model, sum(seconds), prototypes, *self.classifiers.train(stats))

    def scores(self, description: Description, gallery: Gallery) -> dict[str, Floats]:
        """Every segment against every speaker, by each classifier that the description can serve."""
        gallery.require(description.model)
        scores: dict[str, Floats] = {}
        if gallery and description.statistics is not None:
            self._require(description.model, description.engine)
            both = self.classifiers.scores(description.statistics, gallery.models)
            durations = np.array(
                [(segment.end_ms - segment.start_ms) / 1000 for segment in description.segments]
            )
            scores = {"gmm_ubm": both[0], "svm_gsv": both[1], "combined": combined(both, durations)}
        if gallery and description.voiceprints is not None:
            scores["voiceprint"] = evidence.measures(evidence.evidence(description), gallery)[0]
        return scores

    def match(
        self, description: Description, gallery: Gallery, rejected: Rejections | None = None
    ) -> list[Match]:
        return self.judge(description, self.scores(description, gallery), gallery, rejected)

    def judge(
        self,
        description: Description,
        scores: dict[str, Floats],
        gallery: Gallery,
        rejected: Rejections | None = None,
    ) -> list[Match]:
        """As `match`, for a caller that already has the scores."""
        if not gallery or not description.segments:
            return [Match()] * len(description.segments)
        weighed = measures(description, scores, gallery)
        deciding = scores["voiceprint" if description.engine == "neural" else "combined"]
        unheard = np.where(description.seconds[:, None] < 2 * TRACE_SECONDS, -np.inf, 0)
        log_odds = CALIBRATIONS[description.engine].log_odds(weighed)
        return decide(log_odds + unheard, deciding + unheard, scores, gallery.ids, self._options, rejected)

    def decide(
        self, rows: evidence.Evidence, gallery: Gallery, rejected: Rejections | None = None
    ) -> list[Match]:
        """What `match` gives for these rows' segments, less the classic scores."""
        if not gallery:
            return [Match()] * len(rows)
        weighed = evidence.measures(rows, gallery)
        log_odds = CALIBRATIONS["neural"].log_odds(weighed)
        return decide(log_odds, weighed[0], {"voiceprint": weighed[0]}, gallery.ids, self._options, rejected)

    def check_sample(
        self, sample: SampleDescription, own_others: Sequence[SampleDescription], others: Gallery
    ) -> SampleCheck:
        """Whether a sample seems to be of somebody else than the speaker it was given to."""
        own = Gallery({0: self.enrol(own_others)} if own_others else {})
        least = UNLIKE[sample.engine] * min(sample.speech_ms / TELLING_MS, 1) ** 0.5
        unlike = bool(own) and self._likeness(sample, own)[0] < least
        scores = self._likeness(sample, others) if others else np.array([-np.inf])
        return SampleCheck(
            bool(unlike), others.ids[scores.argmax()] if scores.max() >= ALIKE[sample.engine] else None
        )

    def _likeness(self, sample: SampleDescription, gallery: Gallery) -> Floats:
        """For voiceprints, the better of the two bands, since either side may be a telephone recording."""
        gallery.require(sample.model)
        if sample.voiceprints is not None:
            return np.asarray(
                evidence.cosines(sample.voiceprints, np.array([False, True]), gallery).max(axis=0)
            )
        return np.asarray(self.classifiers.scores(sample.statistics, gallery.models)[1, 0])

    def _require(self, model: str, engine: str) -> None:
        if model != (current := model_tag(engine, self._options.background)):
            raise ModelMismatch(Message("described_by_other_model", model=model, current=current))
