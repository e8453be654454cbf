import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_curve

from celebvoices.evaluation.fitting import ShowTrials, fit, out_of_fold
from celebvoices.evaluation.metrics import TradeOff
from celebvoices.evaluation.trials import attribute, join_reference, purity, show_trials
from celebvoices.voices.description import Segment


def test_eer_of_two_gaussians_two_deviations_apart():
    deviates = stats.norm.ppf(np.linspace(0.0001, 0.9999, 5000))
    curve = TradeOff.of(np.r_[deviates + 2, deviates], np.arange(10_000) < 5000)
    assert curve.eer == pytest.approx(stats.norm.cdf(-1), abs=1e-3)
    assert curve.at(1.5) == pytest.approx((stats.norm.cdf(-0.5), stats.norm.cdf(-1.5)), abs=1e-3)


def test_min_dcf_equals_the_cheapest_point_of_the_roc_curve():
    random = np.random.default_rng(1)
    targets = random.random(2000) < 0.1
    scores = (random.normal(size=2000) + 2.5 * targets).round(1)
    false_alarms, hits, _ = roc_curve(targets, scores)
    assert TradeOff.of(scores, targets).min_dcf == pytest.approx(
        (0.1 * (1 - hits) + 0.99 * false_alarms).min()
    )


def test_a_trial_that_can_never_be_accepted_is_always_a_miss():
    curve = TradeOff.of(np.array([-np.inf, 5, 5, 5, 1]), np.arange(5) < 4)
    assert (curve.eer, curve.min_dcf) == pytest.approx((0.25, 0.025))


def test_reference_turns_join_across_gaps_under_a_second():
    turns = [(0, 1000, "a"), (1999, 3000, "a"), (4000, 5000, "a"), (5000, 5100, "b"), (5100, 6000, "a")]
    assert join_reference(turns) == [(0, 3000, "a"), *turns[2:]]


def test_every_segment_meets_every_speaker_and_an_undetected_turn_is_a_miss():
    reference = [(0, 4000, "ann"), (4000, 5000, "bob"), (9000, 12_000, "ann")]
    segments = [attribute(0, 5000, reference), attribute(6000, 7000, reference)]
    trials = show_trials("news", segments, reference, ["ann", "bob"], {"s": np.array([[4.0, 3], [2, 1]])})
    assert [(t.start_ms, t.speaker, t.target, t.scores["s"]) for t in trials] == [
        (0, "ann", True, 4),
        (0, "bob", False, 3),
        (6000, "ann", False, 2),
        (6000, "bob", False, 1),
        (4000, "bob", True, -np.inf),
        (9000, "ann", True, -np.inf),
    ]


def test_calibration_recovers_the_odds_that_made_the_data():
    random = np.random.default_rng(2)
    scores = random.normal(size=(20_000, 8))
    shows = [ShowTrials([scores], random.logistic(size=scores.shape) < 2 * scores - 5, np.full(20_000, 4))]
    found = fit([shows])
    assert (*found.weights, found.bias) == pytest.approx((2, -5), abs=0.25)
    assert out_of_fold([shows], shows)[0].shape == scores.shape


def test_purity_is_the_time_that_lies_with_each_voices_main_person():
    segments = [Segment(0, 5000, 0, "f"), Segment(5000, 7000, 1, "f"), Segment(9000, 12_000, 0, "f")]
    assert purity(segments, [(0, 4000, "ann"), (4000, 6000, "bob"), (9000, 12_000, "ann")]) == (8000, 9000)
