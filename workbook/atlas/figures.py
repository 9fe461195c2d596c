"""Pictures of the atlas: a forest plot of one rule, and a map of many."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from workbook.analysis.verdicts import FAILS, HOLDS, SMALL, UNDECIDED
from workbook.atlas.bench import CLASSIC
from workbook.atlas.cell import Cell
from workbook.plots.figure import Figure, panels
from workbook.plots.style import ink
from workbook.plots.themes import themed

LOOKS: dict[str, dict[str, Any]] = {
    HOLDS: {"marker": "o", "color": "#009E73"},
    SMALL: {"marker": "s", "color": "#888888"},
    UNDECIDED: {"marker": "D", "color": "#E69F00", "markerfacecolor": "none"},
    FAILS: {"marker": "X", "color": "#D55E00"},
}


@themed()
def forest(by_recipe: Mapping[str, Sequence[Cell]]) -> Figure:
    """A row for each table and a panel for each recipe. Right of the band, the rule holds."""
    cells = [cell for group in by_recipe.values() for cell in group]
    judged = [cell for cell in cells if cell.applies]
    if not judged:
        raise ValueError("The rule applies to none of these tables, so there is nothing to draw.")
    tables = list(dict.fromkeys(cell.table for cell in judged))
    height = 1.3 + 0.135 * len(tables)
    figure, _ = panels(len(by_recipe), height=height, sharex=True, sharey=True)
    ratio = judged[0].ratio
    band = _placed(judged[0].too_small, ratio)
    marks = _placed([end for cell in judged for end in (cell.low, cell.estimate, cell.high)], ratio)
    marks = np.r_[marks[np.isfinite(marks)], band, 0]
    room = 0.06 * np.ptp(marks)
    limits = (marks.min() - room, marks.max() + room)
    for ax, (recipe, group) in zip(figure.axes, by_recipe.items(), strict=True):
        ax.axvspan(*band, color="0.5", alpha=0.2, linewidth=0)
        ax.axvline(band.mean(), color=ink(), linewidth=1, linestyle="--")
        for verdict, look in LOOKS.items():
            for cell in group:
                if cell.verdict == verdict:
                    ends = _placed([cell.low, cell.estimate, cell.high], ratio).clip(*limits)
                    rows = [tables.index(cell.table)] * 3
                    ax.plot(ends, rows, markevery=[1], ms=6, lw=1.6, label=verdict, **look)
        ax.set(xlim=limits, ylim=(len(tables) - 0.4, -0.6))
        _label_rows(ax, tables)
        if ratio:
            _label_factors(ax, *limits)
        unit = "" if ratio else " in points"
        if list(by_recipe) == [CLASSIC]:
            ax.set_xlabel(f"lead of the praised method{unit}")
        else:
            ax.set_xlabel(f"lead{unit}, {recipe} recipe")
    return figure


@themed()
def verdict_map(rows: Sequence[Sequence[Cell]]) -> Figure:
    """Rules by tables. A blank means that the rule does not apply."""
    tables = list(dict.fromkeys(cell.table for row in rows for cell in row))
    figure, ax = panels(height=1.8 + 0.17 * len(rows))
    for verdict, look in LOOKS.items():
        columns, lines = [], []
        for line, row in enumerate(rows):
            found = [tables.index(cell.table) for cell in row if cell.verdict == verdict]
            columns += found
            lines += [line] * len(found)
        ax.plot(columns, lines, linestyle="none", ms=7, label=verdict, **look)
    names = []
    for first, *_ in rows:
        names.append(first.rule if first.recipe == CLASSIC else f"{first.rule} ({first.recipe})")
    _label_rows(ax, names)
    ax.set_xticks(range(len(tables)), tables, rotation=90, parse_math=False)
    ax.tick_params(axis="x", labelsize="x-small")
    ax.set(xlim=(-0.6, len(tables) - 0.4), ylim=(len(rows) - 0.4, -0.6))
    ax.set(xlabel="table", ylabel="rule")
    return figure


def _placed(leads: Sequence[float], ratio: bool) -> np.ndarray:
    """Where leads lie on the axis: factors by their logarithm, and differences in points."""
    with np.errstate(divide="ignore"):
        return np.log(leads) if ratio else 100 * np.array(leads)


def _label_rows(ax: Axes, names: Sequence[str]) -> None:
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.tick_params(axis="y", length=0, labelsize="x-small")


def _label_factors(ax: Axes, low: float, high: float) -> None:
    """Round factors on an axis of their logarithms: ×1, and others that keep their distance."""
    ticks = {0.0: "×1"}
    for factor in (100, 10, 2, 5, 20, 50, 3, 1.5, 1.25):
        for value in (factor, 1 / factor):
            place = np.log(value)
            if low < place < high and all(abs(place - t) > (high - low) / 7 for t in ticks):
                ticks[place] = f"×{value:.3g}" if value > 1 else f"×{value:.2g}"
    ax.set_xticks(list(ticks), list(ticks.values()))
