"""Placing the panels and the legend, so that nothing overlaps and nothing is cut off."""

import math
from typing import Any

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

REMEMBERED = 256
LEGEND_LETTERS = 92  # what fits across a figure; a legend's key takes the room of 7


class RememberedLayout(ConstrainedLayoutEngine):
    """Constrained layout, worked out once for each arrangement of axes and labels.

    It costs more than all the drawing, and a lab redraws one arrangement again and again.
    """

    _known: dict[str, list[Any]] = {}

    def execute(self, fig: Figure) -> None:
        key = _arrangement(fig)
        if key not in self._known:
            if len(self._known) >= REMEMBERED:
                self._known.clear()
            super().execute(fig)
            self._known[key] = [ax.get_position(original=True) for ax in fig.axes]
        for ax, position in zip(fig.axes, self._known[key], strict=True):
            ax.set_position(position)
            ax.set_in_layout(True)


def add_legend(figure: Figure, keys: dict[str, Any]) -> None:
    """One legend above the panels, for all that has a label and no legend of its own."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if ax.get_legend() is None:
            for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
                entries.setdefault(label, handle)
    entries |= keys
    if not entries or figure.legends:
        return
    widths = [len(label) + 7 for label in entries]
    for rows in range(1, len(widths) + 1):
        columns = math.ceil(len(widths) / rows)
        short, longer = divmod(len(widths), columns)  # the first columns are one entry longer
        ends = [i * short + min(i, longer) for i in range(columns + 1)]
        if sum(max(widths[a:b]) for a, b in zip(ends, ends[1:], strict=False)) <= LEGEND_LETTERS:
            break
    figure.legend(
        entries.values(),
        entries,
        loc="outside upper center",
        ncols=columns,
        columnspacing=1.2,
        handletextpad=0.5,
        labelspacing=0.25,
        borderpad=0.1,
    )


def _arrangement(fig: Figure) -> str:
    """All that decides the layout. The words of a title do not, but its lines do."""
    parts: list[Any] = [fig.get_size_inches().tolist(), fig.dpi, [t.get_text() for t in fig.texts]]
    parts += [(len(legend.texts), legend._ncols) for legend in fig.legends]  # type: ignore[attr-defined]
    for ax in fig.axes:
        parts += [ax.get_subplotspec(), ax.axison, ax.get_aspect(), ax.get_legend() is None]
        parts += [getattr(ax.get_gridspec(), "get_width_ratios", list)()]
        parts += [len(ax.get_title().splitlines()), [t.get_position() for t in ax.texts]]
        for axis in (ax.xaxis, ax.yaxis):
            labels = axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))
            parts += [axis.get_label_text(), list(axis.get_view_interval()), labels]
    return repr(parts)
