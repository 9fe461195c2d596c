"""Steps that drop outliers from the training part, before training starts."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.dataset import Dataset
from workbook.data.prepare.scaling import ZScore, beyond_rounding, power_of_two
from workbook.data.prepare.step import Transform, amounts, unchanged


class Removal(ABC):
    """Drop a training pattern if one of its inputs, or its target, lies far out in its column.

    Gaps, levels and class labels are never outliers. So put this step before the coding of
    levels: after coding, a rare level would look like an outlier.
    """

    @abstractmethod
    def far_out(self, values: Array) -> Array:
        """Which of one column's values are outliers."""

    def resample(self, train: Dataset, rng: np.random.Generator | None = None) -> Dataset:
        columns = list(train.x[:, amounts(train)].T)
        if train.task == "numbers":
            columns += list(train.coded_targets().T)
        outliers = np.zeros(len(train), bool)
        for column in columns:
            if (known := ~np.isnan(column)).any():
                values = column[known]
                outliers[known] |= self.far_out(values / power_of_two(np.abs(values).max()))
        return train[~outliers]

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        return unchanged


@piece("wb.prepare")
class DropByZScore(Removal):
    """An outlier is more than `limit` standard deviations from its column's mean.

    A step for `prepare=`. It drops the training patterns that hold an outlier.
    """

    limit: float = 3.0

    def __post_init__(self) -> None:
        checks.number("limit", self.limit, above=0)

    def far_out(self, values: Array) -> Array:
        scale = ZScore().measure(values)
        return (np.abs(values - scale.centre) > self.limit * scale.spread) & (scale.spread > 0)


@piece("wb.prepare")
class DropByFences(Removal):
    """An outlier is below Q₁ − k (Q₃ − Q₁) or above Q₃ + k (Q₃ − Q₁), for quartiles Q (Tukey).

    A column whose quartiles are equal, as those of a rare flag are, has no fences.
    """

    k: float = 1.5

    def __post_init__(self) -> None:
        checks.number("k", self.k, at_least=0)

    def far_out(self, values: Array) -> Array:
        lower, upper = np.quantile(values, [0.25, 0.75])
        reach = self.k * (upper - lower) if beyond_rounding(upper - lower, upper) else np.inf
        return (values < lower - reach) | (values > upper + reach)
