"""An edit that makes the segmentation network faster. It goes by its shape, never by its nodes' names."""

import numpy as np

from celebvoices.inference import Graph, ov
from celebvoices.quantising import rounded_input, rounded_weights

HIDDEN_RANGE = -128 / 127, 1
"""An LSTM's output lies between -1 and 1. These bounds put one of the 256 steps on zero."""
WEIGHT_PEAK = 5
"""The same for all weights: OpenVINO mixes up the scales of an LSTM's gates, and of layers of one shape."""


def quantised(graph: Graph) -> Graph:
    """Run in 8-bit integers the LSTM layers that read another's output, so that no range need be measured.

    OpenVINO does that for one direction at a time.
    """
    for layer in [node for node in graph.get_ordered_ops() if node.get_type_name() == "LSTMSequence"][1:]:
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
