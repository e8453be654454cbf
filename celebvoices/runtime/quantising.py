"""The parts from which a network's layers are rebuilt to run in 8-bit integers."""

from typing import Any

import numpy as np
import openvino as ov

from celebvoices.base.arrays import Floats
from celebvoices.base.options import EngineOptions

WEIGHT_LEVELS = 63
"""Seven bits: without VNNI, a processor adds two 8-bit products in 16 bits, which would overflow."""


def wants_int8(options: EngineOptions) -> bool:
    """Only on x86 with AVX2, for which the 8-bit layers were made and checked."""
    return options.precision == "auto" and options.device == "CPU" and _has_avx2()


def _has_avx2() -> bool:
    """AVX2 came with the third level of x86-64."""
    extensions = np.show_config("dicts")["SIMD Extensions"]
    return "X86_V3" in (*extensions.get("baseline", ()), *extensions.get("found", ()))


def rounded_input(source: Any, lowest: float, highest: float) -> Any:
    """A layer's input in 256 steps. Values outside the range are clipped."""
    low, high = np.float32(lowest), np.float32(highest)
    return ov.opset13.fake_quantize(source, low, high, low, high, 256).output(0)


def rounded_weights(weights: Floats, peaks: Floats) -> Any:
    """`peaks` broadcasts against the weights, with a value for each output. Larger weights are clipped."""
    step = (np.maximum(peaks, 1e-12) / WEIGHT_LEVELS).astype(np.float32)
    levels = np.rint(weights / step).clip(-WEIGHT_LEVELS, WEIGHT_LEVELS).astype(np.int8)
    return ov.opset13.multiply(ov.opset13.convert(ov.opset13.constant(levels), np.float32), step).output(0)
