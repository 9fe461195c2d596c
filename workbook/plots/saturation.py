"""Where on their activation function the units work."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from workbook.common import Array, checks
from workbook.experiments.runs import Runs
from workbook.plots.figure import Figure, panel
from workbook.plots.learning import Results, labelled
from workbook.plots.style import literal, style
from workbook.plots.themes import themed

REACH = 10.25  # of the net inputs that are shown; it puts a bin's middle at 0


@themed()
def saturation(
    results: Results, of: str = "net", *, layer: int = 1, ax: Axes | None = None
) -> Figure:
    """A histogram of one layer's net inputs, or with `of="slope"` of its slopes f′(net).

    It pools the units, the training patterns and the runs that did not diverge. The outer bins
    also hold all that lies beyond them. Layer 1 is the first hidden one. For the networks as
    they start, train with `epochs=0`.
    """
    checks.one_of("quantity", of, ("net", "slope"))
    figure, ax = panel(ax)
    for label, runs in labelled(results).items():
        checks.one_of("layer", layer, range(1, len(runs.network.sizes)))
        values, bins = _net_inputs(runs, layer), np.linspace(-REACH, REACH, 42)
        if of == "slope":
            values = _slopes(runs, layer, values)
            bins = np.linspace(0, _slopes(runs, layer, bins[1:] - 0.25).max(), 21)
        counts, _ = np.histogram(values.clip(bins[0], bins[-1]), bins)
        shares, looks = counts / max(len(values), 1), style(ax, label)
        ax.stairs(shares, bins, fill=True, color=looks["color"], alpha=0.25)
        ax.stairs(shares, bins, lw=2, label=literal(label), **looks)
    ax.set(xlabel="net input" if of == "net" else "slope f′(net)", ylabel="share of cases")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def _net_inputs(runs: Runs, layer: int) -> Array:
    nets = [
        runs.network.signals(runs.weights[run], runs.prepared(run).train.x)[layer - 1][0].ravel()
        for run in np.flatnonzero(~runs.diverged).tolist()
    ]
    return np.concatenate([np.empty(0), *nets])


def _slopes(runs: Runs, layer: int, net: Array) -> Array:
    f = runs.network.activations[layer - 1]
    return np.broadcast_to(f.slope(f.function(net) if f.of == "output" else net), net.shape)
