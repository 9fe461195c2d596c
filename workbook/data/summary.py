"""What a dataset shows of itself: each column's kind, gaps and range or levels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbook.common import Array
from workbook.common.table import Table, figures
from workbook.data.dataset import Dataset

MOST_COLUMNS = 40
MOST_LEVELS = 12


def summary(data: Dataset) -> Table:
    rows = [
        [name, "levels", np.isnan(column).sum(), _listed(data.levels[name])]
        if name in data.levels
        else [name, "numbers", np.isnan(column).sum(), _range(column)]
        for name, column in zip(data.inputs[:MOST_COLUMNS], data.x.T, strict=False)
    ]
    if len(data.inputs) > MOST_COLUMNS:
        rows.append([f"… and {len(data.inputs) - MOST_COLUMNS} more", "", "", ""])
    counts = [f"{label} ({np.sum(data.t == label)})" for label in data.classes]
    rows.append([data.target, f"target: {data.task}", 0, _listed(counts) or _range(data.t)])
    title = f"{len(data):,} patterns, {len(data.inputs)} input{'s' * (len(data.inputs) != 1)}"
    return Table(title, ["column", "kind", "gaps", "range or levels"], rows, data.notes)


def _range(column: Array) -> str:
    values = column[~np.isnan(column)]
    return f"{figures(values.min(), 4)} to {figures(values.max(), 4)}" if values.size else "empty"


def _listed(levels: Sequence[Any]) -> str:
    more = f", … ({len(levels)} in all)" if len(levels) > MOST_LEVELS else ""
    return ", ".join(map(str, levels[:MOST_LEVELS])) + more
