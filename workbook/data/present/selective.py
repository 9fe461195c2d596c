"""Orders that divide the patterns into two sets before training, and favour one of them."""

from collections.abc import Iterator

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.present.difficulty import Difficulty, check_difficulty, easy_and_hard
from workbook.data.present.distances import closeness
from workbook.data.present.training import Training


@piece("wb.present")
class Selective:
    """A typical pattern and a confusing one in turn. After Ohnishi and others.

    The confusing ones are the `share` with the highest `difficulty`. The smaller of the two sets
    is repeated until the larger has been shown once.
    """

    difficulty: Difficulty = closeness
    share: float = 0.25

    def __post_init__(self) -> None:
        check_difficulty(self.difficulty)
        checks.number("share", self.share, above=0, below=1)

    def __call__(self, train: Training) -> Iterator[Array]:
        typical, confusing = easy_and_hard(self.difficulty(train.data), self.share, train)
        sets = [rows for rows in (typical, confusing) if len(rows)]
        turns = max(map(len, sets))
        while True:
            yield np.column_stack(
                [np.resize(train.rng.permutation(s), turns) for s in sets]
            ).ravel()


@piece("wb.present")
class LargeChanges:
    """For forecasting: the largest changes of the series are shown more often. After Kohara.

    A pattern's change is the distance of its target from the target one step before. The `share`
    with the largest changes comes up `times` times in an epoch, and the others once.
    """

    times: int = 3
    share: float = 0.25

    def __post_init__(self) -> None:
        checks.whole("times", self.times)
        checks.number("share", self.share, above=0, below=1)

    def __call__(self, train: Training) -> Iterator[Array]:
        small, large = easy_and_hard(_changes(train), self.share, train)
        train.check_epoch(len(small) + self.times * len(large), "Use a smaller times.")
        rows = np.append(small, np.repeat(large, self.times))
        while True:
            yield train.rng.permutation(rows)


def _changes(train: Training) -> Array:
    """Σ |t − the t before|. It is 0 where the step before is not in the training part."""
    rows = train.data.rows
    steps = np.diff(rows if train.table is None else train.table.rows[rows])  # it may be a slice
    if train.data.classes or (steps <= 0).any():
        raise ValueError(
            "LargeChanges needs a series of numbers in time order. Make the patterns with "
            "wb.datasets.lagged, or give split=wb.InOrder()."
        )
    return np.append(0, np.abs(np.diff(train.t, axis=0)).sum(axis=1) * (steps == 1))
