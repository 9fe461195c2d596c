"""Scalings of the form (value − centre) / spread, for inputs and for targets."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.dataset import Dataset
from workbook.data.prepare.step import Transform


class Scale(NamedTuple):
    """A fitted scaling: (value − centre) / spread + offset, for each column."""

    centre: Array
    spread: Array
    offset: float = 0.0

    def apply(self, values: Array) -> Array:
        return (values - self.centre) / self.spread + self.offset

    def invert(self, scaled: Array) -> Array:
        return (scaled - self.offset) * self.spread + self.centre


class Scaling(ABC):
    """What all scalings share. They leave gaps, and nominal inputs not yet coded, as they are."""

    @abstractmethod
    def measure(self, values: Array) -> Scale:
        """The centre and spread of each column of `values`, which has no gaps."""

    def scale(self, values: Array) -> Scale:
        """The scaling that fits the columns of `values`. A constant column is not stretched."""
        if np.isnan(values).any():
            known = [column[~np.isnan(column), None] for column in values.T]
            scales = [self.scale(column if column.size else np.zeros((1, 1))) for column in known]
            centres, spreads, offsets = zip(*scales, strict=True)
            return Scale(np.concatenate(centres), np.concatenate(spreads), offsets[0])
        # Measure in units of a power of two near the largest value: that loses no digit,
        # and keeps the squares of huge and tiny values in range.
        unit = np.ldexp(0.5, np.frexp(np.abs(values).max(axis=0))[1])
        centre, spread, offset = self.measure(values / unit)
        return Scale(centre * unit, np.where(spread > 0, spread * unit, 1.0), offset)

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        scale = self.scale(train.x)
        nominal = [train.inputs.index(name) for name in train.levels]

        def rescale(data: Dataset) -> Dataset:
            x = scale.apply(data.x)
            x[:, nominal] = data.x[:, nominal]
            return data.with_inputs(x)

        return rescale


@piece("wb.prepare")
class ZScore(Scaling):
    """(z − mean) / standard deviation"""

    def measure(self, values: Array) -> Scale:
        shifted = values - values[0]  # so that a constant column has a spread of exactly 0
        return Scale(values[0] + shifted.mean(axis=0), shifted.std(axis=0))


@piece("wb.prepare")
class MinMax(Scaling):
    """(z − min) / (max − min) · (high − low) + low"""

    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        checks.number("low", self.low)
        checks.number("high", self.high, above=self.low)

    def measure(self, values: Array) -> Scale:
        return Scale(values.min(axis=0), np.ptp(values, axis=0) / (self.high - self.low), self.low)
