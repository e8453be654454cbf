"""Names among people who share a language and a studio, on speakers that no fit has met."""

import numpy as np
import pytest

from celebvoices.base.options import EngineOptions
from celebvoices.matching.rttm import read_rttm
from celebvoices.media.decode import Audio
from celebvoices.voices.engine import Engine
from tests import one_language
from tests.corpus import scan_suite, score


@pytest.fixture(scope="module")
def held_out(shared, tmp_path_factory):
    suite = tmp_path_factory.mktemp("suites") / "held-out"
    one_language.write_languages(shared / "corpus", suite, ["pt", "ru"])
    return suite


def shared_ms(one, other):
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)


def test_strangers_stay_strangers(shared, held_out, tmp_path):
    scan_suite(shared, held_out, tmp_path)
    figures = score(shared, held_out, tmp_path)
    assert figures["precision"] >= 95
    assert figures["recall"] >= 88.5


def test_a_sample_of_two_people_keeps_one(shared, held_out):
    engine = Engine("neural", EngineOptions(models=shared / "models"))
    for duet in sorted(held_out.with_name("held-out-duets").glob("shows/*.opus")):
        sample, kept = engine.describe_sample(Audio(duet)), {}
        for *turn, who in read_rttm(duet.with_suffix(".rttm")):
            left = turn[1] - turn[0] - sum(shared_ms(turn, dropped) for dropped in sample.dropped)
            kept[who] = kept.get(who, 0) + left
        assert max(kept.values()) > 0.8 * sum(kept.values()), (duet.name, kept)


def test_a_translators_time_does_not_carry_the_originals_name(shared, tmp_path):
    suite, out = tmp_path / "dubbed", tmp_path / "out"
    one_language.write_dubbed(shared / "corpus", suite)
    scan_suite(shared, suite, out)
    originals = {folder.name for folder in (suite / "speakers").iterdir()}
    named = [turn for turn in read_rttm(out / "dubbed.rttm") if turn[2] in originals]
    translated = [turn for turn in read_rttm(suite / "shows/dubbed.rttm") if turn[2] not in originals]
    wrong_ms = np.array([sum(shared_ms(turn, each) for each in named) for turn in translated])
    assert len(wrong_ms) == 12
    assert wrong_ms.max() < 600, wrong_ms  # a change of voice is placed to about half a second
    assert len({turn[2] for turn in named}) >= 9
