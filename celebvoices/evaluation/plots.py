"""DET plots."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtri

from celebvoices.base.arrays import Floats, Mask
from celebvoices.evaluation.metrics import TradeOff

TICKS_PERCENT = np.array([0.1, 0.5, 1, 2, 5, 10, 20, 40, 60])


def save_det_plot(curves: Mapping[str, TradeOff], title: str, path: Path) -> None:
    """Both axes are in normal deviates, on which Gaussian scores draw a straight line."""
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        x, y = (ndtri(rates.clip(1e-5, 1 - 1e-5)) for rates in (curve.false_alarms, curve.misses))
        axes.plot(x, y, label=f"{name}, EER {curve.eer:.1%}")
    ticks, labels = ndtri(TICKS_PERCENT / 100), [f"{tick:g}" for tick in TICKS_PERCENT]
    axes.set(xticks=ticks, xticklabels=labels, yticks=ticks, yticklabels=labels)
    axes.set(
        xlim=ticks[[0, -1]], ylim=ticks[[0, -1]], xlabel="False alarms, %", ylabel="Misses, %", title=title
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="upper right")
    figure.savefig(path, dpi=100)


def save_reliability_plot(engines: Mapping[str, tuple[Floats, Mask]], path: Path) -> None:
    """For each engine's confidences and whether each was right: how often a range of confidence is right."""
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for row, (name, (confidences, right)) in enumerate(engines.items(), 1):
        bins = np.digitize(confidences, [0.1, 0.3, 0.8, 0.97])
        groups = [bins == index for index in np.unique(bins)]
        points = [(confidences[group].mean(), right[group].mean()) for group in groups]
        (line,) = axes.plot(*zip(*points, strict=True), marker="o", label=name)
        for point, group in zip(points, groups, strict=True):
            axes.annotate(
                str(group.sum()),
                point,
                xytext=(0, -12 * row),
                textcoords="offset points",
                color=line.get_color(),
            )
    axes.set(
        xlabel="Confidence in the best speaker",
        ylabel="Share right",
        title="Reliability, with segment counts",
    )
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=100)
