from dataclasses import replace

import numpy as np
import pytest

from celebvoices.base.arrays import unit
from celebvoices.base.errors import ModelMismatch
from celebvoices.base.options import EngineOptions
from celebvoices.matching.decision import Match, decide
from celebvoices.matching.evidence import contested, evidence, prototypes
from celebvoices.matching.gallery import Gallery, SpeakerModel
from celebvoices.matching.matcher import Matcher
from celebvoices.voices.description import Description, Segment
from celebvoices.voices.regrouping import regrouped


def decided(odds, rejected=None, scores=None, **options):
    log_odds = np.log([odds])
    deciding = log_odds if scores is None else np.array([scores])
    match = decide(log_odds, deciding, {}, range(len(odds)), EngineOptions(**options), rejected)[0]
    return match.speaker, match.status, match.confidence


def test_confidence_is_the_share_of_the_odds():
    assert decided([1e-9, 9]) == (1, "named", 0.9)
    assert decided([1e-9, 1]) == (1, "suggested", 0.5)
    assert decided([1e-9, 0.1]) == (None, "unknown", 0)


def test_a_close_runner_up_turns_a_name_into_a_suggestion():
    assert decided([600, 399]) == (0, "suggested", 0.6)


def test_after_a_rejection_another_speaker_may_match():
    assert decided([600, 399], rejected={0: {0}}) == (1, "named", 0.998)


def test_a_large_gallery_asks_for_more():
    assert decided([16, *[1e-9] * 499]) == (0, "suggested", 0.5)


def test_a_fixed_threshold_names_the_best_score_above_it():
    assert decided([0.1, 0.1], scores=[1.6, 1.7], score_threshold=1.5)[:2] == (1, "named")
    assert decided([99, 99], scores=[1.4, 1.5], score_threshold=1.5)[:2] == (None, "unknown")


def show_of(voiceprints, numbers=None, seconds=5):
    count = len(voiceprints)
    segments = tuple(
        Segment(5000 * n, 5000 * n + 5000, (numbers or range(count))[n], "f") for n in range(count)
    )
    seconds, narrowband = np.full(count, seconds, np.float32), np.zeros(count, bool)
    return Description("neural", "m", 5000 * count, segments, seconds, narrowband, unit(voiceprints), None)


def speaker_of(*voiceprints, model="m"):
    bands = np.array([unit(np.array(voiceprints))] * 2)
    return SpeakerModel(model, 20, prototypes(bands, [20] * len(voiceprints)), *[np.zeros(1)] * 3)


@pytest.fixture
def voices():
    return unit(np.random.default_rng(1).normal(size=(40, 192))).astype(np.float32)


@pytest.fixture
def matcher():
    return Matcher(EngineOptions())


def test_what_all_voices_of_a_studio_share_names_nobody(voices, matcher):
    studio = 1.1 * voices[-1]  # strangers meet at a cosine of 0.55
    matches = matcher.match(show_of(voices[:30] + studio), Gallery({7: speaker_of(voices[0] + studio)}))
    assert [match.speaker for match in matches] == [7, *[None] * 29]


def like(voice, other, cosine):
    return cosine * voice + np.sqrt(1 - cosine**2) * other


def test_a_voice_helps_a_short_turn_but_does_not_carry_a_long_one_that_disagrees(voices, matcher):
    gallery = Gallery({7: speaker_of(voices[0])})

    def status(cosine, seconds):
        voiceprints = np.array([voices[0], like(voices[0], voices[1], cosine), *voices[2:20]])
        show = show_of(voiceprints, [0, *range(19)], [300, seconds, *[10] * 18])
        return matcher.match(show, gallery)[1].status

    assert [status(0.4, 1.5), status(0.4, 45), status(0.7, 45)] == ["named", "unknown", "named"]
    assert status(1, 0.1) == "unknown"


def test_two_voices_alone_are_taken_to_share_a_language(voices, matcher):
    gallery, doubtful = Gallery({7: speaker_of(voices[0])}), like(voices[0], voices[1], 0.5)
    among = [matcher.match(show_of(np.array([doubtful, *voices[2:n]])), gallery)[0] for n in (3, 39)]
    assert [match.status for match in among] == ["suggested", "named"]


def test_regrouping_parts_two_people_and_leaves_the_erased_alone(voices):
    show = show_of(voices[[0, 1, 0, 1, 1]], [0] * 5).erased([4])
    assert regrouped(show).voices.tolist() == [0, 1, 0, 1, 2]


def test_one_unlike_sample_keeps_its_pull_among_many(voices, matcher):
    gallery = Gallery({7: speaker_of(*[voices[0]] * 9, voices[1])})
    assert [match.status for match in matcher.match(show_of(voices[:3]), gallery)] == [
        "named",
        "named",
        "unknown",
    ]


def test_rows_decide_as_their_show_does_and_only_contested_ones_change(voices, matcher):
    show, newcomer = show_of(voices[:20]), speaker_of(voices[1] + voices[2])
    before = {0: speaker_of(voices[0]), 1: speaker_of(voices[1] + 1.2 * voices[30])}
    old, new = (
        matcher.decide(evidence(show), Gallery(models)) for models in (before, before | {2: newcomer})
    )
    assert old == matcher.match(show, Gallery(before))
    changed = [a != b for a, b in zip(old, new, strict=True)]
    assert changed == contested(evidence(show), Gallery({2: newcomer})).tolist()
    assert sum(changed) == 2


def test_an_erased_segment_keeps_its_times_and_matches_nobody(voices, matcher, tmp_path):
    show_of(voices[:3]).erased([0]).save(tmp_path / "show.npz")
    show = Description.load(tmp_path / "show.npz")
    assert show.segments == show_of(voices[:3]).segments
    assert not show.voiceprints[0].any()
    assert matcher.match(show, Gallery({7: speaker_of(voices[0])})) == [Match()] * 3


def test_a_drowned_segment_is_stored_as_such_and_is_not_its_voices_time(voices, tmp_path):
    show = show_of(voices[:2], [0, 0])
    replace(show, segments=(show.segments[0], replace(show.segments[1], drowned=True))).save(
        tmp_path / "show"
    )
    show = Description.load(tmp_path / "show")
    assert [segment.drowned for segment in show.segments] == [False, True]
    assert show.heard_ms() == {0: 5000}


def test_other_models_are_never_compared(voices, matcher):
    with pytest.raises(ModelMismatch, match="celebvoices upgrade"):
        matcher.match(show_of(voices), Gallery({7: speaker_of(voices[0], model="other")}))
