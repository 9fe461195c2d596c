"""A network's error on the current batch: the objective that an optimizer is given."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbook.common import Array
from workbook.common.streams import stream
from workbook.fast.passes import Passes
from workbook.fast.stack import Stack
from workbook.nn.init import Initializer
from workbook.nn.losses import AnyLoss
from workbook.nn.network import Network
from workbook.optimizers.objective import Objective
from workbook.training import guards
from workbook.training.cost import Work


class NetworkObjective(Objective):
    """E = the loss, averaged over the batch, + ½ λ Σ w². It counts the work that it does."""

    batch: Stack

    def __init__(
        self,
        network: Network,
        init: Initializer,
        loss: AnyLoss,
        decay: float,
        seed: int,
        runs: Sequence[int],
        dtype: np.dtype,
    ) -> None:
        super().__init__(seed, runs, network.fan_in, dtype)
        self.network, self.init, self.loss, self.decay = network, init, loss, decay
        self.shape = (len(runs), network.n_weights)
        self.decays = np.where(network.is_bias, 0, decay).astype(dtype)  # λ for each weight
        self.passes = Passes(network, loss, len(runs), dtype)  # nn/backpropagation.py, but faster
        self.work = Work(np.zeros((4, len(runs)), np.int64))
        self._alone: dict[int, NetworkObjective] = {}

    def first_weights(self) -> Array:
        """A start for each run, from that run's own random numbers."""
        return np.stack([self._start(stream(self.seed, run, "init")) for run in self.runs])

    def use(self, batch: Stack) -> None:
        """Take the patterns of the next update."""
        for row, alone in self._alone.items():
            alone.work.forget_gradients()
            if batch is not self.batch:
                alone.batch = batch.row(row)
        self.batch = batch
        self.work.forget_gradients()
        self.work.updates += 1

    def error(self, weights: Array) -> Array:
        if guards.is_population(weights, self.shape):
            return np.stack([self.error(member) for member in weights])
        self.work.count(weights, self.batch, backward=False)
        error = self.passes.error(weights, self.batch)
        if self.decay:
            error += 0.5 * (self.decays * weights**2).sum(axis=1)
        return error.astype(self.dtype)

    def gradient(self, weights: Array) -> Array:
        if guards.is_population(weights, self.shape):
            return np.stack([self.gradient(member) for member in weights])
        self.work.count(weights, self.batch, backward=True)
        gradient = self.passes.gradient(weights, self.batch)
        if self.decay:
            gradient += self.decays * weights
        return gradient

    def _start(self, rng: np.random.Generator) -> Array:
        return guards.start(self.init, self.network, rng).astype(self.dtype)

    def _for_row(self, row: int) -> Objective:
        """For `wb.one_run`: the same objective for one run alone, on that run's bill."""
        if row not in self._alone:
            same = (self.network, self.init, self.loss, self.decay, self.seed)
            alone = self._alone[row] = NetworkObjective(*same, [self.runs[row]], self.dtype)
            alone.batch = self.batch.row(row)
            alone.work = Work(self.work.counts[:, row : row + 1])
        return self._alone[row]
