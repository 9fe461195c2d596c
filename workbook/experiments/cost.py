"""What training costs, counted from the work that was really done."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from workbook.common import Array
from workbook.experiments.stack import Stack
from workbook.nn.network import Network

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

    def __init__(self, runs: int) -> None:
        self.counts = np.zeros((4, runs), np.int64)
        # Patterns passed forward and backward, updates, and patterns that an order looked at.
        self.forward, self.backward, self.updates, self.inspected = self.counts
        self._batch: Stack | None = None
        self._point = b""
        self._went_back = False

    def count(self, weights: Array, batch: Stack, backward: bool) -> None:
        """An error or a gradient was asked for. Both at one point share their forward pass."""
        point = weights.tobytes()
        if batch is not self._batch or point != self._point:
            self._batch, self._point, self._went_back = batch, point, False
            self.forward += batch.sizes
        if backward and not self._went_back:
            self._went_back = True
            self.backward += batch.sizes

    def count_update(self) -> None:
        self.updates += 1
        if self._went_back:  # an update that moved nothing does not make the next one free
            self._batch = None


def operations(counts: Array, network: Network, optimizer: Any, decay: float) -> Array:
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
