"""Splits: `split(data, seed, run)` gives the rows of a run's three parts."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece, settle
from workbook.common.streams import stream
from workbook.data.dataset import Dataset

PARTS = ("train", "validation", "test")


class Parts(NamedTuple):
    train: Array
    validation: Array
    test: Array


Split = tuple[float, ...] | Callable[[Dataset, int, int], Parts] | None


@piece("wb")
class InOrder:
    """The first rows train, the next validate and the last test: for a series in time."""

    train: Any = 0.6
    validation: float = 0.2
    test: float = 0.2

    def __post_init__(self) -> None:
        if isinstance(self.train, tuple | list):
            settle(self, **dict(zip(PARTS, _shares(self.train), strict=True)))
        _shares((self.train, self.validation, self.test))

    def __call__(self, data: Dataset, seed: int, run: int) -> Parts:
        return _cut(np.arange(len(data)), (self.train, self.validation, self.test))


@piece("wb")
class KFold:
    """k-fold cross-validation: each fold in turn is the test part.

    Run i tests on fold i mod k, and every k runs the folds are dealt anew. So `runs=k` is
    one cross-validation, and `KFold(len(data))` with `runs=len(data)` is leave-one-out.
    `validation` is the share of the other folds that is held back from training.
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
        order = rng.permutation(len(data))
        order = order[np.argsort(data._codes[order], kind="stable")]  # deal class by class
        rest = np.delete(order, np.s_[fold :: self.k])
        inner = _at_random(data[rest], (1 - self.validation, self.validation, 0), rng)
        return Parts(rest[inner.train], rest[inner.validation], order[fold :: self.k])


@piece("wb")
class Given:
    """The same rows in every run, each part given as row numbers or as a mask."""

    train: Any
    validation: Any = ()
    test: Any = ()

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
        if (last := max(self.train + self.validation + self.test)) >= len(data):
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
    return _at_random(data, split, stream(seed, run, "split"))


def notes(split: Split, data: Dataset) -> list[str]:
    """What a user should know about how these data are split."""
    if not isinstance(split, tuple) or split[0] == 1 or data.task == "numbers":
        return []
    lone = [repr(data.classes[code]) for code in np.flatnonzero(np.bincount(data._codes) == 1)]
    return [f"A class with one member goes to training: {', '.join(lone)}."] if lone else []


def _at_random(data: Dataset, shares: tuple[float, ...], rng: np.random.Generator) -> Parts:
    """Shuffle and cut. Every class is spread evenly along the row before it is cut."""
    order = rng.permutation(len(data))
    if data.task == "numbers":
        return _cut(order, shares)
    codes, place = data._codes[order], np.empty(len(data))
    sizes = np.bincount(codes)
    rank = np.arange(len(data)) - np.repeat(sizes.cumsum() - sizes, sizes)  # within the class
    spread = (rank + 0.5) / np.repeat(sizes, sizes)
    place[np.argsort(codes, kind="stable")] = np.where(rank == 0, 0, spread)  # one surely trains
    return _cut(order[np.argsort(place, kind="stable")], shares, np.count_nonzero(sizes))


def _cut(order: Array, shares: tuple[float, ...], least_train: Any = 1) -> Parts:
    # The test part is cut off first, so rivals that share out the rest differently keep it alike.
    second = max(len(order) - round(len(order) * shares[2]), least_train)
    first = min(max(round(len(order) * shares[0]), least_train), second) if shares[1] else second
    return Parts(order[:first], order[first:second], order[second:])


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
