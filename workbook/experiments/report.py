"""Results as tables."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Protocol

import numpy as np

from workbook.analysis import scores, stats
from workbook.common import Array, checks
from workbook.common.pieces import code
from workbook.common.table import Cell, Table, figures
from workbook.data.dataset import Dataset
from workbook.data.splits import KFold
from workbook.experiments.without_test import WithoutTest
from workbook.nn.network import Network
from workbook.training.cost import CURRENCIES, Cost

Column = tuple[str, str]  # a measure and a part

PART_NAMES = {"train": "training", "validation": "validation", "test": "test"}
OF_THE_GOAL = ("succeeded", *CURRENCIES)  # the measures that need a goal, and no part
ARRIVAL = [("succeeded", ""), ("epochs", "")]  # the columns that a goal adds


class Setup(Protocol):
    """What a table reads of an `Experiment`."""

    @property
    def data(self) -> Dataset: ...
    @property
    def split(self) -> object: ...


class Measured(Protocol):
    """What a table reads of `Runs`."""

    @property
    def experiment(self) -> Setup: ...
    @property
    def seed(self) -> int: ...
    @property
    def network(self) -> Network: ...
    @property
    def measures(self) -> Sequence[Column]: ...
    @property
    def has_goal(self) -> bool: ...
    @property
    def succeeded(self) -> Array: ...
    @property
    def diverged(self) -> Array: ...
    @property
    def cost(self) -> Cost: ...
    @property
    def notes(self) -> list[str]: ...
    def measure(self, name: str, part: str = ...) -> Array: ...
    def __len__(self) -> int: ...


def name_of(measure: str, part: str) -> str:
    """A measure in words, such as "test accuracy" or "epochs to the goal"."""
    if measure in CURRENCIES:
        return f"{measure} to the goal"
    words = scores.about(measure).words
    if measure == "succeeded":
        return words
    checks.one_of("part", part, PART_NAMES)
    return f"{PART_NAMES[part]} {words}"


def label_of(label: Any) -> str:
    """A rival's label as text."""
    if isinstance(label, tuple) and label:
        return ", ".join(map(label_of, label))
    if isinstance(label, float):
        return f"{label:g}"
    return label if isinstance(label, str) else code(label)


def same_targets(rivals: Iterable[Measured]) -> bool:
    """Whether all rivals learn the same thing, if perhaps from other inputs or other rows."""
    tables = {id(runs.experiment.data): runs.experiment.data for runs in rivals}
    for a, b in combinations(tables.values(), 2):
        shared, in_a, in_b = np.intersect1d(a.rows, b.rows, return_indices=True)
        from_one_table = shared.size and np.array_equal(a.t[in_a], b.t[in_b])
        if not from_one_table and not np.array_equal(a.t, b.t):
            return False
    return True


def folds(runs: Measured) -> int:
    """The runs that make one cross-validation, or 1."""
    split = runs.experiment.split
    if isinstance(split, WithoutTest):
        split = split.whole
    return split.k if isinstance(split, KFold) else 1


def independent(runs: Measured, values: Array, *rivals: Measured) -> Array:
    """One value for each independent repetition: with k folds, the mean of each k runs.

    Folds share patterns, so no interval goes across them. To pair with `rivals`, a repetition
    is long enough to hold whole ones of theirs too.
    """
    k = min(math.lcm(*map(folds, (runs, *rivals))), len(values))
    if k == 1:
        return values
    return values[: len(values) // k * k].reshape(-1, k, *values.shape[1:]).mean(axis=1)


def estimate(runs: Measured, values: Array, median: bool = False) -> stats.Interval:
    """The mean with its interval; or the median, if any run diverged or never arrived."""
    use_median = (median or runs.diverged.any()) and values.dtype != bool
    values = independent(runs, values)
    return stats.median_interval(values) if use_median else stats.summarize(values)


def cell(
    runs: Measured, measure: str, part: str = "test", sd: bool = False, median: bool = False
) -> Cell:
    values, about = runs.measure(measure, part), scores.about(measure)
    middle = estimate(runs, values, median)
    # No true mean is better than the best or worse than the worst, so this loses no coverage.
    least, most = sorted([about.best, about.worst])
    low, high = np.clip([middle.low, middle.high], least, most)
    spread = None
    if sd and measure != "succeeded":
        defined = len(values) > 1 and np.isfinite(values).all() and not runs.diverged.any()
        spread = float(np.std(values, ddof=1)) if defined else np.nan
    return replace(middle, low=low, high=high).cell(about.share, spread)


def of_runs(
    runs: Measured, measures: Sequence[str] = (), part: str | None = None, sd: bool = False
) -> Table:
    """A row for each measure and part: by default, for all that were recorded."""
    parts = [part] if part else list(dict.fromkeys(each for _, each in runs.measures))
    columns = _columns(measures or [measure for measure, _ in runs.measures], parts)
    if not measures:
        columns = [column for column in runs.measures if column in columns] or columns
        if runs.has_goal:
            columns += ARRIVAL
    rows = [[name_of(*column), _shown(runs, *column, sd)] for column in columns]
    spent = ", ".join(f"{figures(np.mean(getattr(runs.cost, c)))} {c}" for c in CURRENCIES)
    notes = [on_intervals([runs], columns), f"A run spent on average {spent}.", *notes_on(runs)]
    layers = "-".join(map(str, runs.network.sizes))
    title = f"{_counted([runs])} of a {layers} network"
    return Table(title, ["measure", "mean over the runs"], rows, notes)


def shared_columns(rivals: Collection[Measured]) -> list[Column]:
    """The errors and accuracies that all rivals recorded. The last says the most."""
    columns = _columns(("mse", "accuracy"), PART_NAMES)
    shared = [c for c in columns if all(c in runs.measures for runs in rivals)]
    return sorted(shared, key=lambda column: list(PART_NAMES).index(column[1]))


def columns_of(
    rivals: Collection[Measured], measures: Sequence[str] = (), part: str | None = None
) -> list[Column]:
    """What a table of these rivals shows. The last column decides who wins."""
    shared = shared_columns(rivals)
    last = part or shared[-1][1]
    if measures:
        return _columns(measures, [last])
    finals = _columns([measure for measure, _ in shared], [last])
    if all(runs.has_goal for runs in rivals):
        return [finals[-1], *ARRIVAL]
    columns = [("mse", "train"), *finals]
    if any(runs.has_goal for runs in rivals):
        columns.insert(0, ARRIVAL[0])
    return list(dict.fromkeys(columns))


def of_rivals(
    rivals: Mapping[Any, Measured], varied: str, columns: Sequence[Column], verdict: str, sd: bool
) -> Table:
    rows = []
    for label, runs in rivals.items():
        cells = [_shown(runs, *column, sd) for column in columns]
        rows.append([label_of(label), *cells, int(runs.diverged.sum())])
    title = f"{_counted(rivals.values())} of each. {verdict}"
    header = [varied, *(name_of(*column) for column in columns), "diverged"]
    notes = [on_intervals(rivals.values(), columns), *notes_on_rivals(rivals)]
    return Table(title.strip(), header, rows, notes)


def on_intervals(rivals: Iterable[Measured], columns: Sequence[Column]) -> str:
    """What the brackets are, and where a mean's interval promises more than it can keep."""
    with_means = [runs for runs in rivals if not runs.diverged.any()]
    skewed = [
        name_of(*column)
        for column in columns
        if any(stats.skewed(independent(runs, runs.measure(*column))) for runs in with_means)
    ]
    note = "In brackets: the 95% confidence interval."
    if skewed:
        note += f" It is less sure where results are skewed, as here: {', '.join(skewed)}."
    return note


def notes_on_rivals(rivals: Mapping[Any, Measured]) -> list[str]:
    notes = [note for runs in rivals.values() for note in notes_on(runs, count=False)]
    deals = [(r.seed, len(r.experiment.data), r.experiment.split) for r in rivals.values()]
    if any(deal != deals[0] for deal in deals) and same_targets(rivals.values()):
        notes.append(
            "The rivals differ in data, split or seed, so they may be scored on different "
            "patterns. The tests stay valid, but gain less from pairing."
        )
    return list(dict.fromkeys(notes))


def notes_on(runs: Measured, count: bool = True) -> list[str]:
    notes = list(runs.notes)
    if runs.diverged.any():
        which = "Diverged runs"
        if count:
            which = f"{runs.diverged.sum()} of {len(runs)} runs diverged. They"
        notes.append(f"{which} rank worst, so the median is given in place of the mean.")
    if runs.has_goal and not runs.succeeded.all():
        notes.append("A run that never reached the goal counts as costing ∞.")
    if folds(runs) > 1:
        notes.append(
            "Folds share patterns, so intervals go across whole repetitions of "
            f"{folds(runs)} folds. Runs past the last whole repetition are in to_frame() only."
        )
    return notes


def _shown(runs: Measured, measure: str, part: str, sd: bool) -> Cell:
    if measure in OF_THE_GOAL and not runs.has_goal:
        return Cell("no goal", np.nan)
    return cell(runs, measure, part, sd)


def _columns(measures: Iterable[str], parts: Collection[str]) -> list[Column]:
    pairs = ((m, "" if m in OF_THE_GOAL else part) for m in measures for part in parts)
    return list(dict.fromkeys(pairs))


def _counted(rivals: Iterable[Measured]) -> str:
    counts = sorted({len(runs) for runs in rivals})
    return "1 run" if counts == [1] else f"{' or '.join(map(str, counts))} runs"
