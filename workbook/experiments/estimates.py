"""From runs to an estimate, by the question that the measure asks.

A training measure or a cost is about *these rows*, and gets the plain interval over runs.
A validation or test measure is about *new rows*, and its interval allows for the table's size.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from workbook.analysis import new_rows, scores, stats
from workbook.common import Array
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.experiments.without_test import WithoutTest


class Setup(Protocol):
    """What estimates and tables read of an `Experiment`."""

    @property
    def data(self) -> Dataset: ...
    @property
    def split(self) -> splits.Split: ...
    @property
    def loss(self) -> object: ...
    @property
    def targets(self) -> object: ...


class Repeated(Protocol):
    """What an estimate reads of `Runs`."""

    @property
    def experiment(self) -> Setup: ...
    @property
    def diverged(self) -> Array: ...
    def measure(self, name: str, part: str = ...) -> Array: ...
    def scored(self, measure: str, part: str) -> new_rows.Scored: ...
    def __len__(self) -> int: ...


def about_new_rows(measure: str, part: str) -> bool:
    """Whether a measure asks about new rows. The largest error cannot: it grows with the rows."""
    return part in ("validation", "test") and measure in scores.MEASURES and measure != "max_error"


def interval(
    runs: Repeated, measure: str, part: str, confidence: float = 0.95, median: bool = False
) -> stats.Interval:
    """The mean with its interval. The median if a run failed, or if skew would break the mean's."""
    if about_new_rows(measure, part):
        return new_rows.interval(runs.scored(measure, part), confidence, median)
    values = repetitions(runs, measure, part)
    if values.dtype != bool and (median or runs.diverged.any() or stats.skewed(values)):
        found = stats.median_interval(values, confidence)
    else:
        found = stats.summarize(values, confidence)
    # No true mean is better than the best or worse than the worst, so this loses no coverage.
    about = scores.about(measure)
    least, most = sorted([about.best, about.worst])
    low, high = np.clip([found.low, found.high], least, most).tolist()
    return replace(found, low=low, high=high, about=stats.THESE_ROWS)


def alike(
    rivals: Sequence[Repeated], measure: str, part: str, median: bool = False
) -> list[stats.Interval]:
    """Each rival's estimate. One rival's median is not set beside another's mean."""
    found = [interval(runs, measure, part, median=median) for runs in rivals]
    if not median and any(each.of == "median" for each in found):
        return [interval(runs, measure, part, median=True) for runs in rivals]
    return found


def difference(
    a: Repeated, b: Repeated, measure: str, part: str, confidence: float, ranks: bool | None
) -> stats.Difference:
    """The paired difference a − b. `ranks` is as for `Comparison.differences`."""
    if about_new_rows(measure, part):
        first, second = a.scored(measure, part), b.scored(measure, part)
        return new_rows.difference(first, second, confidence, ranks)
    values, others = paired(a, b, measure, part)
    if ranks is None:
        # A diverged run's accuracy of 0 is a rank, not a measurement.
        lost = a.diverged.any() or b.diverged.any()
        ranks = bool(lost or stats.skewed(values) or stats.skewed(others))
    return replace(stats.difference(values, others, confidence, ranks), about=stats.THESE_ROWS)


def repetitions(runs: Repeated, measure: str, part: str) -> Array:
    """A value for each run or, with folds, for each full round of them.

    A round's held-out answers are pooled, because a measure on one small fold can be far off.
    """
    if folds(runs) > 1 and about_new_rows(measure, part):
        return runs.scored(measure, part).values
    values = runs.measure(measure, part)
    if measure == "max_error":
        return _in_rounds(values, folds(runs)).max(axis=1)
    return independent(runs, values)


def paired(a: Repeated, b: Repeated, measure: str, part: str) -> tuple[Array, Array]:
    """Both rivals' `repetitions`, each long enough to hold whole rounds of both."""
    length = math.lcm(folds(a), folds(b))
    first, second = (_averaged(repetitions(r, measure, part), length // folds(r)) for r in (a, b))
    return first, second


def independent(runs: Repeated, values: Array) -> Array:
    """`values` has a row for each run. With k folds, which share patterns, average each k."""
    return _averaged(values, folds(runs))


def folds(runs: Repeated) -> int:
    """The runs that make one round of cross-validation, or 1."""
    split = _whole_split(runs)
    return split.k if isinstance(split, splits.KFold) else 1


def scored(
    runs: Repeated,
    measure: str,
    part: str,
    tested: Sequence[Array],
    pairs: Sequence[tuple[Array, Array] | None] | None,
) -> new_rows.Scored:
    """Join each run's `tested` rows and its true and predicted values with what the split says."""
    split, data = _whole_split(runs), runs.experiment.data
    units = splits.bundles(split, data)
    if pairs is None:
        values = runs.measure(measure, part)
        return new_rows.without_answers(measure, values, runs.diverged, tested, units, folds(runs))
    answers = [
        None if pair is None else new_rows.Answers(rows, *pair)
        for rows, pair in zip(tested, pairs, strict=True)
    ]
    return new_rows.scored(
        "mae" if measure == "loss" else measure,  # the pairs are then 0 and each row's loss
        answers,
        units,
        folds=folds(runs),
        in_order=isinstance(split, splits.InOrder),
        values=None if folds(runs) > 1 else runs.measure(measure, part),
    )


def _whole_split(runs: Repeated) -> splits.Split:
    split = runs.experiment.split
    return split.whole if isinstance(split, WithoutTest) else split


def _averaged(values: Array, length: int) -> Array:
    return values if length == 1 else _in_rounds(values, length).mean(axis=1)


def _in_rounds(values: Array, length: int) -> Array:
    """(rounds, length, ...), without the values past the last full round."""
    length = min(length, len(values))
    return values[: len(values) // length * length].reshape(-1, length, *values.shape[1:])
