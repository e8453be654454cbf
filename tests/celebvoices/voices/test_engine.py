"""The engine on real speech."""

import numpy as np
import openvino as ov
import pytest

from celebvoices.base.errors import NetworkMissing, NotEnoughSpeech
from celebvoices.base.options import EngineOptions
from celebvoices.features.spectrum import levelled
from celebvoices.matching.gallery import Gallery
from celebvoices.matching.matcher import Matcher, SampleCheck
from celebvoices.media.decode import Audio
from celebvoices.runtime.inference import Runner
from celebvoices.runtime.networks import SEGMENTATION, fetch
from celebvoices.segmentation.activity import SPEAKERS_OF_CLASS, STEP_OF_FRAME, Segmenter
from celebvoices.voices.engine import Engine


@pytest.fixture(scope="module", params=["classic", "neural"])
def engine(request, shared):
    return Engine(request.param, EngineOptions(models=shared / "models"))


@pytest.fixture(scope="module")
def matcher():
    return Matcher(EngineOptions())


@pytest.fixture(scope="module")
def speech(shared):
    def read(reader, start, end):
        path = min((shared / "corpus/studio/speakers" / f"Reader {reader}").iterdir())
        return np.concatenate(list(Audio(path, start=start, end=end)))

    return read


def test_a_sample_keeps_its_dominant_voice_and_says_what_it_dropped(engine, speech):
    sample = engine.describe_sample([speech(1089, 0, 12), speech(237, 2, 8), speech(1089, 12, 24)])
    assert sum(min(end, 18_000) - max(start, 12_000) for start, end in sample.dropped) > 5000
    assert all(start > 11_000 and end < 19_000 for start, end in sample.dropped)
    assert 15_000 < sample.speech_ms < 24_500


def test_a_sample_with_under_a_second_of_speech_is_refused(engine, speech):
    with pytest.raises(NotEnoughSpeech, match="at least 1 s"):
        engine.describe_sample([speech(1089, 2, 2.7), np.zeros(80_000, np.float32)])


def test_a_sample_of_somebody_else_is_flagged(engine, matcher, speech):
    ann, ann_again, bob, bob_again = (
        engine.describe_sample([speech(r, at, at + 15)]) for r in (237, 1089) for at in (0, 20)
    )
    others = Gallery({5: matcher.enrol([bob])})
    assert matcher.check_sample(ann_again, [ann], others) == SampleCheck(False, None)
    assert matcher.check_sample(bob_again, [ann], others) == SampleCheck(True, 5)


def test_enrolling_one_speaker_never_moves_anothers_scores(engine, matcher, speech):
    ann, bob = (matcher.enrol([engine.describe_sample([speech(reader, 0, 10)])]) for reader in (237, 1089))
    show = engine.analyse([speech(237, 20, 28), speech(1089, 20, 28)])
    alone, together = matcher.scores(show, Gallery({1: ann})), matcher.scores(show, Gallery({2: bob, 1: ann}))
    for name, table in alone.items():
        assert together[name][:, 1] == pytest.approx(table[:, 0], abs=1e-3)


def test_the_segmentation_network_hears_the_same_in_8_bit_integers(speech):
    windows = [np.concatenate([speech(237, at, at + 4), speech(1089, at, at + 6)]) for at in (0, 7, 14, 21)]
    quick, exact = (
        Segmenter("neural", EngineOptions(precision=precision))(windows) for precision in ("auto", "f32")
    )
    assert exact.max(axis=-1).mean() > 0.7
    assert abs(quick - exact).mean() < 0.01


def test_filtering_by_fft_gives_the_unedited_networks_answer(speech):
    path, options = fetch(SEGMENTATION, None), EngineOptions(precision="f32")
    window = np.concatenate([speech(237, 0, 4), speech(1089, 0, 6)]) + 0.01
    whole = Runner(path, (1, 1, len(window)), options, lambda graph: graph)
    expected = np.exp(whole(levelled(window)[None, None])[:, STEP_OF_FRAME]) @ SPEAKERS_OF_CLASS
    assert Segmenter("neural", options)([window]) == pytest.approx(expected, abs=1e-3)


def test_another_network_in_place_of_the_segmentation_network_is_refused(monkeypatch):
    def other_graph(path, shape):
        signal = ov.opset13.parameter(list(shape), np.float32)
        return ov.Model([ov.opset13.result(ov.opset13.relu(signal))], [signal])

    monkeypatch.setattr("celebvoices.runtime.inference.read_graph", other_graph)
    with pytest.raises(NetworkMissing, match=r"\.onnx does not have the segmentation network's layers"):
        Segmenter("neural", EngineOptions())


@pytest.mark.parametrize("samples", [0, 100, 200_000])
def test_silence_has_no_segments(engine, samples):
    assert engine.analyse([np.zeros(samples, np.float32)]).segments == ()


def test_a_song_is_not_a_speaker(engine, shared):
    song = engine.analyse(Audio(next((shared / "corpus/background/song").iterdir()), end=45))
    assert sum(segment.end_ms - segment.start_ms for segment in song.segments) < 3000
