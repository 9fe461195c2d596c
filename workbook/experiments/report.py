"""Results as tables of text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbook.common import Array
from workbook.common.pieces import code
from workbook.common.table import Table, figures
from workbook.data.splits import KFold
from workbook.experiments import stats
from workbook.experiments.cost import CURRENCIES
from workbook.experiments.runs import Runs
from workbook.experiments.stopping import Goal

PART_NAMES = {"train": "training", "validation": "validation", "test": "test"}
MEASURE_NAMES = {"mse": "MSE", "accuracy": "accuracy", "max_error": "largest error"}
INTERVALS = "In brackets: the 95% confidence interval."


def name_of(measure: str, part: str) -> str:
    """A measure in words, such as "test accuracy" or "epochs to the goal"."""
    if measure in MEASURE_NAMES:
        return f"{PART_NAMES[part]} {MEASURE_NAMES[measure]}"
    return "success rate" if measure == "succeeded" else f"{measure} to the goal"


def label_of(label: Any) -> str:
    """A rival's label as text."""
    if isinstance(label, tuple) and label:
        return ", ".join(map(label_of, label))
    return (
        label
        if isinstance(label, str)
        else f"{label:g}"
        if isinstance(label, float)
        else code(label)
    )


def has_goal(runs: Runs) -> bool:
    return any(isinstance(rule, Goal) for rule in runs.experiment.rules)


def last_part(runs: Runs) -> str:
    """The part that judges these runs: test if there is one, else validation, else training."""
    return runs.measures[-1][1]


def independent(runs: Runs, values: Array) -> Array:
    """One value for each independent repetition: with k folds, the mean of each k runs.

    Folds share patterns, so no interval goes across them.
    """
    split = runs.experiment.split
    if not isinstance(split, KFold):
        return values
    k = min(split.k, len(values))
    return values[: len(values) // k * k].reshape(-1, k, *values.shape[1:]).mean(axis=1)


def estimate(runs: Runs, values: Array) -> stats.Interval:
    """The mean with its interval; or the median, if any run diverged or never arrived."""
    values = independent(runs, values)
    use_median = runs.diverged.any() and values.dtype != bool
    return stats.median_interval(values) if use_median else stats.summarize(values)


def cell(runs: Runs, measure: str, part: str = "test") -> str:
    return estimate(runs, runs.measure(measure, part)).text(measure in ("accuracy", "succeeded"))


def of_runs(runs: Runs) -> Table:
    rows = [[name_of(*column), cell(runs, *column)] for column in runs.measures]
    if has_goal(runs):
        rows += [[name_of(measure, ""), cell(runs, measure)] for measure in ("succeeded", "epochs")]
    spent = ", ".join(f"{figures(np.mean(getattr(runs.cost, c)))} {c}" for c in CURRENCIES)
    notes = [INTERVALS, f"A run spent on average {spent}.", *notes_on(runs)]
    layers = "-".join(map(str, runs.network.sizes))
    title = f"{len(runs)} run{'s' * (len(runs) != 1)} of a {layers} network"
    return Table(title, ["measure", "mean over the runs"], rows, notes)


def of_rivals(rivals: Mapping[Any, Runs], varied: str) -> Table:
    shared = [
        c
        for c in next(iter(rivals.values())).measures
        if all(c in r.measures for r in rivals.values())
    ]
    columns = [c for c in shared if c == ("mse", "train") or c[1] == shared[-1][1]]
    if all(map(has_goal, rivals.values())):
        columns = [("succeeded", ""), ("epochs", ""), columns[-1]]
    rows = [
        [label_of(label), *(cell(runs, *column) for column in columns), int(runs.diverged.sum())]
        for label, runs in rivals.items()
    ]
    notes = dict.fromkeys(note for runs in rivals.values() for note in notes_on(runs, count=False))
    title = f"{len(next(iter(rivals.values())))} paired runs of each"
    header = [varied, *(name_of(*column) for column in columns), "diverged"]
    return Table(title, header, rows, [INTERVALS, *notes])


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
