"""Our features, encoder and decoder against the reference implementation's."""

import numpy as np
import pytest

from celebvoices.base.options import EngineOptions
from celebvoices.runtime.inference import device_config, ov
from celebvoices.words.decoder import Decoder
from celebvoices.words.graph import encoder_graph
from celebvoices.words.spectrogram import log_mel
from celebvoices.words.windows import STEP_FRAMES, pack
from tests.celebvoices.words.reference import STORED, TINY_LAYERS, tiny_tensor, utterances

REFERENCE = dict(np.load(STORED))


@pytest.fixture(scope="module")
def bands():
    return list(map(log_mel, utterances()))


def encoded_together(encode, bands):
    [window] = pack([len(each) // STEP_FRAMES for each in bands])
    steps = encode(window.inputs(bands.__getitem__))
    return [steps[window.places[number]] for number in range(len(bands))]


def test_the_bands_are_the_references(bands):
    for number, own in enumerate(bands):
        assert own[::7] == pytest.approx(REFERENCE[f"bands {number}"], abs=0.02)


def test_a_tiny_network_in_floats_is_exact_though_two_utterances_share_its_window(bands):
    shapes = {name.removeprefix("shape "): tuple(each) for name, each in REFERENCE.items() if "shape" in name}
    weights = {name: tiny_tensor(name, shape) for name, shape in shapes.items()}
    graph = encoder_graph(weights.__getitem__, layers=TINY_LAYERS)
    encoder = ov.Core().compile_model(graph, "CPU", device_config(EngineOptions()))
    encoded = encoded_together(lambda inputs: encoder(inputs)[0], bands)
    expected = [REFERENCE[f"tiny encoded {number}"] for number in range(2)]
    for number, tokens in enumerate(Decoder(weights)(expected)):
        assert encoded[number] == pytest.approx(expected[number], abs=5e-3)
        assert len(tokens) > 10
        assert [list(token[:3]) for token in tokens] == REFERENCE[f"tiny tokens {number}"].tolist()


def test_the_real_network_in_eight_bits_is_close_and_its_decoder_exact(word_network, bands):
    encoded = encoded_together(word_network.encode, bands)
    expected = [REFERENCE[f"real encoded {number}"].astype(np.float32) for number in range(2)]
    for number, (exact, ours) in enumerate(zip(*map(word_network.decode, (expected, encoded)), strict=True)):
        tokens = REFERENCE[f"real tokens {number}"]
        assert np.linalg.norm(encoded[number] - expected[number]) < 0.2 * np.linalg.norm(expected[number])
        assert [list(token[:3]) for token in exact] == tokens.tolist()
        assert len({token.id for token in ours} & set(tokens[:, 0])) >= 0.9 * len(set(tokens[:, 0]))
