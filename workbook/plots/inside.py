"""What each hidden unit of one trained network does."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from workbook.common import Array
from workbook.data.dataset import Dataset
from workbook.experiments.runs import Runs
from workbook.nn.activations import resolve
from workbook.plots.decisions import along, check_run, dots_on_curve, plane, regions, span
from workbook.plots.figure import Figure, panel
from workbook.plots.style import explain, ink
from workbook.plots.themes import themed

BUSY = 0.2  # of its own greatest slope: where a part is steeper, it is drawn boldly


@themed()
def unit_lines(
    runs: Runs, run: int = 0, *, epoch: int | None = None, ax: Axes | None = None
) -> Figure:
    """One run's decision regions, and the line net = 0 of each unit in its first hidden layer."""
    _check(runs, run)
    xs, ys, points = plane(runs.experiment.data)
    figure, ax = panel(ax)
    regions(runs, run, epoch=epoch, ax=ax)
    nets, _ = _signals(runs, run, epoch, points)[0]
    for net in nets.T:
        if net.min() < 0 < net.max():
            grid = net.reshape(len(ys), len(xs))
            ax.contour(xs, ys, grid, [0], colors=ink(), linewidths=1.2, linestyles="--", alpha=0.8)
    explain(ax, "a hidden unit's line", Line2D([], [], color=ink(), lw=1.2, ls="--"))
    return figure


@themed()
def unit_parts(
    runs: Runs,
    run: int = 0,
    *,
    epoch: int | None = None,
    ax: Axes | None = None,
    ylim: tuple[float, float] | None = None,
) -> Figure:
    """One run's curve, o = b + Σⱼ wⱼ hⱼ(x), and the part wⱼ hⱼ(x) of each last hidden unit.

    Their rises and falls add up to the curve's. Each part is shifted up or down to meet the
    curve where the part is steepest, and is bold where it rises or falls.
    """
    _check(runs, run)
    data = runs.experiment.data
    x = along(data)
    if runs.network.activations[-1] != resolve("linear"):
        raise ValueError('The parts add up only in a linear output. Train with output="linear".')
    figure, ax = panel(ax)
    _, h = _signals(runs, run, epoch, x)[-2]
    W, _ = runs.network.layers(runs.weights_at(epoch)[run])[-1]
    curve = runs.outputs(x, epoch, [run])[0, :, 0]
    parts = runs.prepared(run).scale.invert((W * h)[..., None])[..., 0]

    dots_on_curve(ax, runs, alpha=0.6)
    ax.plot(x, curve, color=ink(), lw=9, alpha=0.25, label="the network", zorder=1)
    for j, part in enumerate(parts.T):
        slope = abs(np.gradient(part))
        part = part + (curve - part)[slope.argmax()]
        busy = np.where(slope > BUSY * slope.max(), part, np.nan)
        ax.plot(x, part, "--", color=f"C{j % 6}", lw=1.1, zorder=2)
        ax.plot(x, busy, color=f"C{j % 6}", lw=3, zorder=3)
    explain(ax, "a hidden unit's part", Line2D([], [], color="C0", lw=3))
    explain(ax, "where it is flat", Line2D([], [], color="C0", lw=1.1, ls="--"))
    ax.set(xlim=x[[0, -1]], ylim=ylim or span(data.t, 0.5))
    return figure


def _signals(runs: Runs, run: int, epoch: int | None, x: Array) -> list[tuple[Array, Array]]:
    """Each layer's net inputs and outputs for raw inputs, prepared as that run prepares them."""
    patterns = Dataset(x, np.zeros(len(x)), inputs=runs.experiment.data.inputs)
    weights = runs.weights_at(epoch)[run].astype(float)
    return runs.network.signals(weights, runs.prepared(run).inputs(patterns))


def _check(runs: Runs, run: int) -> None:
    if not runs.experiment.hidden:
        raise ValueError("These networks have no hidden units. Train with hidden=(3,), say.")
    check_run(runs, run)
