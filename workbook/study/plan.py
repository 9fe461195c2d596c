"""What a study decides from the table, before any training."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbook.common import Array
from workbook.data.dataset import Dataset
from workbook.data.prepare.logarithm import Logged
from workbook.experiments.parting import Parting

RARE = 0.2  # a class this much smaller than the largest hides in the accuracy
WIDE = 50  # values that span this factor, without their extremes, span decades


class Plan(NamedTuple):
    data: Dataset  # as it was given
    parting: Parting
    balanced: bool = False  # whether the models answer so that every class counts alike
    log_target: bool = False
    log_inputs: tuple[str, ...] = ()

    @property
    def with_log_inputs(self) -> Logged:
        """The transform that gives patterns their inputs as the models take them."""
        columns = dict(zip(self.data.inputs, self.data.x.T, strict=True))
        return Logged({name: float(np.nanmin(columns[name])) / 10 for name in self.log_inputs})

    def to_learn(self) -> Dataset:
        """The table that the models are trained on."""
        if not self.log_target:
            return self.data
        return self.with_log_inputs(self.data)._but(t=np.log10(self.data.t))


def plan_for(data: Dataset, parting: Parting) -> Plan:
    """On a log scale go a target that spans decades, and with it the inputs that do.

    A power law is then a straight line, which gives the linear model a fair chance.
    """
    if data.classes or not spans_decades(data.t):
        return Plan(data, parting, balanced=bool(rare_classes(data)))
    columns = zip(data.inputs, data.x.T, strict=True)
    wide = tuple(name for name, x in columns if name not in data.levels and spans_decades(x))
    return Plan(data, parting, log_target=True, log_inputs=wide)


def rare_classes(data: Dataset) -> list[object]:
    """The classes that a model could ignore and still look accurate."""
    if not data.classes:
        return []
    labels, counts = np.unique(data.t, return_counts=True)
    return list(labels[counts < RARE * counts.max()].tolist())


def spans_decades(values: Array) -> bool:
    """Whether the values are positive, far apart, and spread more evenly on a log scale."""
    values = values[~np.isnan(values)]
    if len(values) < 10 or values.min() <= 0:
        return False
    least, low, middle, high, most = np.quantile(values, [0.01, 0.05, 0.5, 0.95, 0.99])
    if most < WIDE * least or high < 10 * low or not low < middle < high:
        return False
    lopsided = (high - middle) / (middle - low)
    on_log_scale = np.log(high / middle) / np.log(middle / low)
    return bool(lopsided > 2 and abs(np.log(on_log_scale)) < np.log(lopsided))


def coded_inputs(data: Dataset) -> int:
    """The inputs that a network gets: one for each number, and one for each level."""
    return len(data.inputs) + sum(len(levels) - 1 for levels in data.levels.values())
