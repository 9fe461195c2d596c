"""What training costs, counted from the work that was really done."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbook.common import Array
from workbook.fast.stack import Stack
from workbook.nn.network import Network
from workbook.optimizers.objective import Optimizer

CURRENCIES = ("epochs", "presentations", "updates", "operations")


@dataclass(frozen=True)
class Cost:
    """What each run had spent when it stopped, in four currencies. Each is (runs,)."""

    epochs: Array
    presentations: Array
    updates: Array
    operations: Array


class Work:
    """Running counts for each run of a block. Monitoring is not counted."""

    def __init__(self, counts: Array) -> None:
        self.counts = counts  # (4, runs)
        # Patterns passed forward and backward, updates, and patterns that an order looked at.
        self.forward, self.backward, self.updates, self.inspected = counts
        self._batch: Stack | None = None  # that of the last pass
        self._point = np.empty(0)  # the weights of the last pass
        self._went_back: Array | bool = False  # from that point: for all runs at once, or for each

    def count(self, weights: Array, batch: Stack, backward: bool) -> None:
        """An error or a gradient was asked for. Both at one point share their forward pass."""
        if batch is self._batch:  # run by run, so that no run pays for its neighbour's move
            same = (weights == self._point).all(axis=1)
            went_back = self._went_back & same
            self.forward += np.where(same, 0, batch.sizes)
            if backward:
                self.backward += np.where(went_back, 0, batch.sizes)
            self._went_back = went_back | backward
        else:
            self.forward += batch.sizes
            if backward:
                self.backward += batch.sizes
            self._batch, self._went_back = batch, backward
        self._point = weights.copy()

    def forget_gradients(self) -> None:
        """Between two updates. One that moved nothing does not make the next gradient free."""
        if self._went_back is True:
            self._batch = None
        elif self._went_back is not False:
            self._point[self._went_back] = np.nan


def operations(counts: Array, network: Network, optimizer: Optimizer, decay: float) -> Array:
    """Arithmetic operations, from the four counts of `Work` along the last axis.

    With W weights, U units after the inputs and K outputs:

    - a forward pass costs 2W + U: a product and a sum for each weight, and each activation
    - a backward pass costs K + 2U + 2W + 2V: each output's miss, each unit's slope and δ,
      each weight's gradient, and passing δ back through the V weights that leave hidden units
    - an update costs what the optimizer declares for each weight, or else 2, and 2 for decay
    """
    W, U, K = network.n_weights, sum(network.sizes[1:]), network.sizes[-1]
    V = sum(n_in * n_out for n_in, n_out in pairwise(network.sizes[1:]))
    update = W * getattr(optimizer, "operations", 2)
    update += 2 * (W - U) if decay else 0
    return counts @ np.array([2 * W + U, K + 2 * U + 2 * W + 2 * V, update, 2 * W + U])
