"""Edits that make the voice network faster. They go by its shape and weights, never by its nodes' names."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import openvino as ov

from celebvoices.base.arrays import Floats
from celebvoices.runtime.inference import Graph
from celebvoices.runtime.quantising import rounded_input, rounded_weights


def simplified(graph: Graph) -> Graph:
    """Each layer adds the mean of its input to the mean of each two seconds of it, spread over every frame.

    With two seconds in all, that is twice the mean, and the layers after it need run on one frame only.
    The mean is taken by pooling, which unlike reducing reads the layout that a convolution writes.
    """
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "Add":
            mean, other = node.input_values()
            if mean.get_node().get_type_name() == "ReduceMean" and _is_pooled(other.get_node()):
                frames = mean.get_node().input_value(0)
                pooled = ov.opset13.avg_pool(frames, [1], [0], [0], [frames.get_shape()[-1]], True).output(0)
                for term in node.inputs():
                    term.replace_source_output(pooled)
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
    rounded: dict[Any, Any] = {}
    for node, weights in costly_layers(graph):
        known = np.isclose(ranges[:, :-1], signature(weights), rtol=1e-3).all(axis=1)
        if not known.any():
            continue
        if (source := node.input_value(0)) not in rounded:
            rounded[source] = rounded_input(source, 0, float(ranges[known, -1].max()))
        node.input(0).replace_source_output(rounded[source])
        peaks = abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True)
        node.input(1).replace_source_output(rounded_weights(weights, peaks))
    graph.validate_nodes_and_infer_types()
    return graph


def _is_pooled(node: Any) -> bool:
    while node.get_type_name() in ("Slice", "StridedSlice", "Reshape", "Broadcast", "Unsqueeze"):
        node = node.input_value(0).get_node()
    return bool(node.get_type_name() == "AvgPool" and node.get_output_shape(0)[-1] == 1)
