"""What training costs, counted from the work that was really done."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbook.common import Array
from workbook.nn.network import Network
from workbook.optimizers.objective import Optimizer
from workbook.training.batch import Batch

CURRENCIES = ("epochs", "presentations", "updates", "operations")


@dataclass(frozen=True)
class Cost:
    """What each run had spent when it stopped, in four currencies. Each is (runs,)."""

    epochs: Array
    presentations: Array
    updates: Array
    operations: Array


class Work:
    """Counts what each run does, into `counts`, (4, runs). Monitoring is not counted."""

    def __init__(self, counts: Array) -> None:
        self.counts = counts
        # Patterns passed forward and backward, updates, and patterns that an order looked at.
        self.forward, self.backward, self.updates, self.inspected = counts
        # What the last pass was: its batch, its weights, and whether it gave the gradient.
        self._batch: Batch | None = None
        self._weights = np.empty(0)
        self._has_gradient: Array | bool = False  # for each run, or one answer for all

    def count(self, weights: Array, batch: Batch, backward: bool) -> None:
        """Count a forward pass, and with `backward` a backward pass too.

        A pass is not counted again if it repeats the last one, with the same batch and weights.
        So an optimizer that asks for the error and then the gradient pays for one forward pass.
        """
        if batch is not self._batch:  # the usual case: the pass is new for every run
            self.forward += batch.sizes
            if backward:
                self.backward += batch.sizes
            self._has_gradient = backward
        else:
            forward_is_known = (weights == self._weights).all(axis=1)  # for each run
            gradient_is_known = forward_is_known & self._has_gradient
            self.forward += np.where(forward_is_known, 0, batch.sizes)
            if backward:
                self.backward += np.where(gradient_is_known, 0, batch.sizes)
            self._has_gradient = gradient_is_known | backward
        self._batch, self._weights = batch, weights.copy()

    def start_update(self) -> None:
        """Forget the last gradient, so that the next one counts even with the same weights."""
        if self._has_gradient is True:  # for all runs
            self._batch = None
        elif self._has_gradient is not False:  # for some runs
            self._weights[self._has_gradient] = np.nan  # no weights will be equal to these


def operations(counts: Array, network: Network, optimizer: Optimizer, decay: float) -> Array:
    """Arithmetic operations, from the four counts of `Work` along the last axis.

    With W weights, U units after the inputs and K outputs:

    - a forward pass costs 2W + U: a product and a sum for each weight, and each activation
    - a backward pass costs K + 2U + 2W + 2V: each output's miss, each unit's slope and δ,
      each weight's gradient, and passing δ back through the V weights that leave hidden units
    - an update costs what the optimizer declares for each weight, or 2 if it declares nothing.
      Weight decay adds 2 for each weight that is not a bias
    - a pattern that a presentation order looks at costs one forward pass
    """
    W, U, K = network.n_weights, sum(network.sizes[1:]), network.sizes[-1]
    V = sum(n_in * n_out for n_in, n_out in pairwise(network.sizes[1:]))
    update = W * getattr(optimizer, "operations", 2)
    update += 2 * (W - U) if decay else 0
    return counts @ np.array([2 * W + U, K + 2 * U + 2 * W + 2 * V, update, 2 * W + U])
