"""The encoder's matrix products in 8-bit integers."""

from collections.abc import Mapping

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.words.graph import Dense, Node, by_channel, op, pointwise

LEVELS = 127
"""All eight bits. Without VNNI a sum of two products can saturate, which about 1 in 10,000 does."""
_SWISH_FLOOR = -0.2785


def _range(name: str, lowest: Floats, highest: Floats) -> tuple[Floats, Floats]:
    """Where each channel's 256 levels start, and their step.

    Clipping hurts far more than rounding, and a channel that was quiet in the profile may fire later.
    So each is widened towards the widest, which also keeps the scaled weights even.
    """
    follows_swish = name.endswith(("linear2", "conv2"))
    lowest = np.full_like(lowest, _SWISH_FLOOR) if follows_swish else lowest
    seen = np.maximum(highest - lowest, 1e-6)
    width = np.maximum(seen, np.quantile(seen, 0.95 if follows_swish else 0.5))
    step = 1.15 * np.maximum(width, width**0.6 * np.quantile(width, 0.99) ** 0.4) / 255
    # After a swish most values are near zero, which must be a level.
    return np.floor(lowest / step) * step if follows_swish else lowest - (255 * step - seen) / 2, step


def in_eight_bits(profile: Mapping[str, Floats]) -> Dense:
    def dense(name: str, source: Node, matrices: list[Floats]) -> list[Node]:
        lowest, highest, mean = profile[name].astype(np.float32)
        low, step = (each.astype(np.float32) for each in _range(name, lowest, highest))
        ends = by_channel(low), by_channel(low + 255 * step), np.float32(0), np.float32(255)
        levels = op.fake_quantize(source, *ends, 256)
        products = []
        for matrix in matrices:
            rounded = matrix * step
            scale = np.maximum(np.abs(rounded).max(axis=1, keepdims=True), 1e-20) / LEVELS
            np.rint(rounded / scale, out=rounded)
            kernel = op.convert(op.constant(rounded.astype(np.int8)[:, :, None, None]), np.float32)
            # The mean input gives the exact result, so that rounding the weights adds no bias.
            bias = matrix @ mean - scale[:, 0] * (rounded @ ((mean - low) / step))
            product = pointwise(levels, op.multiply(kernel, scale[:, :, None, None]))
            products.append(op.add(product, by_channel(bias)))
        return products

    return dense
