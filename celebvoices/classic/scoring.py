"""GMM-UBM and SVM-GSV scores of many segments against many speakers, as matrix products."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from celebvoices.arrays import Floats
from celebvoices.classic.background import Background
from celebvoices.classic.gmm import Statistics
from celebvoices.classic.normalisation import z_norms, zt_norm
from celebvoices.classic.packing import Packed
from celebvoices.classic.svm import svm_weights
from celebvoices.speakers import SpeakerModel

SVM_FROM_SECONDS = 8.0
BLOCK = 64
"""Supervectors held at once: each takes a quarter of a megabyte."""


class Classifiers:
    def __init__(self, background: Background) -> None:
        self._background = background
        self.space = background.space
        self.mixtures = len(self.space.ubm.weights)

    @cached_property
    def _impostors(self) -> Floats:
        return self.space.points(self._background.impostors.unpack(self.mixtures))

    @cached_property
    def _kernel(self) -> Floats:
        return self._impostors @ self._impostors.T

    @cached_property
    def _probes(self) -> tuple[Floats, Floats]:
        """The Z-norm segments as both classifiers see them, and their inner products with the impostors."""
        views = self._views(self._background.probes.unpack(self.mixtures))
        return views, views[1] @ self._impostors.T

    def train(self, stats: Statistics) -> tuple[Floats, Floats, Floats]:
        """A point, an SVM and Z-norms for each of a stack of statistics, as `SpeakerModel` holds them."""
        stored = self.space.points(stats).astype(np.float16)
        points = stored.astype(np.float32)
        svms = np.array([svm_weights(self._kernel_with(point[None]), len(self._kernel)) for point in points])
        return stored, svms, self._norms(points, svms)

    def against_rivals(self, speakers: Sequence[SpeakerModel]) -> list[SpeakerModel]:
        """The paper's SVMs, with the other speakers among the negatives. Only their SVM scores mean anything."""
        cohort = len(self._kernel)
        planes, svms = [], []
        for points in np.array([speaker.point for speaker in speakers], np.float32).swapaxes(0, 1):
            kernel = self._kernel_with(points)
            weights = np.array([svm_weights(kernel, cohort + index) for index in range(len(speakers))])
            planes.append(weights[:, cohort:] @ points)
            svms.append(np.column_stack([weights[:, :cohort], np.ones(len(speakers), np.float32)]))
        each = zip(speakers, np.stack(planes, axis=1), np.stack(svms, axis=1), strict=True)
        return [replace(own, point=plane, svm=svm, norms=self._norms(plane, svm)) for own, plane, svm in each]

    def scores(self, segments: Packed, bands: Sequence[int], speakers: Sequence[SpeakerModel]) -> Floats:
        """ZT-normed; shape (2 classifiers, segments, speakers). Each segment meets the speakers' models of its band."""
        scores = np.zeros((2, len(segments), len(speakers)), np.float32)
        for band in set(bands):
            rows = np.flatnonzero(np.array(bands) == band)
            points = np.array([speaker.point[band] for speaker in speakers], np.float32)
            svms = np.array([speaker.svm[band] for speaker in speakers]).T
            norms = np.array([speaker.norms[band] for speaker in speakers]).transpose(1, 2, 0)
            for block in np.array_split(rows, len(rows) // BLOCK + 1):
                views = self._views(segments.unpack(self.mixtures, block))
                own, cohort = views @ points.T, views @ self._impostors.T
                raw = own[0], cohort[1] @ svms[:-1] + own[1] * svms[-1]
                cohorts = cohort[0], cohort[1] @ self._background.impostor_svms
                for kind, cohort_norms in enumerate(self._background.impostor_norms):
                    scores[kind, block] = zt_norm(raw[kind], norms[kind], cohorts[kind], cohort_norms)
        return scores

    def _views(self, stats: Statistics) -> Floats:
        return np.stack([self.space.gradients(stats), self.space.points(stats)])

    def _kernel_with(self, points: Floats) -> Floats:
        toward = self._impostors @ points.T
        return np.block([[self._kernel, toward], [toward.T, points @ points.T]])

    def _norms(self, points: Floats, svms: Floats) -> Floats:
        views, probe_kernel = self._probes
        gmm_scores, own = views @ points.T
        svm_scores = probe_kernel @ svms[:, :-1].T + own * svms[:, -1]
        return np.stack([z_norms(gmm_scores), z_norms(svm_scores)]).transpose(2, 0, 1)


def combined(scores: Floats, seconds: Floats) -> Floats:
    """GMM-UBM for short segments, SVM-GSV for long ones."""
    return np.where(seconds[:, None] < SVM_FROM_SECONDS, scores[0], scores[1])
