"""Scalings of the form (value − centre) / spread, for inputs and for targets."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.dataset import Dataset
from workbook.data.prepare.step import Transform, matched


class Scale(NamedTuple):
    """A fitted scaling: (value − centre) / spread + offset, for each column.

    The spread is kept as `size` · `unit`, where the unit is a power of two near the column's
    largest value. Working in that unit loses no digit, and keeps huge and tiny values in range.
    """

    centre: Array
    size: Array
    offset: float = 0.0
    unit: Array | float = 1.0

    @property
    def spread(self) -> Array:
        return self.size * self.unit

    def apply(self, values: Array) -> Array:
        return (values / self.unit - self.centre / self.unit) / self.size + self.offset

    def invert(self, scaled: Array) -> Array:
        return ((scaled - self.offset) * self.size + self.centre / self.unit) * self.unit


class Scaling(ABC):
    """What all scalings share. They leave gaps, and nominal inputs not yet coded, as they are."""

    @abstractmethod
    def measure(self, values: Array) -> Scale:
        """The centre and spread of each column of `values`, which has no gaps."""

    def spread_if_flat(self) -> float:
        """What stands in for a spread of 0, such as a constant column has."""
        return 1.0

    def scale(self, values: Array) -> Scale:
        """The scaling that fits the columns of `values`."""
        if np.isnan(values).any() or len(values) == 0:
            known = [column[~np.isnan(column), None] for column in values.T]
            scales = [self.scale(column if column.size else np.zeros((1, 1))) for column in known]
            centres, sizes, offsets, units = zip(*scales, strict=True)
            return Scale(np.hstack(centres), np.hstack(sizes), offsets[0], np.hstack(units))
        unit = power_of_two(np.abs(values).max(axis=0))
        centre, size, offset, _ = self.measure(values / unit)
        flat = size == 0
        size = np.where(flat, self.spread_if_flat(), size)
        return Scale(centre * unit, size, offset, np.where(flat, 1.0, unit))

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        scale = self.scale(train.x)
        nominal = [train.inputs.index(name) for name in train.levels]

        def rescale(data: Dataset) -> Dataset:
            data = matched(data, train)
            x = scale.apply(data.x)
            if nominal:
                x[:, nominal] = data.x[:, nominal]
            return data.with_inputs(x)

        return rescale


def power_of_two(values: Array) -> Array:
    """The largest power of two that is no larger than each value, or ½ for a zero."""
    return np.ldexp(0.5, np.frexp(values)[1])


@piece("wb.prepare")
class ZScore(Scaling):
    """(x − mean) / standard deviation"""

    def measure(self, values: Array) -> Scale:
        shifted = values - values[0]  # so that a constant column has a spread of exactly 0
        return Scale(values[0] + shifted.mean(axis=0), shifted.std(axis=0))


@piece("wb.prepare")
class MinMax(Scaling):
    """(x − min) / (max − min) · (high − low) + low"""

    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        checks.number("low", self.low)
        checks.number("high", self.high, above=self.low)

    def measure(self, values: Array) -> Scale:
        return Scale(values.min(axis=0), np.ptp(values, axis=0) / (self.high - self.low), self.low)

    def spread_if_flat(self) -> float:
        return 1 / (self.high - self.low)  # as if max − min were 1


@piece("wb.prepare")
class Centre(Scaling):
    """x − mean"""

    def measure(self, values: Array) -> Scale:
        return Scale(ZScore().measure(values).centre, np.zeros(values.shape[1]))


@piece("wb.prepare")
class UnitVariance(Scaling):
    """x / standard deviation"""

    def measure(self, values: Array) -> Scale:
        return Scale(np.zeros(values.shape[1]), ZScore().measure(values).spread)


@piece("wb.prepare")
class Quartiles(Scaling):
    """(x − median) / (upper quartile − lower quartile), which a few outliers hardly move."""

    def measure(self, values: Array) -> Scale:
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
        return Scale(median, upper - lower)
