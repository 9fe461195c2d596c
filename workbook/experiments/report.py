"""Results as tables of text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbook.analysis import stats
from workbook.common import Array
from workbook.common.pieces import code
from workbook.common.table import Table, figures
from workbook.data.splits import KFold
from workbook.experiments.runs import Runs
from workbook.training.cost import CURRENCIES
from workbook.training.stopping import Goal

PART_NAMES = {"train": "training", "validation": "validation", "test": "test"}
MEASURE_NAMES = {"mse": "MSE", "accuracy": "accuracy", "max_error": "largest error"}
SHARES = ("accuracy", "succeeded")  # shown as percentages, and better when higher
ARRIVAL = (("succeeded", ""), ("epochs", ""))  # the columns that a goal adds


def name_of(measure: str, part: str) -> str:
    """A measure in words, such as "test accuracy" or "epochs to the goal"."""
    if measure in MEASURE_NAMES:
        return f"{PART_NAMES[part]} {MEASURE_NAMES[measure]}"
    return "success rate" if measure == "succeeded" else f"{measure} to the goal"


def label_of(label: Any) -> str:
    """A rival's label as text."""
    if isinstance(label, tuple) and label:
        return ", ".join(map(label_of, label))
    if isinstance(label, float):
        return f"{label:g}"
    return label if isinstance(label, str) else code(label)


def has_goal(runs: Runs) -> bool:
    return any(isinstance(rule, Goal) for rule in runs.experiment.rules)


def independent(runs: Runs, values: Array, *rivals: Runs) -> Array:
    """One value for each independent repetition: with k folds, the mean of each k runs.

    Folds share patterns, so no interval goes across them. To pair with `rivals`, a repetition
    is long enough to hold whole ones of theirs too.
    """
    splits = (each.experiment.split for each in (runs, *rivals))
    k = min(math.lcm(*(split.k for split in splits if isinstance(split, KFold))), len(values))
    if k == 1:
        return values
    return values[: len(values) // k * k].reshape(-1, k, *values.shape[1:]).mean(axis=1)


def estimate(runs: Runs, values: Array) -> stats.Interval:
    """The mean with its interval; or the median, if any run diverged or never arrived."""
    use_median = runs.diverged.any() and values.dtype != bool
    values = independent(runs, values)
    return stats.median_interval(values) if use_median else stats.summarize(values)


def cell(runs: Runs, measure: str, part: str = "test") -> str:
    e = estimate(runs, runs.measure(measure, part))
    # No true mean is negative, and no share is above 100%, so cutting there loses no coverage.
    low, high = np.clip([e.low, e.high], 0, 1 if measure in SHARES else np.inf)
    return replace(e, low=low, high=high).text(measure in SHARES)


def on_intervals(rivals: Iterable[Runs], columns: Sequence[tuple[str, str]]) -> str:
    """What the brackets are, and where a mean's interval promises more than it can keep."""
    with_means = [runs for runs in rivals if not runs.diverged.any()]
    skewed = [
        name_of(*column)
        for column in columns
        if any(stats.skewed(independent(runs, runs.measure(*column))) for runs in with_means)
    ]
    warning = f" It is less sure where results are skewed, as here: {', '.join(skewed)}."
    return "In brackets: the 95% confidence interval." + warning * bool(skewed)


def of_runs(runs: Runs) -> Table:
    columns = [*runs.measures, *(ARRIVAL if has_goal(runs) else ())]
    rows = [[name_of(*column), cell(runs, *column)] for column in columns]
    spent = ", ".join(f"{figures(np.mean(getattr(runs.cost, c)))} {c}" for c in CURRENCIES)
    notes = [on_intervals([runs], columns), f"A run spent on average {spent}.", *notes_on(runs)]
    layers = "-".join(map(str, runs.network.sizes))
    title = f"{len(runs)} run{'s' * (len(runs) != 1)} of a {layers} network"
    return Table(title, ["measure", "mean over the runs"], rows, notes)


def columns_of(rivals: Mapping[Any, Runs]) -> list[tuple[str, str]]:
    """The (measure, part) pairs that a table of these rivals shows. The last one decides."""
    first, *others = rivals.values()
    shared = [c for c in first.measures if all(c in runs.measures for runs in others)]
    shared = [c for c in shared if c[0] != "max_error"]
    if all(map(has_goal, rivals.values())):
        return [shared[-1], *ARRIVAL]
    return [c for c in shared if c == ("mse", "train") or c[1] == shared[-1][1]]


def of_rivals(rivals: Mapping[Any, Runs], varied: str, verdict: str = "") -> Table:
    columns = columns_of(rivals)
    rows = [
        [label_of(label), *(cell(runs, *column) for column in columns), int(runs.diverged.sum())]
        for label, runs in rivals.items()
    ]
    counts = sorted({len(runs) for runs in rivals.values()})
    title = f"{' or '.join(map(str, counts))} run{'s' * (counts != [1])} of each. {verdict}"
    header = [varied, *(name_of(*column) for column in columns), "diverged"]
    notes = [on_intervals(rivals.values(), columns), *notes_on_rivals(rivals)]
    return Table(title.strip(), header, rows, notes)


def notes_on_rivals(rivals: Mapping[Any, Runs]) -> list[str]:
    notes = [note for runs in rivals.values() for note in notes_on(runs, count=False)]
    deals = [(r.seed, len(r.experiment.data), r.experiment.split) for r in rivals.values()]
    if any(deal != deals[0] for deal in deals):
        notes.append(
            "The rivals differ in data, split or seed, so they may be scored on different "
            "patterns. The tests stay valid, but gain less from pairing."
        )
    return list(dict.fromkeys(notes))


def notes_on(runs: Runs, count: bool = True) -> list[str]:
    notes = list(runs.notes)
    if runs.diverged.any():
        which = (
            f"{runs.diverged.sum()} of {len(runs)} runs diverged. They"
            if count
            else "Diverged runs"
        )
        notes.append(f"{which} rank worst, so the median is given in place of the mean.")
    if has_goal(runs) and not runs.succeeded.all():
        notes.append("A run that never reached the goal counts as costing ∞.")
    if isinstance(split := runs.experiment.split, KFold):
        notes.append(
            f"Folds share patterns, so intervals go across whole repetitions of {split.k} folds. "
            "Runs past the last whole repetition are in to_frame() only."
        )
    return notes
