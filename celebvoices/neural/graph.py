"""Edits that make the voice network faster. They go by its shape and weights, never by its nodes' names."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from celebvoices.arrays import Floats
from celebvoices.inference import Graph, ov

WEIGHT_LEVELS = 63
"""Seven bits: without VNNI, a processor adds two 8-bit products in 16 bits, which would overflow."""


def simplified(graph: Graph) -> Graph:
    """Each layer adds the mean of its input to the mean of each two seconds of it, spread over every frame.

    With two seconds in all, that is twice the mean, and the layers after it need run on one frame only.
    """
    passes = ov.passes.Manager()
    passes.register_pass(ov.passes.ConstantFolding())
    passes.run_passes(graph)
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "Add":
            mean, other = node.input_values()
            if mean.get_node().get_type_name() == "ReduceMean" and _is_pooled(other.get_node()):
                node.input(1).replace_source_output(mean)
    graph.validate_nodes_and_infer_types()
    return graph


def costly_layers(graph: Graph) -> Iterator[tuple[Any, Floats]]:
    """The convolutions that run on every frame of a rectified input, with their weights."""
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "Convolution":
            source, weights = node.input_values()
            if (
                source.get_shape()[1] > 1
                and source.get_shape()[-1] > 1
                and weights.get_node().get_type_name() == "Constant"
            ):
                yield node, weights.get_node().get_data()


def signature(weights: Floats) -> list[float]:
    """Tells a layer from the others, whatever order an export lists them in."""
    return [weights.size, float(abs(weights).mean()), float(abs(weights).max())]


def quantised(graph: Graph, ranges: Floats) -> Graph:
    """Run the costly layers in 8-bit integers. A row of `ranges` is a signature and a peak input."""
    zero = np.float32(0)
    rounded: dict[Any, Any] = {}
    for node, weights in costly_layers(graph):
        known = np.isclose(ranges[:, :-1], signature(weights), rtol=1e-3).all(axis=1)
        if not known.any():
            continue
        source, top = node.input_value(0), np.float32(ranges[known, -1].max())
        if source not in rounded:
            rounded[source] = ov.opset13.fake_quantize(source, zero, top, zero, top, 256)
        node.input(0).replace_source_output(rounded[source].output(0))
        step = (
            np.maximum(abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True), 1e-12)
            / WEIGHT_LEVELS
        )
        levels = ov.opset13.convert(ov.opset13.constant(np.rint(weights / step).astype(np.int8)), np.float32)
        node.input(1).replace_source_output(ov.opset13.multiply(levels, step.astype(np.float32)).output(0))
    graph.validate_nodes_and_infer_types()
    return graph


def _is_pooled(node: Any) -> bool:
    while node.get_type_name() in ("Slice", "StridedSlice", "Reshape", "Broadcast", "Unsqueeze"):
        node = node.input_value(0).get_node()
    return bool(node.get_type_name() == "AvgPool" and node.get_output_shape(0)[-1] == 1)
