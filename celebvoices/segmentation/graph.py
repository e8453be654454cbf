"""Edits that make the segmentation network faster. They go by its shape, never by its nodes' names."""

from typing import Any

import numpy as np
import openvino as ov

from celebvoices.base.arrays import Floats
from celebvoices.runtime.inference import Graph
from celebvoices.runtime.quantising import rounded_input, rounded_weights
from celebvoices.segmentation.bands import VARIANCE_FLOOR, Bands

HIDDEN_RANGE = -128 / 127, 1
"""An LSTM's output lies between -1 and 1. These bounds put one of the 256 steps on zero."""
WEIGHT_PEAK = 5
"""The same for all weights: OpenVINO mixes up the scales of an LSTM's gates, and of layers of one shape."""


def first_layer(graph: Graph) -> Bands:
    """What the network does up to its first pooling."""
    filtering = _layers(graph, "Abs")[0].input_value(0).get_node()
    if filtering.get_type_name() == "If":
        filtering = _layers(filtering.get_then_body(), "Convolution")[0]
    gain, offset = (_weights(_layers(graph, kind)[0]).item() for kind in ("Multiply", "Add"))
    return Bands(_weights(filtering)[:, 0], gain, offset)


def later_layers(graph: Graph) -> Graph:
    """The network from its first pooling on, reading shape (windows, steps, bands).

    The bands are normalised in that layout, which is the one that the next convolution reads.
    """
    windows, bands, steps = _layers(graph, "MaxPool")[0].get_output_shape(0)
    peaks = ov.opset13.parameter([windows, steps, bands], np.float32)
    gains, offsets = (_weights(_layers(graph, kind)[1]).ravel() for kind in ("Multiply", "Add"))
    scaled = ov.opset13.mvn(peaks, [1], True, VARIANCE_FLOOR, "inside_sqrt") * gains + offsets
    rectifier = _layers(graph, "PRelu")[0]
    rectified = ov.opset13.prelu(scaled, _weights(rectifier))
    rectifier.output(0).replace(ov.opset13.transpose(rectified, [0, 2, 1]).output(0))
    return ov.Model(graph.get_results(), [peaks])


def quantised(graph: Graph) -> Graph:
    """Run in 8-bit integers the LSTM layers that read another's output, so that no range need be measured.

    OpenVINO does that for one direction at a time.
    """
    for layer in _layers(graph, "LSTMSequence")[1:]:
        source, _, _, lengths, *constants = layer.input_values()
        inward, recurrent, bias = (each.get_node().get_data()[:, None] for each in constants)
        rows, size = recurrent.shape[-2:]
        rounded, peaks = rounded_input(source, *HIDDEN_RANGE), np.full((1, rows, 1), WEIGHT_PEAK, np.float32)
        at_rest = ov.opset13.constant(np.zeros((source.get_shape()[0], 1, size), np.float32))
        directions = []
        for way, name in enumerate(("forward", "reverse")):
            weights = (rounded_weights(each[way], peaks) for each in (inward, recurrent))
            one_way = ov.opset13.lstm_sequence(
                rounded, at_rest, at_rest, lengths, *weights, bias[way], size, name
            )
            directions.append(one_way.output(0))
        layer.output(0).replace(ov.opset13.concat(directions, 1).output(0))
    graph.validate_nodes_and_infer_types()
    return graph


def _layers(graph: Graph, kind: str) -> list[Any]:
    return [node for node in graph.get_ordered_ops() if node.get_type_name() == kind]


def _weights(layer: Any) -> Floats:
    return np.array(layer.input_value(1).get_node().get_data())
