"""The ways to part a table's rows, each with the words that tell the user about it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbook.common import Array
from workbook.common.pieces import settle
from workbook.data import splits
from workbook.data.copies import numbered
from workbook.data.dataset import Dataset
from workbook.data.origin import SideColumn

SHARES = (0.6, 0.2, 0.2)


class Parting(NamedTuple):
    """How to part the rows, and why."""

    split: splits.Split  # with the shares 60/20/20
    how: str = ""  # the start of a sentence. Empty for a plain random split
    why: str = ""
    column: SideColumn | None = None  # that says who is who, or gives the time
    stated: bool = False  # whether the user decided

    @property
    def words(self) -> str:
        """A sentence on how the rows were parted, and why."""
        how = self.how or "The rows were dealt at random"
        return f"{how}, because {self.why}." if self.why else f"{how}."

    @property
    def outlook(self) -> str:
        """The same in short, for before the training."""
        column = f", going by '{self.column.name}'" if self.column and self.column.name else ""
        if isinstance(self.split, splits.InOrder):
            return f"A study will test on the latest rows{column}, because {self.why}."
        if isinstance(self.split, splits.Grouped):
            return f"A study will test on groups that it has not seen{column}, because {self.why}."
        return "A study will deal the rows at random."

    def with_shares(self, train: float, validation: float, test: float) -> splits.Split:
        """The same kind of split, with other shares."""
        if isinstance(self.split, splits.Grouped):
            return splits.Grouped(self.split.groups, train, validation, test)
        if isinstance(self.split, splits.InOrder):
            return splits.InOrder(train, validation, test, self.split.times)
        return (train, validation, test)


def with_what_was_stated(split: splits.Split, data: Dataset) -> splits.Split:
    """The split, keeping to the groups or the time that were named when the table was made."""
    if not (data.origin.stated and data.origin.side_columns):
        return split
    if isinstance(split, splits.KFold):
        name = data.origin.side_columns[0].name or "time"
        raise ValueError(
            f"The rows are related by '{name}', and wb.KFold would put "
            "related rows into different folds. Give shares such as split=(0.6, 0.2, 0.2)."
        )
    if not isinstance(split, tuple):
        return split
    made = as_stated(data).with_shares(*split)
    settle(made, made_from_shares=split)  # for `description.as_given`
    return made


def given(split: splits.Split) -> Parting:
    """The words for a split that the user chose."""
    if isinstance(split, splits.Grouped):
        how = f"The test was on groups not seen in training, out of {len(set(split.groups)):,}"
    elif isinstance(split, splits.InOrder):
        how = "The test was on the last rows"
    elif callable(split):
        how = f"The rows were parted by {type(split).__name__}"
    else:
        how = ""
    return Parting(split, how, "that split was asked for", stated=True)


def as_stated(data: Dataset) -> Parting:
    """The parting that the table's `origin` asks for."""
    if not data.origin.side_columns:
        return at_random(data, "they were said to be independent")
    (side,) = data.origin.side_columns
    if side.kind == "times":
        why = "that column was named as the time" if side.name else "they are a series in time"
        return in_time(side, why)
    return in_groups(data, side, "that column was named as the groups")


def at_random(data: Dataset, why: str) -> Parting:
    """Rows dealt at random. `why` ends the sentence that begins with "because"."""
    if copies := len(data) - data.copies.max() - 1:
        how = "The rows were dealt at random, but copies stayed in one part"
        repeat = "1 row repeats" if copies == 1 else f"{copies:,} rows repeat"
        return Parting(SHARES, how, f"{repeat} another, and a copy tests nothing")
    return Parting(SHARES, why=why)


def in_groups(data: Dataset, side: SideColumn, why: str) -> Parting:
    """Rows with the same label in the column `side` stay in one part."""
    groups = with_copies(side.values, data)
    how = (
        f"The rows were parted by '{side.name}' into {groups.max() + 1:,} groups, "
        "and the test was on groups not seen in training"
    )
    return Parting(splits.Grouped(groups, *SHARES), how, why, side)


def in_time(side: SideColumn, why: str) -> Parting:
    """The earliest rows by the column `side` train, and the latest test."""
    places = np.unique(np.nan_to_num(side.values, nan=-np.inf), return_inverse=True)[1]
    in_order = np.array_equal(places, np.arange(len(places)))
    order = f"the order of '{side.name}'" if side.name else "their order"
    how = f"The rows were kept in {order}, and the test was on the last fifth"
    return Parting(splits.InOrder(*SHARES, None if in_order else places), how, why, side)


def with_copies(labels: Array, data: Dataset) -> Array:
    """The labels as group numbers. Groups that share a copy are joined, if enough are left."""
    gaps = np.isnan(labels)
    groups = numbered(labels)
    groups = numbered(np.where(gaps, len(labels) + np.arange(len(labels)), groups))
    joined = groups
    for _ in range(10):  # each round passes the lowest number on, through copies and groups
        for sets in (data.copies, groups):
            lowest = np.full(sets.max() + 1, len(labels))
            np.minimum.at(lowest, sets, joined)
            joined = lowest[sets]
    joined = numbered(joined)
    enough = joined.max() + 1 >= 3 and np.bincount(joined).max() <= 0.4 * len(labels)
    return joined if enough else groups
