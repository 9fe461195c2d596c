"""Scalings of the form (value − centre) / spread, for inputs and for targets."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.dataset import Columns, Dataset
from workbook.data.prepare.step import columns_of, matched

ROUNDING = 4 * np.finfo(float).eps  # a relative difference this small is only rounding error


class Scale(NamedTuple):
    """A fitted scaling: (value − centre) / spread + offset, for each column.

    The spread is kept as `size` · `unit`, where the unit is a power of two near the column's
    largest value. Working in that unit loses no digit, and keeps huge and tiny values in range.
    """

    centre: Array
    size: Array
    offset: float = 0.0
    unit: Array | float = 1.0
    blur: Array | float = 0.0  # in a constant column, a value this near the centre is the centre

    @property
    def spread(self) -> Array:
        return self.size * self.unit

    def apply(self, values: Array) -> Array:
        away = values / self.unit
        away -= self.centre / self.unit
        if np.count_nonzero(self.blur):
            away = np.where(np.abs(away) <= self.blur, 0.0, away)
        away /= self.size
        away += self.offset
        return away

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
            centre, size, offset, unit, blur = map(np.hstack, zip(*scales, strict=True))
            return Scale(centre, size, float(offset[0]), unit, blur)
        unit = power_of_two(np.abs(values, order="F").max(axis=0))  # "F": column by column
        measured = self.measure(values / unit)
        centre, flat = measured.centre * unit, measured.size == 0
        size = np.where(flat, self.spread_if_flat(), measured.size)
        blur = np.where(flat, 4 * ROUNDING * np.abs(centre), 0.0)
        return Scale(centre, size, measured.offset, np.where(flat, 1.0, unit), blur)

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Rescaled:
        return Rescaled(columns_of(train), self.scale(train.x))


@dataclass(frozen=True, eq=False)
class Rescaled:
    """A fitted scaling: it gives a dataset with its inputs scaled."""

    columns: Columns
    scale: Scale

    def __call__(self, data: Dataset) -> Dataset:
        data = matched(data, self.columns)
        x = self.scale.apply(data.x)
        if data.levels:
            nominal = [data.inputs.index(name) for name in data.levels]
            x[:, nominal] = data.x[:, nominal]
        return data.with_inputs(x)


def beyond_rounding(spread: Array, centre: Array) -> Array:
    """The spread, or 0 if it is only rounding error. Dividing by that would magnify the error."""
    return np.where(spread > ROUNDING * np.abs(centre), spread, 0.0)


def power_of_two(values: Array) -> Array:
    """The largest power of two that is no larger than each value, or ½ for a zero."""
    return np.ldexp(0.5, np.frexp(values)[1])


@piece("wb.prepare")
class ZScore(Scaling):
    """(x − mean) / standard deviation

    >>> train = wb.Dataset([[1.0], [3.0]], [0, 1])
    >>> wb.prepare.ZScore().fit(train)(train).x.tolist()
    [[-1.0], [1.0]]
    """

    def measure(self, values: Array) -> Scale:
        shifted = values - values[0]  # so that a constant column has a spread of exactly 0
        mean = values[0] + shifted.mean(axis=0)
        # The test for rounding error is on the whole width, which is about two deviations.
        return Scale(mean, beyond_rounding(2 * shifted.std(axis=0), mean) / 2)


@piece("wb.prepare")
class MinMax(Scaling):
    """(x − min) / (max − min) · (high − low) + low

    >>> train = wb.Dataset([[1.0], [3.0]], [0, 1])
    >>> wb.prepare.MinMax(0, 10).fit(train)(train).x.tolist()
    [[0.0], [10.0]]
    """

    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        checks.number("low", self.low)
        checks.number("high", self.high, above=self.low)

    def measure(self, values: Array) -> Scale:
        least = values.min(axis=0)
        span = beyond_rounding(values.max(axis=0) - least, least)
        return Scale(least, span / (self.high - self.low), self.low)

    def spread_if_flat(self) -> float:
        return 1 / (self.high - self.low)  # as if max − min were 1


@piece("wb.prepare")
class Centre(Scaling):
    """x − mean

    A step for `prepare=`. Each input loses the mean that it has in the training part.
    """

    def measure(self, values: Array) -> Scale:
        # A spread of 0 is later replaced by `spread_if_flat`, which is 1. So nothing is divided.
        return Scale(ZScore().measure(values).centre, np.zeros(values.shape[1]))


@piece("wb.prepare")
class UnitVariance(Scaling):
    """x / standard deviation

    A step for `prepare=`. Each input is divided by its standard deviation in the training part.
    """

    def measure(self, values: Array) -> Scale:
        return Scale(np.zeros(values.shape[1]), ZScore().measure(values).spread)


@piece("wb.prepare")
class Quartiles(Scaling):
    """(x − median) / (upper quartile − lower quartile), which a few outliers hardly move."""

    def measure(self, values: Array) -> Scale:
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
        return Scale(median, beyond_rounding(upper - lower, median))
