"""How alike some pairs of rows are, next to other pairs.

    likeness = 1 − (mean squared difference within the near pairs) / (that within the far pairs)

It is about 0 if being near means nothing, and 1 if near rows are equal. The values are taken as
ranks, so that no unit and no outlier matters.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbook.common import Array
from workbook.data.copies import FEW_VALUES
from workbook.data.dataset import Dataset

MOST_PAIRS, MOST_COLUMNS = 2_000, 100  # a sample of this size tells enough
LEAST_PAIRS = 15


class Likeness(NamedTuple):
    inputs: float
    target: float
    twins: float = 0.0  # the share of near pairs that are all but equal, beyond that of far pairs


class Rows:
    """A table, ready for its rows to be compared. Pairs are given as (2, pairs) row numbers."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.rng = data, np.random.default_rng(0)
        step = len(data.inputs) // MOST_COLUMNS + 1
        self.names = np.array(data.inputs[::step], object)
        self.ranks = np.column_stack([_ranks(column) for column in data.x.T[::step]])
        self.many_values = np.array([len(np.unique(r)) > FEW_VALUES for r in self.ranks.T])
        self.target = data._codes if data.classes else _ranks(data.coded_targets()[:, 0])

    def sorted_by(self, values: Array) -> Array:
        """The rows in the order of the values, and equal ones shuffled. Gaps are left out."""
        rows = self.rng.permutation(np.flatnonzero(~np.isnan(values)))
        return rows[np.argsort(values[rows], kind="stable")]

    def of_labels(self, labels: Array, name: str, ordered: bool) -> Likeness:
        """How alike the rows with one label are. `name` is the column of the labels.

        If the labels are `ordered`, the far pairs have the next label. Birds of one size are
        alike, but so are birds of the next size. Subject 104 is nothing like subject 105.
        """
        order = self.sorted_by(labels)
        near = _sharing(labels, _pairs(order, order[1:]))
        if ordered:
            first = np.searchsorted(labels[order], labels[order], side="left")
            after = np.searchsorted(labels[order], labels[order], side="right")
            partner = after + np.arange(len(order)) - first
            far = np.array([order, order[partner.clip(max=len(order) - 1)]])
            far = far[:, labels[far[0]] != labels[far[1]]]
        else:
            # Rows of one class are alike anyway, so the far pairs are of one class too.
            order = self.sorted_by(self.data._codes.astype(float))
            far = _pairs(order, order[1:])
        inputs = self._of_inputs(near, far, name, least_apart=0.3 if ordered else 0)
        return Likeness(inputs, self._of_target(near))

    def of_neighbours(self, order: Array, blocks: Array, name: str = "", lag: int = 1) -> Likeness:
        """How alike rows are that stand `lag` apart in `order`, and in one of the `blocks`.

        The far pairs are in one block too, and up to a quarter of the table apart. So a slow
        drift, as in a table that was sorted by something else, counts for little. Inputs are
        compared within a class, since rows of one class are alike anyway.
        """
        near = _sharing(blocks, _pairs(order, order[lag:]))
        places = np.tile(np.arange(len(order)), 8 if len(order) < MOST_PAIRS else 1)
        partners = places + self.rng.integers(1, len(order) // 4 + 2, len(places))
        far = _sharing(blocks, order[np.array([places, partners])[:, partners < len(order)]])
        target = self._of_target(near)
        near, far = _sharing(self.data._codes, near), _sharing(self.data._codes, far)
        return Likeness(self._of_inputs(near, far, name), target, self._twins(near, far))

    def jumps(self, order: Array) -> Array:
        """How far each row in `order` is from the next. Two random rows are about 1 apart.

        Another class adds 1.
        """
        jumps = np.mean(np.diff(self.ranks[order], axis=0) ** 2, axis=1)
        changes_class = np.diff(self.data._codes[order]) != 0
        return jumps / max(2 * self.ranks.var(axis=0).mean(), 1e-12) + changes_class

    def _of_inputs(self, near: Array, far: Array, but: str, least_apart: float = 0) -> float:
        """The likeness in the third of the inputs that show it most, less what luck could give.

        An input shows none if its far pairs differ by under `least_apart` of what any two rows do.
        """
        if min(near.shape[1], far.shape[1]) < LEAST_PAIRS:
            return 0.0
        close, apart = self._squares(near).mean(axis=0), self._squares(far).mean(axis=0)
        usable = (self.names != but) & (apart > 0)
        if (usable & self.many_values).any():  # a few levels cannot tell one person from the rest
            usable &= self.many_values
        if not usable.any():
            return 0.0
        close = np.where(apart < least_apart * 2 * self.ranks.var(axis=0), apart, close)
        ratios = np.sort(close[usable] / apart[usable])
        ratio = ratios[: max(len(ratios) // 3, 2 if len(ratios) > 2 else 1)].mean()
        return _beyond_luck(ratio, min(near.shape[1], far.shape[1]))

    def _of_target(self, near: Array) -> float:
        if near.shape[1] < LEAST_PAIRS:
            return 0.0
        one, other = self.target[near]
        if self.data.classes:
            shares = np.bincount(self.target) / len(self.target)
            close, apart = np.mean(one != other), 1 - np.sum(shares**2)
        else:
            close, apart = np.mean((one - other) ** 2), 2 * self.target.var()
        return _beyond_luck(close / apart, near.shape[1]) if apart > 0 else 0.0

    def _twins(self, near: Array, far: Array) -> float:
        """With two rows to a person only half the neighbours are alike, which a mean would hide."""
        if min(near.shape[1], far.shape[1]) < LEAST_PAIRS or not self.many_values.any():
            return 0.0
        close, apart = (self._squares(p)[:, self.many_values].mean(axis=1) for p in (near, far))
        tiny = 0.1 * np.median(apart)
        return float(np.mean(close < tiny) - 2 * np.mean(apart < tiny))

    def _squares(self, pairs: Array) -> Array:
        """The squared differences of a sample of the pairs, (pairs, inputs)."""
        one, other = pairs[:, :: pairs.shape[1] // MOST_PAIRS + 1]
        return (self.ranks[one] - self.ranks[other]) ** 2


def sorted_blocks(data: Dataset, order: Array) -> Array:
    """A number for each row, shared by the rows that tie in all that `order` is sorted by.

    A table that is sorted by its class has a block for each class. If it is sorted by an input
    with no ties, each row is a block, and the sorting explains why neighbours are alike.
    """
    columns = [(data.coded_targets()[:, 0], False)]
    if data.classes:
        columns = [(data._codes.astype(float), True)]
    columns += [(x, name in data.levels) for name, x in zip(data.inputs, data.x.T, strict=True)]
    columns = [(values[order], nominal) for values, nominal in columns]
    blocks = np.zeros(len(order), int)
    for _ in range(3):  # a spreadsheet sorts by up to three columns, one within the other
        keys = [values for values, nominal in columns if _is_sorted(values, blocks, nominal)]
        if not keys:
            break
        changes = np.diff(np.nan_to_num([blocks, *keys]), axis=1).any(axis=0)
        blocks = np.append(0, changes.cumsum())
    by_row = np.full(len(data), -1)
    by_row[order] = blocks
    return by_row


def _is_sorted(values: Array, blocks: Array, nominal: bool) -> bool:
    """Whether the values change within the blocks, but only rise, only fall, or never return."""
    known = ~np.isnan(values)
    values, blocks = values[known], blocks[known]
    steps = np.diff(values)[np.diff(blocks) == 0]
    changes = np.count_nonzero(steps)
    if changes and nominal:
        different = len(np.unique(blocks * (values.max() + 1) + values))
        return bool(changes == different - len(np.unique(blocks)))
    wrong_way = min(np.sum(steps < 0), np.sum(steps > 0))
    return bool(changes and wrong_way <= changes // 50)  # a few rows may have been added later


def _pairs(first: Array, second: Array) -> Array:
    return np.array([first[: len(second)], second])


def _sharing(labels: Array, pairs: Array) -> Array:
    """The pairs whose rows have one label."""
    return pairs[:, labels[pairs[0]] == labels[pairs[1]]]


def _beyond_luck(ratio: float, pairs: int) -> float:
    """1 − ratio, after adding to the ratio about two of its standard errors."""
    return float(1 - ratio * (1 + 2.5 / np.sqrt(pairs)))


def _ranks(values: Array) -> Array:
    """Each value's place among the others, from 0 to 1. A gap is put in the middle."""
    known = np.sort(values[~np.isnan(values)])
    places = np.searchsorted(known, values, "left") + np.searchsorted(known, values, "right")
    return np.where(np.isnan(values), 0.5, places / max(2 * len(known), 1))
