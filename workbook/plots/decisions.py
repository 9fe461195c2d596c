"""What the networks have learnt, drawn over the data: curves for one input, regions for two."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from workbook.common import Array
from workbook.data.dataset import Dataset
from workbook.experiments import report
from workbook.experiments.runs import Runs
from workbook.plots.figure import Figure, panel
from workbook.plots.learning import Results, band, labelled
from workbook.plots.style import MARKERS, explain, ink, literal
from workbook.plots.themes import themed

GRID = 64  # points along each side of a map


@themed()
def fits(
    results: Results,
    *,
    epoch: int | None = None,
    ax: Axes | None = None,
    xlim: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
) -> Figure:
    """The curves that networks with one input have fitted, over the patterns of their table."""
    figure, ax = panel(ax)
    rivals = labelled(results)
    data = next(iter(rivals.values())).experiment.data
    if len(data.inputs) != 1 or data.classes or data.n_outputs != 1:
        raise ValueError("fits draws one number against one input. For two inputs, use regions.")
    x = np.linspace(*(xlim or span(data.x[:, 0])), 100)
    ax.plot(data.x, data.t, "o", color=ink(), ms=4, mew=0, alpha=0.7, zorder=4, label="patterns")
    for label, runs in rivals.items():
        band(x, report.independent(runs, runs.predict(x, epoch)), label or "networks", ax=ax)
    ax.set(
        xlabel=data.inputs[0], ylabel=data.target, xlim=x[[0, -1]], ylim=ylim or span(data.t, 0.2)
    )
    return figure


@themed()
def regions(
    runs: Runs, run: int | None = None, *, epoch: int | None = None, ax: Axes | None = None
) -> Figure:
    """Which class networks with two inputs give each point: one run's answer, or the vote of all.

    The vote is pale where the networks disagree.
    """
    figure, ax = panel(ax)
    data = runs.experiment.data
    if len(data.inputs) != 2 or not data.classes:
        raise ValueError("regions draws classes over two inputs. For one input, use fits.")
    xs, ys, points = plane(data)
    o = runs.outputs(points, epoch, None if run is None else [run])
    o = np.concatenate([1 - o, o], axis=-1) if o.shape[-1] == 1 else o
    chosen = o == o.max(axis=-1, keepdims=True)  # a diverged run chooses nothing
    votes = chosen.mean(axis=0) if run is None else np.nan_to_num(o[0]).clip(0, 1)
    ranked = np.sort(votes, axis=-1)
    colours = np.array([to_rgb(f"C{n % 8}") for n in range(len(data.classes))])
    shade = np.c_[colours[votes.argmax(axis=-1)], 0.42 * (ranked[:, -1] - ranked[:, -2])]
    extent = (xs[0], xs[-1], ys[0], ys[-1])
    image = shade.reshape(GRID, GRID, 4)
    ax.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="bilinear")
    if run is not None:  # the boundary is where the best class is only just ahead of the rest
        for n in range(len(data.classes) - 1):
            lead = o[0, :, n] - np.delete(o[0], n, axis=-1).max(axis=-1)
            if lead.min() < 0 < lead.max():
                ax.contour(xs, ys, lead.reshape(GRID, GRID), [0], colors=ink(), linewidths=1.5)
                explain(ax, "boundary", Line2D([], [], color=ink(), linewidth=1.5))
    else:
        explain(ax, "pale: the networks disagree", Line2D([], [], linestyle=""))
    scatter(ax, data)
    ax.set(xlim=extent[:2], ylim=extent[2:])
    return figure


def scatter(ax: Axes, data: Dataset) -> None:
    """Patterns with two inputs, each class in its own colour and marker."""
    size = 10 if len(data) < 20 else 4.5
    for n, label in enumerate(data.classes):
        name = literal(label if isinstance(label, str) else f"class {label}")
        x, y = data.x[data.t == label].T
        ax.plot(x, y, MARKERS[n % 8], color=f"C{n % 8}", ms=size, mew=0, label=name, zorder=4)
    ax.set(xlabel=data.inputs[0], ylabel=data.inputs[1])


def plane(data: Dataset) -> tuple[Array, Array, Array]:
    """A grid over two inputs: its x values, its y values, and all its points in rows."""
    xs, ys = (
        np.linspace(*span(column, 0.25 if len(data) < 20 else 0.06), GRID) for column in data.x.T
    )
    return xs, ys, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def span(values: Any, margin: float = 0.05) -> tuple[float, float]:
    low, high = np.nanmin(values), np.nanmax(values)
    room = margin * (high - low) or 1.0
    return low - room, high + room
