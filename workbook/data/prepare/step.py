"""What the preparation steps have in common."""

from collections.abc import Callable

import numpy as np

from workbook.common import Array
from workbook.data.dataset import Dataset

Transform = Callable[[Dataset], Dataset]


def unchanged(data: Dataset) -> Dataset:
    return data


def matched(data: Dataset, train: Dataset) -> Dataset:
    """`data` with the columns and level codes of `train`. New levels follow the known ones."""
    alike = data.like(train)
    if alike is data:
        return data
    levels = {
        name: tuple(dict.fromkeys(known + data.levels.get(name, ())))
        for name, known in train.levels.items()
    }
    return alike.with_inputs(alike.x, levels=levels)


def amounts(data: Dataset) -> Array:
    """Which inputs are amounts, and not the codes of levels: a mask over the columns."""
    return np.array([name not in data.levels for name in data.inputs])
