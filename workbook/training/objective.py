"""A network's error on the current batch: the objective that an optimizer is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from workbook.common import Array
from workbook.common.streams import stream
from workbook.nn.init import FanIn, Initializer
from workbook.nn.losses import SQUARED, AnyLoss
from workbook.nn.network import Network
from workbook.optimizers.objective import Objective
from workbook.training.batch import Batch
from workbook.training.cost import Work

Layers = list[tuple[Array, Array]]  # (W, b) for each layer: (units, inputs) and (units,)

# From one network's layers, inputs x and targets t, to (∂E/∂W, ∂E/∂b) for each layer.
GradientFunction = Callable[[Layers, Array, Array], Layers]


class NetworkObjective(Objective):
    """E = the loss, averaged over the batch, + ½ λ Σ w², where λ is `decay`.

    `runs` holds the number of each run, such as `range(30)`. With `seed`, that number decides
    all the run's random numbers. `own_gradient` takes the place of the library's backpropagation.
    """

    batch: Batch

    def __init__(
        self,
        network: Network,
        runs: Sequence[int],
        seed: int = 0,
        init: Initializer = FanIn(),  # noqa: B008 (a piece never changes)
        loss: AnyLoss = SQUARED,
        decay: float = 0.0,
        dtype: DTypeLike = "float64",
        own_gradient: GradientFunction | None = None,
    ) -> None:
        super().__init__(seed, runs, network.fan_in, np.dtype(dtype))
        self.network, self.init, self.loss, self.decay = network, init, loss, decay
        self.own_gradient = own_gradient
        self.shape = (len(runs), network.n_weights)
        self.decays = np.where(network.is_bias, 0, decay).astype(dtype)  # λ for each weight
        self.work = Work(np.zeros((4, len(runs)), np.int64))
        self._alone: dict[int, NetworkObjective] = {}

    def first_weights(self) -> Array:
        """A start for each run, (runs, n_weights), from that run's own random numbers."""
        return np.stack([self.draw_start(stream(self.seed, run, "init")) for run in self.runs])

    def use(self, batch: Batch) -> None:
        """Take the patterns of the next update."""
        for row, alone in self._alone.items():
            alone.work.start_update()
            if batch is not self.batch:
                alone.batch = batch.row(row)
        self.batch = batch
        self.work.start_update()
        self.work.updates += 1

    def error(self, weights: Array) -> Array:
        if weights.ndim > 2:  # a population: several members for each run
            return np.stack([self.error(member) for member in weights])
        self.work.count(weights, self.batch, backward=False)
        error = self.mean_loss(weights)
        if self.decay:
            error += 0.5 * (self.decays * weights**2).sum(axis=1)
        return error.astype(self.dtype)

    def gradient(self, weights: Array) -> Array:
        if weights.ndim > 2:
            return np.stack([self.gradient(member) for member in weights])
        self.work.count(weights, self.batch, backward=True)
        gradient = self.loss_gradient(weights)
        if self.decay:
            gradient += self.decays * weights
        return gradient

    def mean_loss(self, weights: Array) -> Array:
        """Each run's loss on the batch, (runs,): a forward pass for each run that is training."""
        losses = np.zeros(len(weights))
        for row in np.flatnonzero(self.live).tolist():
            x, t = self.batch.patterns(row)
            losses[row] = self.network.error(weights[row].astype(float), x, t, self.loss)
        return losses

    def loss_gradient(self, weights: Array) -> Array:
        """The gradient of `mean_loss`, (runs, n_weights): backpropagation for each such run."""
        gradient = np.zeros(self.shape, self.dtype)
        for row in np.flatnonzero(self.live).tolist():
            w = weights[row].astype(float)  # in float32, a saturated unit's slope would be zero
            x, t = self.batch.patterns(row)
            if self.own_gradient is None:
                gradient[row] = self.network.gradient(w, x, t, self.loss)
            else:
                by_layer = self.own_gradient(self.network.layers(w), x, t)
                gradient[row] = self.network.flatten(by_layer)
        return gradient

    def draw_start(self, rng: np.random.Generator) -> Array:
        return np.array(self.init(self.network, rng), self.dtype)

    def for_row(self, row: int) -> Objective:
        """For `wb.one_run`: the same objective for one run alone. Its work counts as that run's."""
        if row not in self._alone:
            same = (self.seed, self.init, self.loss, self.decay, self.dtype, self.own_gradient)
            alone = self._alone[row] = type(self)(self.network, [self.runs[row]], *same)
            alone.batch = self.batch.row(row)
            alone.work = Work(self.work.counts[:, row : row + 1])
        return self._alone[row]
