"""How good the outputs are on one part of the data, in the target's own units."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbook.common import Array
from workbook.experiments.prepared import Prepared
from workbook.experiments.stack import stack

WORST = {"mse": np.inf, "max_error": np.inf, "accuracy": 0.0}  # what a diverged run scores


class Measures:
    """Each measure takes outputs, (runs, outputs, patterns), and gives (runs,)."""

    def __init__(self, prepared: Sequence[Prepared], part: str, dtype: np.dtype) -> None:
        tables = [getattr(run, part) for run in prepared]
        distinct = {run: run.targets(getattr(run, part)) for run in set(prepared)}
        self.targets = [distinct[run] for run in prepared]
        self.stack = stack([table.x for table in tables], self.targets, dtype)
        self.unit = np.array([run.scale.spread for run in prepared])  # (runs, outputs)
        self.share = self.unit**2 / (self.stack.sizes[:, None] * self.unit.shape[1])
        if tables[0].classes:
            outputs = self.unit.shape[1]
            self.halfway = prepared[0].scale.apply(np.full(outputs, 0.5))[0].astype(dtype)
            self.rank = np.empty_like(self.stack.t, np.min_scalar_type(outputs))
            self.rank[...] = np.arange(outputs, 0, -1)[:, None]
            self.wanted = self._answers(self.stack.t)

    def mse(self, o: Array) -> Array:
        """The mean of (t − o)² over patterns and outputs."""
        miss = self.stack.without_padding(o - self.stack.t)
        return np.vecdot(np.vecdot(miss, miss), self.share)

    def max_error(self, o: Array) -> Array:
        """The largest |t − o|."""
        miss = self.stack.without_padding(np.abs(o - self.stack.t))
        return (miss.max(axis=2) * self.unit).max(axis=1)

    def accuracy(self, o: Array) -> Array:
        """The share of patterns that are given the right class."""
        right = self.stack.without_padding(self._answers(o) == self.wanted)
        return np.add.reduce(right[:, 0], axis=1, dtype=np.int32) / self.stack.sizes

    def _answers(self, o: Array) -> Array:
        if o.shape[1] == 1:
            return o > self.halfway
        # The rank of the first of the largest outputs: like `argmax`, and much faster on this axis.
        largest = o == np.maximum.reduce(o, axis=1, keepdims=True)
        return np.maximum.reduce(largest.view(np.uint8) * self.rank, axis=1, keepdims=True)
