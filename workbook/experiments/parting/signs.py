"""The signs that a table's rows belong in groups, or follow each other in time.

Both show in the same way: rows that share a label, or that are neighbours, are much more alike
than other rows. docs/own-data.md lists the signs in words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from workbook.common import Array
from workbook.data import splits
from workbook.data.dataset import Columns, Dataset
from workbook.data.origin import SideColumn
from workbook.experiments.parting.likeness import Likeness, Rows, sorted_blocks
from workbook.experiments.parting.ways import (
    SHARES,
    Parting,
    as_stated,
    at_random,
    in_groups,
    in_time,
    with_copies,
)

LEAST_ROWS = 24
LEAST_IDS, LEAST_LABELS = 4, 10  # fewer labels are kinds of thing, such as species
SOMEWHAT, VERY = 0.2, 0.62  # with a `Likeness` above these, rows are somewhat or very alike
MANY_TWINS = 0.35
_NAME_OF_ID = re.compile(
    r"(?i:(.*[\W_])?id|(subject|patient|participant|person|speaker)[\W_]*(no|number|id)?)"
    r"|.*[a-z]I[dD]"
)
_NAME_OF_TIME = re.compile(r"(year|month|week|day|date|time)s?([\W_].*)?", re.I)


def parting(data: Dataset) -> Parting:
    """The split that tests on new people or later times if the table needs it, with the reason.

    What was said to `wb.read_table` with `groups=` or `time=` decides. Otherwise the rows do.

    >>> import workbook as wb
    >>> parting(wb.datasets.wine()).split
    (0.6, 0.2, 0.2)
    >>> parting(wb.datasets.sunspots()).split
    wb.InOrder()
    """
    if data.origin.stated:
        return as_stated(data)._replace(stated=True)
    # Copies are alike too, but every random split keeps them together. So look at one of each.
    different = data[np.unique(data.copies, return_index=True)[1]]
    if len(different) >= LEAST_ROWS and (found := _found(data, Rows(different))):
        return found
    return at_random(data, "nothing showed that they belong together or follow in time")


def _found(data: Dataset, rows: Rows) -> Parting | None:
    """The surest signs are tried first."""
    first = np.unique(data.copies, return_index=True)[1]
    columns = [*data.origin.side_columns, *_inputs_as_side_columns(data)]
    alike = "the rows of one group are much more alike than others"

    if ids := _best_labels([c for c in columns if c.kind == "ids"], first, rows):
        return in_groups(data, ids, alike)
    labels = _best_labels([c for c in columns if c.kind == "labels"], first, rows)
    if labels and numbers_things(labels.values):
        return in_groups(data, labels, alike)

    for times in (c for c in columns if c.kind == "times"):
        order = rows.sorted_by(times.values[first])
        found = rows.of_neighbours(order, np.zeros(len(first), int), times.name)
        if found.target > SOMEWHAT or found.inputs > VERY:
            return in_time(times, "rows that are close in time are alike")

    in_the_file = SideColumn("", "row numbers", np.arange(len(data), dtype=float))
    for places in [*(c for c in columns if c.kind == "row numbers"), in_the_file]:
        in_order = _by_neighbours(data, places, first, rows)
        # Labels tell groups apart more exactly than breaks in the order do.
        if in_order and (not labels or isinstance(in_order.split, splits.InOrder)):
            return in_order
    return in_groups(data, labels, alike) if labels else None


def _inputs_as_side_columns(data: Dataset) -> Iterator[SideColumn]:
    """The inputs that could say who is who, and those that step evenly, as a clock does."""
    for name, values in zip(data.inputs, data.x.T, strict=True):
        different, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if LEAST_IDS <= len(different) <= 0.7 * len(values):
            is_id = looks_like_ids(name, data.levels.get(name, ()))
            yield SideColumn(name, "ids" if is_id else "labels", values)
        if len(different) >= LEAST_ROWS and name not in data.levels:
            steps = np.diff(different)
            even = np.isclose(steps, np.median(steps), rtol=0.05, atol=0).mean() > 0.9
            if even and np.mean(counts == np.median(counts)) > 0.9:
                kind = "times" if _NAME_OF_TIME.fullmatch(name) else "row numbers"
                yield SideColumn(name, kind, values)


def looks_like_ids(name: str, levels: tuple[object, ...]) -> bool:
    """Whether a column is called an id, or has levels such as S01, S02, … S12."""
    matches = [re.fullmatch(r"([^\W\d]\D*)\d+", str(level)) for level in levels]
    starts = {match[1] if match else None for match in matches}
    numbered_levels = len(levels) >= LEAST_LABELS and None not in starts and len(starts) <= 2
    return numbered_levels or bool(_NAME_OF_ID.fullmatch(name))


def _best_labels(columns: list[SideColumn], first: Array, rows: Rows) -> SideColumn | None:
    """The column whose labels say best who is who, if any does."""
    best, most = None, -np.inf
    for column in columns:
        labels = column.values[first]
        counts = np.unique(labels[~np.isnan(labels)], return_counts=True)[1]
        if (
            len(counts) < LEAST_IDS
            or counts.max() > 0.4 * len(labels)
            or counts.sum() < len(labels) / 2
        ):
            continue
        ordered = column.kind == "labels" and column.name not in rows.data.levels
        found = rows.of_labels(labels, column.name, ordered)
        if column.kind == "ids":
            says_who = max(found) > SOMEWHAT
        else:
            many = len(counts) >= LEAST_LABELS
            says_who = (many and _leaks(found)) or _has_one_class_each(labels, found, rows)
        if says_who and sum(found) > most:
            best, most = column, sum(found)
    return best


def _leaks(found: Likeness) -> bool:
    """Whether a network could know a row's relatives by their inputs, and copy their target."""
    return found.inputs > VERY and found.target > SOMEWHAT


def _has_one_class_each(labels: Array, found: Likeness, rows: Rows) -> bool:
    """Whether these are numbered things, several to a class, and each has one class only."""
    things, classes = len(np.unique(labels)), len(rows.data.classes)
    if not classes or found.target < 1 or things < 4 * classes or not numbers_things(labels):
        return False
    # An amount that was cut into classes has one class for each value too, but in order.
    changes = np.count_nonzero(np.diff(rows.target[rows.sorted_by(labels)]))
    return bool(found.inputs > SOMEWHAT or changes >= max(LEAST_LABELS, 2 * classes))


def numbers_things(values: Array) -> bool:
    """Whether the values look like ids: 1, 2, 3, ... with few gaps, or equally long codes."""
    different = np.unique(values[~np.isnan(values)])
    if (different % 1).any():
        return False
    lengths = {len(f"{value:.0f}") for value in different[[0, -1]]}
    are_codes = len(lengths) == 1 and different[0] >= 100_000 and np.mean(different % 10 > 0) > 0.6
    return bool(are_codes or np.mean(np.diff(different) == 1) >= 0.7)


def _by_neighbours(data: Dataset, places: SideColumn, first: Array, rows: Rows) -> Parting | None:
    """A split for rows that are like their neighbours in the order of `places`, if they are."""
    order = rows.sorted_by(places.values[first])
    others = tuple(name for name in data.inputs if name != places.name)
    blocks = sorted_blocks(rows.data.like(Columns(others, data.levels)), order)
    nearest = rows.of_neighbours(order, blocks, places.name)
    # If the class stays the same for a few rows, and this happens many times, neighbours belong
    # together. A table that is only sorted by class would have few changes of class.
    changes = np.count_nonzero(np.diff(rows.data._codes[order]))
    in_spells = changes >= max(4 * len(data.classes), 1) and min(nearest[:2]) > SOMEWHAT
    has_twins = nearest.twins > MANY_TWINS and nearest.target > SOMEWHAT
    if not (_leaks(nearest) or in_spells or has_twins):
        return None

    reach = 2  # how many rows apart the likeness has faded
    while reach < len(order) / 16:
        if rows.of_neighbours(order, blocks, places.name, reach).inputs < nearest.inputs / 5:
            break
        reach *= 2
    jumps = rows.jumps(order)
    starts = _starts_of_stretches(jumps, reach)
    why = "neighbouring rows are much more alike than others"
    has_breaks = np.median(jumps[starts - 1]) > max(0.5, 5 * np.quantile(jumps, 0.4))
    if not has_breaks and _every_class_is_early_and_late(rows.data[order]):
        return in_time(places, f"{why}, as in a series in time")
    stretch = np.full(len(first), np.nan)
    stretch[order] = np.searchsorted(starts, np.arange(len(order)), side="right")
    groups = with_copies(stretch[data.copies], data)
    how = f"The rows were dealt in {groups.max() + 1:,} stretches of neighbours"
    return Parting(splits.Grouped(groups, *SHARES), how, why)


def _starts_of_stretches(jumps: Array, reach: int) -> Array:
    """Where to cut the rows into stretches of about `reach` to 3·`reach`: at the largest jumps."""
    shortest, longest = reach // 2 + 1, min(3 * reach, len(jumps) // 6)
    starts = [0]
    while starts[-1] + longest < len(jumps):
        possible = jumps[starts[-1] + shortest - 1 : starts[-1] + max(longest, shortest)]
        starts.append(starts[-1] + shortest + int(possible.argmax()))
    return np.array(starts[1:])


def _every_class_is_early_and_late(data: Dataset) -> bool:
    """A table that was put together class by class cannot be tested on its last rows."""
    early, late = data._codes[: int(0.6 * len(data))], data._codes[int(0.8 * len(data)) :]
    common = np.flatnonzero(np.bincount(data._codes) >= 0.05 * len(data))
    return bool(np.isin(common, early).all() and np.isin(common, late).all())
