"""Dealing rows into the training, validation and test parts.

Some rows must stay together in one part. We call such a set of rows a *bundle*. Usually a bundle
is one row, with its copies if it has any. For `Grouped` it is a group, such as one person's rows.

- `bundles` has the number of each row's bundle, from 0 up.
- `codes` has the number of each row's class.
- `order` lists the bundles. The first ones go to training, and the last ones to the test.
"""

from typing import NamedTuple

import numpy as np

from workbook.common import Array


class Parts(NamedTuple):
    """The row numbers of each part."""

    train: Array
    validation: Array
    test: Array


def at_random(
    bundles: Array, codes: Array, shares: tuple[float, ...], rng: np.random.Generator
) -> Parts:
    """Shuffle the bundles and cut, so that each part gets its share of every class."""
    classes = class_of_each(bundles, codes)
    order = _spread_evenly(rng.permutation(len(classes)), classes)
    least_train = len(np.unique(classes))  # the first bundle of each class goes to training
    if len(order) == len(bundles):  # every bundle is one row
        return cut_rows(order, shares, least_train)
    return cut_bundles(order, bundles, shares, least_train, fill=True)


def cut_rows(order: Array, shares: tuple[float, ...], least_train: int = 1) -> Parts:
    """Cut a list of rows into three, with at least `least_train` rows in the first part."""
    # The test part is cut off first. So two rivals with the same test share get the same test
    # rows, however they divide the rest.
    test_starts = max(len(order) - round(len(order) * shares[2]), least_train)
    train_ends = test_starts
    if shares[1]:
        train_ends = min(max(round(len(order) * shares[0]), least_train), test_starts)
    return Parts(order[:train_ends], order[train_ends:test_starts], order[test_starts:])


def cut_bundles(
    order: Array, bundles: Array, shares: tuple[float, ...], least_train: int, fill: bool
) -> Parts:
    """As `cut_rows`, but cut only between bundles, and so meet the shares only roughly."""
    sizes = np.bincount(bundles)
    test_rows = round(len(bundles) * shares[2])
    validation_rows = len(bundles) - test_rows - round(len(bundles) * shares[0])
    train, validation, test = order, order[:0], order[:0]
    if shares[2]:
        train, test = _take_last(train, sizes, test_rows, least_train, fill)
    if shares[1]:
        train, validation = _take_last(train, sizes, validation_rows, least_train, fill)
    return Parts(*(rows_of(part, bundles) for part in (train, validation, test)))


def class_of_each(bundles: Array, codes: Array) -> Array:
    """Each bundle's class. If its rows have several classes, we take the rarest of them."""
    rarest_first = np.argsort(np.bincount(codes)[codes], kind="stable")
    _, first = np.unique(bundles[rarest_first], return_index=True)
    return codes[rarest_first[first]]


def rows_of(chosen: Array, bundles: Array) -> Array:
    """The rows of the chosen bundles, in the order of those bundles."""
    place = np.full(bundles.max() + 1, -1)  # of each bundle among the chosen, or −1
    place[chosen] = np.arange(len(chosen))
    rows = np.flatnonzero(place[bundles] >= 0)
    return rows[np.argsort(place[bundles[rows]], kind="stable")]


def _spread_evenly(order: Array, classes: Array) -> Array:
    """The shuffled bundles, with every class spread evenly among them and one of each in front.

    The k bundles of a class get the places 0, 1.5 / k, 2.5 / k, ..., and we sort by place. So any
    stretch of the result holds about the same share of each class as the whole table.
    """
    sizes, place = np.bincount(classes), np.empty(len(order))
    rank = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)  # within the class
    spread = (rank + 0.5) / np.repeat(sizes, sizes)
    place[np.argsort(classes[order], kind="stable")] = np.where(rank == 0, 0, spread)
    return order[np.argsort(place, kind="stable")]


def _take_last(order: Array, sizes: Array, rows: int, keep: int, fill: bool) -> tuple[Array, Array]:
    """Take bundles with about so many `rows` off the end. Give those left, and those taken.

    The first `keep` bundles are never taken. With `fill`, single rows may be taken out of order.
    """
    from_the_end = order[keep:][::-1]
    rows_so_far = sizes[from_the_end].cumsum()
    count = np.count_nonzero(rows_so_far <= rows)
    fitting, others = from_the_end[:count], from_the_end[count:]
    missing = rows - sizes[fitting].sum()
    singles = others[sizes[others] == 1]
    if fill and len(singles) >= missing and len(singles) > len(others) / 2:
        # Most bundles are single rows. They fill the part up, so it has one size in every run.
        taken = np.append(fitting, singles[:missing])
    else:  # take a bundle if at least half of it fits, but take one and leave one in any case
        count = np.count_nonzero(rows_so_far - sizes[from_the_end] / 2 <= rows)
        taken = from_the_end[: max(1, min(count, len(from_the_end) - 1))]
    is_taken = np.isin(order, taken)
    return order[~is_taken], order[is_taken]
