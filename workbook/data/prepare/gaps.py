"""Steps for missing values."""

from __future__ import annotations

from functools import cache

import numpy as np

from workbook.common import Array
from workbook.common.pieces import piece
from workbook.data.dataset import Dataset
from workbook.data.prepare.step import Transform, matched


@piece("wb.prepare")
class FillMissing:
    """Fill a gap with the input's mean, or with its commonest level.

    An input with no value at all in the training part is filled with 0.
    """

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        @cache  # worked out only for the inputs that turn out to have a gap
        def typical(column: int) -> float:
            return _typical(train.x[:, column], nominal=train.inputs[column] in train.levels)

        def fill(data: Dataset) -> Dataset:
            data = matched(data, train)
            gaps = np.isnan(data.x)
            if not gaps.any():
                return data
            x = data.x.copy()
            for column in np.flatnonzero(gaps.any(axis=0)):
                x[gaps[:, column], column] = typical(column)
            return data.with_inputs(x)

        return fill


@piece("wb.prepare")
class FlagMissing:
    """Fill the gaps, and add an input "name missing" that is 1 where there was one.

    Each input with a gap anywhere in the whole table gets a flag, so all runs get the same ones.
    """

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        fill = FillMissing().fit(train)
        gappy = [column for column, name in enumerate(train.inputs) if name in train.gappy]
        names = [*train.inputs, *(f"{train.inputs[column]} missing" for column in gappy)]

        def flag(data: Dataset) -> Dataset:
            data = matched(data, train)
            return data.with_inputs(np.hstack([fill(data).x, np.isnan(data.x[:, gappy])]), names)

        return flag


@piece("wb.prepare")
class DropMissing:
    """Drop the training patterns that have a gap. Others must be answered, so theirs are filled.

    An input with no value at all in the training part is filled too: it would drop every pattern.
    """

    def resample(self, train: Dataset, rng: np.random.Generator | None = None) -> Dataset:
        gaps = np.isnan(train.x)
        return train[~gaps[:, ~gaps.all(axis=0)].any(axis=1)]

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        return FillMissing().fit(train)


def _typical(column: Array, nominal: bool) -> float:
    values = column[~np.isnan(column)]
    if values.size == 0:
        return 0.0
    if nominal:
        return float(np.bincount(values.astype(int)).argmax())
    # Divide first, so that huge values cannot overflow; clip, so that a constant stays exact.
    return float(np.clip(np.sum(values / values.size), values.min(), values.max()))
