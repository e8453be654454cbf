import numpy as np
import pytest

from celebvoices.base.arrays import unit
from celebvoices.segmentation.clustering import LIKENESS, group_voices
from celebvoices.segmentation.resemblance import resemblance


def grouped(truth, tracks, shared):
    """Chunks of 2 s with the voice network's noise, of people whose cosine is `shared`."""
    random = np.random.default_rng(1)
    studio, *own = unit(random.normal(size=(truth.max() + 2, 192)))
    people = np.sqrt(shared) * studio + np.sqrt(1 - shared) * np.array(own)
    vectors = unit(people[truth] + 0.8 * unit(random.normal(size=(len(truth), 192))))
    return group_voices(vectors, np.full(len(truth), 2.0), tracks, LIKENESS["neural"])


@pytest.mark.parametrize(("people", "shared"), [(2, 0), (2, 0.55), (2, 0.68), (8, 0.6), (150, 0), (150, 0.4)])
def test_each_person_is_one_voice_however_many_share_a_studio(people, shared):
    """Every other change of speaker lies inside a track."""
    truth = np.repeat(np.tile(np.arange(people), 2), 6)
    found = grouped(truth, np.arange(len(truth)) // 12, shared)
    assert len(set(found)) == len(set(zip(found, truth, strict=True))) == people


def test_a_monologue_is_one_voice():
    assert set(grouped(np.zeros(300, int), np.arange(300) // 10, 0)) == {0}


def test_resemblance_is_the_mean_cosine_with_the_others_drawn_toward_the_usual():
    points, weights = np.array([[1, 0], [0.6, 0.8], [0, 1]]), np.ones(3)
    assert resemblance(points, weights, 0.3, 0) == pytest.approx([0.3, 0.7, 0.4])
    assert resemblance(points, weights, 0.3, 2) == pytest.approx([0.3, 0.5, 0.35])
    assert resemblance(points, weights, 0.3, 1, without_nearest=True) == pytest.approx([0.15, 0.45, 0.15])
    assert resemblance(points, weights, 0.3, 0, focus=50) == pytest.approx([0.6, 0.8, 0.8], abs=1e-3)
