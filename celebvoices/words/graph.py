"""The FastConformer encoder as an OpenVINO graph, built from the published weights.

Values have the shape (1, channels, 1, steps), so that each matrix product is a convolution. Without VNNI,
OpenVINO runs those twice as fast in 8 bits, and on any processor it fuses what follows them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.runtime.inference import Graph, ov
from celebvoices.words.spectrogram import BANDS
from celebvoices.words.windows import STEP_FRAMES, STEPS

type Node = Any
type Weights = Callable[[str], Floats]
"""Reads a tensor by its name in the published file."""
type Dense = Callable[[str, Node, list[Floats]], list[Node]]
"""Multiplies one input by each matrix, (outputs, inputs). The name is the input's."""

LAYERS = 24
op = ov.opset13
_NEVER = np.float32(-1e9)


def pointwise(source: Node, kernel: Node) -> Node:
    return op.convolution(source, kernel, [1, 1], [0, 0], [0, 0], [1, 1])


def by_channel(values: Floats) -> Floats:
    return np.ascontiguousarray(values.reshape(1, -1, 1, 1), np.float32)


def exact(name: str, source: Node, matrices: list[Floats]) -> list[Node]:
    return [pointwise(source, matrix[:, :, None, None]) for matrix in matrices]


def encoder_graph(weights: Weights, dense: Dense = exact, layers: int = LAYERS) -> Graph:
    """Takes `Window.inputs`, and gives what the decoder reads: shape (steps, 640)."""
    bands = op.parameter([STEPS * STEP_FRAMES, BANDS], np.float32, name="bands")
    owners = op.parameter([STEPS], np.float32, name="owners")
    used = op.reshape(op.minimum(owners, np.float32(1)), [1, 1, 1, STEPS], False)
    apart = op.not_equal(op.reshape(owners, [1, 1, STEPS, 1], False), owners)
    unheard = op.multiply(op.convert(apart, np.float32), _NEVER)
    hidden = _subsampled(lambda name: weights(f"encoder.subsampling.{name}"), bands, used)
    for number in range(layers):
        hidden = _Layer(f"encoder.layers.{number}", weights, dense)(hidden, used, unheard)
    projected = op.matmul(_rows(hidden, STEPS, -1), weights("encoder_projector.weight"), False, True)
    return ov.Model([op.add(projected, weights("encoder_projector.bias")[None])], [bands, owners])


def _rows(source: Node, *shape: int) -> Node:
    """With the channels last."""
    return op.reshape(op.transpose(source, np.array([0, 2, 3, 1])), shape, False)


def _channels(rows: Node) -> Node:
    return op.transpose(op.reshape(rows, [1, 1, STEPS, -1], False), np.array([0, 3, 1, 2]))


def _subsampled(weights: Weights, bands: Node, used: Node) -> Node:
    """Eight frames to a step. An utterance must see zeros before its start, as it would alone."""
    halving = [2, 2], [1, 1], [1, 1], [1, 1]

    def mask(per_step: int) -> Node:
        each = op.tile(op.reshape(used, [STEPS, 1], False), np.array([1, per_step]))
        return op.reshape(each, [1, 1, -1, 1], False)

    def biased(source: Node, layer: int) -> Node:
        return op.add(source, by_channel(weights(f"layers.{layer}.bias")))

    def separable(source: Node, layer: int) -> Node:
        spread = op.group_convolution(source, weights(f"layers.{layer}.weight")[:, None], *halving)
        return op.relu(
            biased(pointwise(biased(spread, layer), weights(f"layers.{layer + 1}.weight")), layer + 1)
        )

    # The first result is 67 MB, so it is written once: from nine neighbours, and a tenth that blanks it.
    taps = np.eye(9, dtype=np.float32).reshape(9, 1, 3, 3)
    neighbours = op.convolution(op.reshape(bands, [1, 1, -1, BANDS], False), taps, *halving)
    blank = op.tile(op.subtract(np.float32(1), mask(4)), np.array([1, 1, 1, BANDS // 2]))
    kernel = np.pad(weights("layers.0.weight").reshape(-1, 9), [(0, 0), (0, 1)], constant_values=_NEVER)
    hidden = op.relu(biased(pointwise(op.concat([neighbours, blank], 1), kernel[:, :, None, None]), 0))
    hidden = separable(op.multiply(separable(hidden, 2), mask(2)), 5)
    flat = op.reshape(op.transpose(hidden, np.array([0, 2, 1, 3])), [STEPS, -1], False)
    return _channels(
        op.add(op.matmul(flat, weights("linear.weight"), False, True), weights("linear.bias")[None])
    )


class _Layer:
    def __init__(self, name: str, weights: Weights, dense: Dense) -> None:
        self._weights: Weights = lambda part: weights(f"{name}.{part}")
        self._dense: Dense = lambda part, source, matrices: dense(f"{name}.{part}", source, matrices)

    def __call__(self, hidden: Node, used: Node, unheard: Node) -> Node:
        hidden = op.add(self._feed_forward(hidden, "feed_forward1"), hidden)
        hidden = op.add(self._attention(self._norm(hidden, "self_att"), unheard), hidden)
        hidden = op.add(self._convolution(self._norm(hidden, "conv"), used), hidden)
        hidden = op.add(self._feed_forward(hidden, "feed_forward2"), hidden)
        return self._norm(hidden, "out")

    def _norm(self, source: Node, name: str) -> Node:
        """OpenVINO's own normalisation wants the channels last, and turning them costs more than this."""
        centred = op.subtract(source, op.reduce_mean(source, np.array([1]), True))
        variance = op.reduce_mean(op.multiply(centred, centred), np.array([1]), True)
        standard = op.multiply(centred, op.power(op.add(variance, np.float32(1e-5)), np.float32(-0.5)))
        gain, shift = (by_channel(self._weights(f"norm_{name}.{part}")) for part in ("weight", "bias"))
        return op.add(op.multiply(standard, gain), shift)

    def _linear(self, source: Node, name: str, gain: float = 1) -> Node:
        matrix = self._weights(f"{name}.weight")
        return self._dense(name, source, [matrix.reshape(matrix.shape[:2]) * np.float32(gain)])[0]

    def _feed_forward(self, source: Node, name: str) -> Node:
        wide = op.swish(self._linear(self._norm(source, name), f"{name}.linear1"))
        return self._linear(wide, f"{name}.linear2", 0.5)

    def _attention(self, source: Node, unheard: Node) -> Node:
        heads, width = self._weights("self_attn.bias_u").shape
        scale = np.float32(width**-0.5)
        matrices = [self._weights(f"self_attn.{part}_proj.weight") for part in "qkv"]
        query, key, value = (
            op.transpose(_rows(each, 1, STEPS, heads, width), np.array([0, 2, 1, 3]))
            for each in self._dense("self_attn", source, [matrices[0] * scale, *matrices[1:]])
        )
        by_content, by_distance = (
            op.add(query, self._weights(f"self_attn.bias_{part}")[None, :, None] * scale) for part in "uv"
        )
        distances = _distances(heads * width) @ self._weights("self_attn.relative_k_proj.weight").T
        table = np.ascontiguousarray(distances.reshape(1, -1, heads, width).transpose(0, 2, 3, 1))
        scores = op.add(_by_position(op.matmul(by_distance, table, False, False), heads), unheard)
        scores = op.add(op.matmul(by_content, key, False, True), scores)
        heard = op.matmul(op.softmax(scores, 3), value, False, False)
        return self._linear(_channels(op.transpose(heard, np.array([0, 2, 1, 3]))), "self_attn.o_proj")

    def _convolution(self, source: Node, used: Node) -> Node:
        halves = np.split(self._weights("conv.pointwise_conv1.weight")[..., 0], 2)
        signal, gate = self._dense("conv", source, halves)
        gated = op.multiply(op.multiply(signal, op.sigmoid(gate)), used)
        gain = self._weights("conv.norm.weight") / np.sqrt(self._weights("conv.norm.running_var") + 1e-5)
        shift = self._weights("conv.norm.bias") - gain * self._weights("conv.norm.running_mean")
        kernel = self._weights("conv.depthwise_conv.weight") * gain[:, None, None]
        margin = [0, kernel.shape[-1] // 2]
        spread = op.group_convolution(gated, kernel[:, None, None], [1, 1], margin, margin, [1, 1])
        return self._linear(op.swish(op.add(spread, by_channel(shift))), "conv.pointwise_conv2")


def _distances(size: int) -> Floats:
    """Sines and cosines of each distance from STEPS - 1 down to -STEPS; the last only evens the count."""
    angles = np.arange(STEPS - 1, -STEPS - 1, -1)[:, None] * 10000 ** (-np.arange(0, size, 2) / size)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(-1, size).astype(np.float32)


def _by_position(by_distance: Node, heads: int) -> Node:
    """From a column for each distance to one for each step: row `i` starts at column STEPS - 1 - i."""
    flat = op.reshape(by_distance, [1, heads, -1], False)
    skewed = op.slice(flat, [STEPS - 1], [STEPS - 1 + STEPS * (2 * STEPS - 1)], [1], [2])
    return op.slice(op.reshape(skewed, [1, heads, STEPS, -1], False), [0], [STEPS], [1], [3])
