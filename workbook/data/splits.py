"""Splits: `split(data, seed, run)` gives the rows of a run's three parts.

A *bundle* is a set of rows that must stay together in one part. `dealing.py` deals them out.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece, settle
from workbook.common.streams import stream
from workbook.data import dealing
from workbook.data.copies import numbered
from workbook.data.dataset import Dataset
from workbook.data.dealing import Parts

PARTS = ("train", "validation", "test")


Split = tuple[float, ...] | Callable[[Dataset, int, int], Parts] | None


@piece("wb")
class InOrder:
    """The first rows train, the next validate and the last test: for a series in time.

    If the rows are not in order, `times` has a number for each. Rows of one time stay together.
    """

    train: Any = 0.6
    validation: float = 0.2
    test: float = 0.2
    times: Collection[object] | None = None

    def __post_init__(self) -> None:
        if self.times is not None:
            times = np.asarray(self.times)
            if times.ndim != 1 or times.dtype.kind not in "iufM" or np.isnan(times).any():
                raise ValueError("Give times as a number or a date for each row, with no gaps.")
            settle(self, times=tuple(np.unique(times, return_inverse=True)[1].tolist()))
        if isinstance(self.train, tuple | list):  # InOrder((0.6, 0.2, 0.2)) is allowed too
            settle(self, **dict(zip(PARTS, _shares(self.train), strict=True)))
        _shares((self.train, self.validation, self.test))

    def bundles(self, data: Dataset) -> Array:
        """Each row's place in time, from 0 up."""
        if self.times is None:
            return np.arange(len(data))
        _check_one_each(self.times, "time", data)
        return np.array(self.times)

    def __call__(self, data: Dataset, seed: int, run: int) -> Parts:
        shares, places = (self.train, self.validation, self.test), self.bundles(data)
        if places.max() + 1 == len(data):
            return dealing.cut_rows(np.argsort(places), shares)
        return dealing.cut_bundles(
            np.arange(places.max() + 1), places, shares, least_train=1, fill=False
        )


@piece("wb")
class KFold:
    """k-fold cross-validation: each fold in turn is the test part.

    Run i tests on fold i mod k, and every k runs the folds are dealt anew. So `runs=k` is
    one cross-validation, and `KFold(len(data))` with `runs=len(data)` is leave-one-out.
    `validation` is the share of the other folds that is held back from training.
    Copies of a row stay in one fold.

    >>> wave = wb.datasets.wave(6)
    >>> sorted(row for run in range(3) for row in wb.KFold(3)(wave, 0, run).test.tolist())
    [0, 1, 2, 3, 4, 5]
    """

    k: int = 5
    validation: float = 0.0

    def __post_init__(self) -> None:
        checks.whole("k", self.k, at_least=2)
        checks.number("validation", self.validation, at_least=0, below=1)

    def __call__(self, data: Dataset, seed: int, run: int) -> Parts:
        if self.k > len(data):
            raise ValueError(f"{len(data)} patterns cannot fill {self.k} folds. Use a smaller k.")
        deal, fold = divmod(run, self.k)
        rng = stream(seed, deal, "split")
        sets = data.copies
        # If there are more folds than sets of copies, we deal out single rows. The copies of a
        # test row are then left out of training.
        dealt = sets if self.k <= sets.max() + 1 else np.arange(len(data))
        classes = dealing.class_of_each(dealt, data._codes)
        order = rng.permutation(len(classes))
        order = order[np.argsort(classes[order], kind="stable")]  # deal class by class
        test = dealing.rows_of(order[fold :: self.k], dealt)
        rest = dealing.rows_of(order, dealt)
        rest = rest[~np.isin(sets[rest], sets[test])]
        shares = (1 - self.validation, self.validation, 0)
        inner = dealing.at_random(numbered(sets[rest]), data._codes[rest], shares, rng)
        return Parts(rest[inner.train], rest[inner.validation], test)


@piece("wb")
class Grouped:
    """A random split that keeps each group whole, so that the test is on groups not yet seen.

    `groups` has a label for each row, such as the person whom it is about. The shares are
    shares of the rows, and are met as nearly as whole groups allow.

    >>> import workbook as wb
    >>> people = ["Ann", "Ann", "Bo", "Bo", "Cy", "Cy"]
    >>> parts = wb.Grouped(people, 0.6, 0.2, 0.2)(wb.datasets.wave(6), seed=0, run=0)
    >>> sorted(sorted(rows.tolist()) for rows in parts)
    [[0, 1], [2, 3], [4, 5]]
    """

    groups: Collection[object]
    train: float = 0.6
    validation: float = 0.2
    test: float = 0.2

    def __post_init__(self) -> None:
        shares = _shares((self.train, self.validation, self.test))
        settle(self, groups=_labels(self.groups))
        if (found := len(set(self.groups))) < (needed := np.count_nonzero(shares)):
            raise ValueError(f"{needed} parts need {needed} groups or more, and there are {found}.")

    @cached_property
    def _numbers(self) -> Array:
        number_of = {label: number for number, label in enumerate(dict.fromkeys(self.groups))}
        return np.array([number_of[label] for label in self.groups])

    def bundles(self, data: Dataset) -> Array:
        """The number of each row's group, from 0 up."""
        _check_one_each(self.groups, "group label", data)
        return self._numbers

    def __call__(self, data: Dataset, seed: int, run: int) -> Parts:
        shares = (self.train, self.validation, self.test)
        return dealing.at_random(
            self.bundles(data), data._codes, shares, stream(seed, run, "split")
        )


@piece("wb")
class Given:
    """The same rows in every run, each part given as row numbers or as a mask.

    >>> parts = wb.Given(range(4), test=[4, 5])(wb.datasets.wave(6), seed=0, run=0)
    >>> parts.train.tolist(), parts.test.tolist()
    ([0, 1, 2, 3], [4, 5])
    """

    train: Collection[int]
    validation: Collection[int] = ()
    test: Collection[int] = ()

    def __post_init__(self) -> None:
        for part in PARTS:
            rows = np.asarray(() if getattr(self, part) is None else getattr(self, part))
            rows = np.flatnonzero(rows) if rows.dtype == bool else rows
            if rows.ndim != 1 or (rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0)):
                raise ValueError(f"Give {part} as row numbers from 0 up, such as range(100).")
            settle(self, **{part: tuple(rows.tolist())})
        train, validation, test = set(self.train), set(self.validation), set(self.test)
        if shared := (train & validation) | (train & test) | (validation & test):
            raise ValueError(f"Row {min(shared)} is in two parts. Give each row to one part only.")
        if not train:
            raise ValueError("The training part is empty. Give it at least one row.")

    def __call__(self, data: Dataset, seed: int, run: int) -> Parts:
        if (last := max([*self.train, *self.validation, *self.test])) >= len(data):
            raise ValueError(f"There is no row {last}. Give rows from 0 to {len(data) - 1}.")
        return Parts(*(np.array(getattr(self, part), int) for part in PARTS))


def checked(split: Split) -> Split:
    """A split as an experiment keeps it: None, three shares, or a function."""
    return split if split is None or callable(split) else _shares(split)


def parts(split: Split, data: Dataset, seed: int, run: int) -> Parts:
    """The rows of one run's parts."""
    if split is None:
        return Parts(np.arange(len(data)), np.arange(0), np.arange(0))
    if callable(split):
        return Parts(*(np.asarray(rows, int) for rows in split(data, seed, run)))
    return dealing.at_random(data.copies, data._codes, split, stream(seed, run, "split"))


def bundles(split: Split, data: Dataset) -> Array:
    """A number from 0 up for each row. Rows that do not count as independent share a number.

    They are the groups of a `Grouped` split, the places in time for `InOrder`, and for any
    other split the sets of copies.
    """
    return split.bundles(data) if isinstance(split, Grouped | InOrder) else data.copies


def notes(split: Split, data: Dataset) -> list[str]:
    """What a user should know about how these data are split."""
    if not isinstance(split, tuple) or split[0] == 1 or data.task == "numbers":
        return []
    lone = [repr(data.classes[code]) for code in np.flatnonzero(np.bincount(data._codes) == 1)]
    return [f"A class with one member goes to training: {', '.join(lone)}."] if lone else []


def _check_one_each(given: Collection[object], what: str, data: Dataset) -> None:
    if len(given) != len(data):
        raise ValueError(
            f"There are {len(given)} {what}s for {len(data)} patterns. Give one for each row."
        )


def _labels(groups: Collection[object]) -> tuple[str | float, ...]:
    """Group labels as plain numbers and text, which a file can hold."""
    if np.asarray(groups).ndim != 1:
        raise ValueError('Give groups as a label for each row, such as frame["person"].')
    labels = [label.item() if isinstance(label, np.generic) else label for label in groups]
    for row, label in enumerate(labels):
        if label is None or str(label) in ("<NA>", "NaT") or label != label:
            raise ValueError(f"Row {row} has no group. Give a label for each row.")
    return tuple(label if isinstance(label, int | float) else str(label) for label in labels)


def _shares(split: Any) -> tuple[float, ...]:
    if np.ndim(split) != 1 or len(split) != 3:
        raise ValueError(
            f"split cannot be {split!r}. Give three shares for training, validation and test, "
            "such as (0.6, 0.2, 0.2), or None to train on everything."
        )
    checks.number("The training share of the split", split[0], above=0)
    for share in split[1:]:
        checks.number("A share of the split", share, at_least=0)
    if not math.isclose(sum(split), 1, abs_tol=1e-6):
        raise ValueError(f"The split {tuple(split)} sums to {sum(split):g}. Make it sum to 1.")
    return tuple(map(float, split))
