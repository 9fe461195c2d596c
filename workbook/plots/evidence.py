"""A claim's evidence: each 99% interval against zero and against the margin."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator

from workbook.analysis.evidence import Evidence
from workbook.common import Array
from workbook.plots.figure import Figure, panels
from workbook.plots.style import ink
from workbook.plots.themes import themed


@themed()
def intervals(settings: Mapping[str, Evidence]) -> Figure:
    """One panel for each setting's `Evidence`, since their units may differ."""
    figure, _ = panels(rows=len(settings), height=0.45 + 1.05 * len(settings))
    for ax, (setting, e) in zip(figure.axes, settings.items(), strict=True):
        ends = np.array([e.estimate.low, e.estimate.mean, e.estimate.high])
        marks = np.r_[ends[np.isfinite(ends)], e.null - e.margin, e.null + e.margin]
        room = 0.12 * np.ptp(marks) or 0.1
        low, high = marks.min() - room, marks.max() + room
        if e.margin:
            small = e.null - e.margin, e.null + e.margin
            ax.axvspan(*small, color="0.5", alpha=0.25, linewidth=0, label="too small to matter")
        line = "threshold" if e.against_threshold else "no difference"
        ax.axvline(e.null, color=ink(), linewidth=1.2, linestyle="--", label=line)
        shown = ends.clip(low, high)
        (bar,) = ax.plot(shown, [0, 0, 0], "-o", markevery=[1], lw=4, ms=11)
        if e.hidden and e.doubt:  # where it lies would suggest a verdict that was not given
            bar.set(color="C1", markerfacecolor="none", label="many runs failed")
        else:
            bar.set(color="C0", label="99% interval")
        ax.set(
            xlim=(low, high),
            yticks=[],
            xlabel=f"{setting}: {e.quantity}" if setting else e.quantity,
        )
        ax.spines["left"].set_visible(False)
        if e.ratio:
            ax.set_xticks(_round_ratios(low, high))
        else:
            ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _, e=e: e.shown(value)))
    return figure


def _round_ratios(low: float, high: float) -> Array:
    """Ticks at round ratios, ×1 among them, for an axis that holds their logarithms."""
    decades = (high - low) / np.log(10)
    wide = LogLocator(subs=(1,) if decades > 2.5 else (1, 2, 5), numticks=8)
    locator = wide if decades > 0.8 else MaxNLocator(6, steps=[1, 2, 5, 10])
    ratios = np.asarray(locator.tick_values(*np.exp(np.clip([low, high], -300, 300))))
    ticks = np.log(ratios[ratios > 0])
    return np.r_[0, ticks[(abs(ticks) > (high - low) / 12) & (ticks > low) & (ticks < high)]]
