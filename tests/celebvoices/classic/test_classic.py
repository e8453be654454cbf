import numpy as np
import pytest
from scipy import special, stats
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC

from celebvoices.base.arrays import unit
from celebvoices.classic import gmm
from celebvoices.classic.normalisation import z_norms, zt_norm
from celebvoices.classic.packing import Packed, pack
from celebvoices.classic.supervectors import RELEVANCE, Space, channel_directions
from celebvoices.classic.svm import svm_weights
from celebvoices.matching.classifiers import combined

UBM = gmm.Gmm(np.array([0.3, 0.7]), np.array([[-2.0, 0], [2, 1]]), np.array([[1, 0.5], [0.8, 2]]))
PLAIN = Space(UBM, np.zeros((0, 4)))


def draw(count, seed, shift=0.0):
    random = np.random.default_rng(seed)
    which = random.choice(2, count, p=UBM.weights)
    return random.normal(UBM.means[which] + shift, np.sqrt(UBM.variances[which])).astype(np.float32)


def log_densities(frames, means):
    return np.log(UBM.weights) + stats.norm.logpdf(frames[:, None], means, np.sqrt(UBM.variances)).sum(axis=2)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_round_of_em_equals_scikit_learns():
    frames = draw(3000, 1, 0.5)
    start = {"weights_init": UBM.weights, "means_init": UBM.means, "precisions_init": 1 / UBM.variances}
    expected = GaussianMixture(2, covariance_type="diag", max_iter=1, reg_covar=0, **start).fit(
        frames.astype(float)
    )
    found = gmm.improve(UBM, frames)
    assert found.weights == pytest.approx(expected.weights_, abs=1e-4)
    assert found.means == pytest.approx(expected.means_, abs=1e-4)
    assert found.variances == pytest.approx(expected.covariances_, abs=1e-3)


def test_training_finds_the_mixture_that_made_the_frames():
    random = np.random.default_rng(2)
    means = random.normal(0, 2, (2, 60))
    found = gmm.train(random.normal(np.repeat(means, [600, 1400], axis=0)).astype(np.float32), 2)
    order = found.weights.argsort()
    assert found.means[order] == pytest.approx(means, abs=0.2)
    assert found.weights[order] == pytest.approx([0.3, 0.7], abs=0.01)


def test_map_equals_reynolds_formula():
    frames = draw(50, 3, 0.5)
    posteriors = special.softmax(log_densities(frames, UBM.means), axis=1)
    counts = posteriors.sum(axis=0)[:, None]
    alpha = counts / (counts + 16)
    expected = alpha * (posteriors.T @ frames) / counts + (1 - alpha) * UBM.means
    moved = gmm.adapt_means(UBM.statistics(frames), 16)
    assert UBM.means + moved * np.sqrt(UBM.variances) == pytest.approx(expected, abs=1e-4)


def test_the_linear_score_is_the_log_likelihood_ratio_to_first_order():
    enrolment, test = UBM.statistics(draw(20_000, 4, 0.03)), draw(2000, 5, 0.6)
    adapted = UBM.means + gmm.adapt_means(enrolment, RELEVANCE) * np.sqrt(UBM.variances)
    speaker, background = (
        special.logsumexp(log_densities(test, m), axis=1).mean() for m in (adapted, UBM.means)
    )
    linear = PLAIN.gradients(UBM.statistics(test)) @ PLAIN.supervectors(enrolment)
    assert linear == pytest.approx(speaker - background, rel=0.05)


def test_supervector_distance_is_the_bound_on_kl_divergence():
    first, second = (UBM.statistics(draw(500, seed, seed / 10)) for seed in (1, 6))
    means = [gmm.adapt_means(own, RELEVANCE) * np.sqrt(UBM.variances) for own in (first, second)]
    bound = UBM.weights @ ((means[0] - means[1]) ** 2 / UBM.variances).sum(axis=1) / 2
    assert ((PLAIN.supervectors(first) - PLAIN.supervectors(second)) ** 2).sum() / 2 == pytest.approx(bound)


def test_nap_removes_the_direction_in_which_copies_differ():
    channel = np.array([0.6, 0, 0.8, 0])
    space = Space(UBM, channel_directions(np.outer([1, -2, 3], channel), 1))
    assert space.compensated(np.array([0, 1, 0, 2]) + 5 * channel) == pytest.approx([0, 1, 0, 2])


def test_the_svm_has_libsvms_plane():
    points = unit(np.random.default_rng(7).normal(0.3, 1, (40, 300)))
    expected = SVC(kernel="linear", C=1e6, tol=1e-8).fit(points, np.arange(40) == 5).coef_[0]
    assert unit(svm_weights(points @ points.T, 5) @ points) == pytest.approx(unit(expected), abs=1e-3)


def test_zt_norm_by_hand():
    norms = z_norms(np.array([[1.0], [5.0]]))  # mean 3, deviation 2: a score of 13 becomes 5
    cohort_norms = np.array([[0.0, 10, 0, 0], [1, 5, 1, 1]])
    cohort = np.array([[-1.0, 25, -7, -9]])  # becomes -1, 3, -7, -9; the nearer half has mean 1, deviation 2
    assert zt_norm(np.array([[13.0]]), norms, cohort, cohort_norms) == pytest.approx((5 - 1) / 2)


def test_the_svm_decides_from_eight_seconds():
    scores = np.array([[[1.0], [1.0]], [[2.0], [2.0]]])
    assert combined(scores, np.array([7.99, 8.0])).tolist() == [[1], [2]]


@pytest.mark.parametrize("frames", [25, 300, 6000])
def test_packed_statistics_are_close_and_fit_16_mb_an_hour(frames):
    random = np.random.default_rng(8)
    counts = (frames * random.dirichlet(np.full(1024, frames / 4000))).astype(np.float32)
    sums = (random.normal(size=(1024, 60)) * counts[:, None]).astype(np.float32)
    rows = pack(gmm.Statistics(counts, sums))
    assert unit(Packed([rows]).unpack(1024).sums.ravel()) @ unit(sums.ravel()) > 0.98
    assert rows.nbytes * 360_000 / frames < 14e6
