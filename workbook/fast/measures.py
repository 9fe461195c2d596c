"""How good the outputs of all runs are on one part of the data, in few NumPy calls."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbook.common import Array
from workbook.data.prepared import Prepared
from workbook.fast.passes import Passes
from workbook.fast.stack import stack
from workbook.nn.losses import Squared


class Measures:
    """The measures called `names`, of which "mse" is the first. Each gives (runs,)."""

    def __init__(
        self, prepared: Sequence[Prepared], part: str, names: Sequence[str], dtype: np.dtype
    ) -> None:
        self.names = names
        tables = [getattr(run, part) for run in prepared]
        distinct = {run: run.targets(getattr(run, part)) for run in set(prepared)}
        self.targets = [distinct[run] for run in prepared]
        self.stack = stack([table.x for table in tables], self.targets, dtype)
        self.unit = np.array([run.scale.spread for run in prepared])  # (runs, outputs)
        # What a squared miss adds to the MSE, in the target's own units, and to the squared loss.
        sizes, outputs = self.stack.sizes[:, None], self.unit.shape[1]
        self.mse_share = self.unit**2 / (sizes * outputs)
        self.loss_share = np.ones_like(self.unit) / (2 * sizes)
        self.miss = np.empty_like(self.stack.t)
        if "accuracy" in names:
            self.halfway = prepared[0].scale.apply(np.full(outputs, 0.5))[0].astype(dtype)
            self.rank = np.empty_like(self.stack.t, np.min_scalar_type(outputs))
            self.rank[...] = np.arange(outputs, 0, -1)[:, None]
            self.wanted = self._answers(self.stack.t)
            self.counts = np.ones(self.wanted.shape, np.float32 if sizes.max() < 2**24 else float)
            if self.stack.real is not None:
                self.counts[...] = self.stack.real[:, 0]

    def take(self, passes: Passes, weights: Array, scores: Array) -> None:
        """Write each measure of these weights into its row of `scores`."""
        o = passes.forward(weights, self.stack).o
        miss = self.stack.without_padding(np.subtract(o, self.stack.t, self.miss))
        squares = np.vecdot(miss, miss).astype(float)  # (runs, outputs)
        for name, row in zip(self.names, scores, strict=True):
            if name == "mse":
                np.vecdot(squares, self.mse_share, out=row)
            elif name == "accuracy":
                right = self._answers(o) == self.wanted
                np.divide(np.vecdot(right, self.counts), self.stack.sizes, row)
            elif name == "max_error":
                row[...] = (np.abs(miss).max(axis=2) * self.unit).max(axis=1)
            elif type(passes.loss) is Squared:
                np.vecdot(squares, self.loss_share, out=row)
            else:
                row[...] = passes.error(weights, self.stack)

    def _answers(self, o: Array) -> Array:
        """The twin of `data.classes.chosen`, with other numbers for the classes."""
        if o.shape[1] == 1:
            return o[:, 0] > self.halfway
        # The rank of the first of the largest outputs: like `argmax`, and much faster on this axis.
        largest = o == np.maximum.reduce(o, axis=1, keepdims=True)
        return np.maximum.reduce(largest.view(np.uint8) * self.rank, axis=1)
