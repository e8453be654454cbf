"""GMM-UBM and SVM-GSV scores of many segments against many speakers, as matrix products."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from celebvoices.base.arrays import Floats, sum_by
from celebvoices.classic.background import Background
from celebvoices.classic.gmm import Statistics
from celebvoices.classic.normalisation import z_norms, zt_norm
from celebvoices.classic.packing import Packed
from celebvoices.classic.svm import svm_weights
from celebvoices.matching.gallery import AMPLE_SECONDS, SpeakerModel
from celebvoices.runtime.cores import Spread
from celebvoices.voices.description import Description

SVM_FROM_SECONDS = 8.0
LEAST_RIVAL = 1.0
FEW_VOICES = 10
MOST_USUAL = 3
BLOCK = 16
"""Supervectors that a core holds at once: each takes a quarter of a megabyte."""


class Classifiers:
    def __init__(self, background: Background, spread: Spread = map) -> None:
        self._background, self._spread = background, spread
        self.space = background.space
        self.mixtures = len(self.space.ubm.weights)

    @cached_property
    def _impostors(self) -> Floats:
        points = np.zeros((len(self._background.impostors), self.space.ubm.means.size), np.float32)
        for block, own in self._in_blocks(self.space.points, self._background.impostors):
            points[block] = own
        return points

    @cached_property
    def _kernel(self) -> Floats:
        return self._impostors @ self._impostors.T

    @cached_property
    def _probes(self) -> tuple[Floats, Floats]:
        """The Z-norm segments as both classifiers see them, and their inner products with the impostors."""
        views = np.zeros((2, len(self._background.probes), self.space.ubm.means.size), np.float32)
        for block, own in self._in_blocks(self._views, self._background.probes):
            views[:, block] = own
        return views, views[1] @ self._impostors.T

    def prepare(self) -> None:
        """Work out now, and import, what the first `train` would wait for."""
        svm_weights(self._kernel, 0)
        _ = self._probes

    def train(self, stats: Statistics) -> tuple[Floats, Floats, Floats]:
        """The point, SVM and Z-norms of one speaker, from statistics of shape (1, ...)."""
        stored = self.space.points(stats).astype(np.float16)
        point = stored.astype(np.float32)
        svm = svm_weights(self._kernel_with(point), len(self._kernel))
        return stored[0], svm, self._norms(point[0], svm)

    def against_rivals(self, speakers: Sequence[SpeakerModel]) -> list[SpeakerModel]:
        """The paper's SVMs, with the other speakers among the negatives. Good for SVM scores only."""
        points = np.array([speaker.point for speaker in speakers], np.float32)
        kernel, cohort = self._kernel_with(points), len(self._kernel)
        models = []
        for index, speaker in enumerate(speakers):
            weights = svm_weights(kernel, cohort + index)
            point, svm = weights[cohort:] @ points, np.append(weights[:cohort], np.float32(1))
            models.append(replace(speaker, point=point, svm=svm, norms=self._norms(point, svm)))
        return models

    def scores(self, segments: Packed, speakers: Sequence[SpeakerModel]) -> Floats:
        """ZT-normed; shape (2 classifiers, segments, speakers)."""
        scores = np.zeros((2, len(segments), len(speakers)), np.float32)
        points = np.array([speaker.point for speaker in speakers], np.float32)
        svms = np.array([speaker.svm for speaker in speakers]).T
        norms = np.stack([speaker.norms for speaker in speakers], axis=-1)
        impostors, background = self._impostors, self._background

        def normed(stats: Statistics) -> Floats:
            views = self._views(stats)
            own, cohort = views @ points.T, views @ impostors.T
            raw = own[0], cohort[1] @ svms[:-1] + own[1] * svms[-1]
            cohorts = cohort[0], cohort[1] @ background.impostor_svms
            return np.stack(list(map(zt_norm, raw, norms, cohorts, background.impostor_norms, strict=True)))

        for block, own in self._in_blocks(normed, segments):
            scores[:, block] = own
        return scores

    def _in_blocks(
        self, work: Callable[[Statistics], Floats], packed: Packed
    ) -> Iterator[tuple[slice, Floats]]:
        def unpacked(block: slice) -> Floats:
            return work(Packed(packed.items[block]).unpack(self.mixtures))

        blocks = [slice(start, start + BLOCK) for start in range(0, len(packed), BLOCK)]
        return zip(blocks, self._spread(unpacked, blocks), strict=True)

    def _views(self, stats: Statistics) -> Floats:
        return np.stack([self.space.gradients(stats), self.space.points(stats)])

    def _kernel_with(self, points: Floats) -> Floats:
        toward = self._impostors @ points.T
        return np.block([[self._kernel, toward], [toward.T, points @ points.T]])

    def _norms(self, point: Floats, svm: Floats) -> Floats:
        views, probe_kernel = self._probes
        gmm_scores, own = views @ point
        return z_norms(np.column_stack([gmm_scores, probe_kernel @ svm[:-1] + own * svm[-1]])).T


def combined(scores: Floats, seconds: Floats) -> Floats:
    """GMM-UBM for short segments, SVM-GSV for long ones."""
    return np.asarray(np.where(seconds[:, None] < SVM_FROM_SECONDS, scores[0], scores[1]))


def measures(scores: Floats, description: Description, speakers: Sequence[SpeakerModel]) -> list[Floats]:
    """What the calibration weighs: how far the combined score of a segment's voice leads two rivals.

    One is the next speaker, and the other the speaker's own scores on the show's likeliest segments. A shout
    scores high for every speaker who shouts in a sample, and leads neither. The lead counts for less when the
    segment or the samples are short: a model of a few seconds is mostly a model of their microphone.
    """
    seconds, voices = description.seconds[:, None], description.voices
    by_voice = sum_by(voices, scores * seconds) / (sum_by(voices, seconds) + 1e-6)
    voice = np.minimum(by_voice[voices], scores + 1)  # a segment may be in the wrong voice
    shrunk = len(by_voice) / (len(by_voice) + FEW_VOICES)
    enrolled = np.minimum([speaker.seconds for speaker in speakers], AMPLE_SECONDS)
    trust = np.sqrt(enrolled / (enrolled + 40))
    above_usual = (voice - shrunk * np.quantile(by_voice, 0.8, axis=0).clip(0, MOST_USUAL)) * trust
    above_likeliest = (voice - shrunk * np.quantile(scores, 0.95, axis=0).clip(min=0)) * trust
    return [(above_usual - _best_rival(above_usual) + above_likeliest) * np.sqrt(seconds / (seconds + 3))]


def _best_rival(table: Floats) -> Floats:
    """For each cell, the best other one of its row. A small gallery is taken to have a middling rival."""
    second, first = np.sort(np.pad(table, ((0, 0), (2, 0)), constant_values=LEAST_RIVAL))[:, -2:].T[..., None]
    return np.asarray(np.where(table >= first, second, first))
