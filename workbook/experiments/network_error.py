"""A network's error on the current batch: the objective that an optimizer is given."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from workbook.common import Array
from workbook.experiments.stack import Stack
from workbook.nn.backprop import Backprop
from workbook.nn.network import Network
from workbook.optimizers.objective import Objective
from workbook.training.cost import Work

if TYPE_CHECKING:
    from workbook.experiments.experiment import Experiment


class NetworkError(Objective):
    """E = the loss, averaged over `batch`, + ½ λ Σ w². It counts the work that it is asked for."""

    batch: Stack

    def __init__(self, experiment: Experiment, network: Network, seed: int, runs: Sequence[int]):
        super().__init__(seed, runs, network.fan_in, np.dtype(experiment.dtype))
        self.network, self.loss, self.init = network, experiment.loss, experiment.init
        self.shape = (len(runs), network.n_weights)
        self.decay = (experiment.decay * ~network.is_bias).astype(self.dtype)
        self.decays = experiment.decay > 0
        self.work = Work(len(runs))
        # Room for a pass is kept for each of the last few numbers of patterns.
        like = np.empty(self.shape, self.dtype)
        self._room = lru_cache(5)(partial(Backprop, network.sizes, network.activations, like))

    def error(self, weights: Array) -> Array:
        if weights.ndim > 2:  # a population: one member of every run at a time
            return np.stack([self.error(member) for member in weights])
        batch, o = self.batch, self.outputs(weights, self.batch)
        self.work.count(weights, batch, backward=False)
        error = batch.without_padding(self.loss.value(batch.t, o)).sum(axis=(1, 2)) / batch.sizes
        if self.decays:
            error += 0.5 * (self.decay * weights**2).sum(axis=1)
        return error.astype(self.dtype)

    def gradient(self, weights: Array) -> Array:
        if weights.ndim > 2:
            return np.stack([self.gradient(member) for member in weights])
        batch, o = self.batch, self.outputs(weights, self.batch)
        self.work.count(weights, batch, backward=True)
        delta = batch.without_padding(self.loss.slope(batch.t, o)).astype(self.dtype, copy=False)
        # `backward` writes into δ, so a loss that hands back t or o itself needs a copy.
        delta = delta.copy() if delta is o or delta is batch.t else delta
        patterns = o.shape[-1] if batch.real is None else batch.sizes[:, None].astype(self.dtype)
        gradient = self._room(o.shape[-1]).backward(delta) / patterns
        return gradient + self.decay * weights if self.decays else gradient

    def outputs(self, weights: Array, patterns: Stack) -> Array:
        """A forward pass that is not counted, (runs, outputs, patterns). The next overwrites it."""
        if getattr(weights, "shape", None) != self.shape:
            raise ValueError(
                f"The optimizer gave weights of shape {np.shape(weights)}. "
                f"Yield an array of the shape that it was given, {self.shape}: a row for each run."
            )
        return self._room(patterns.x.shape[-1]).forward(weights, patterns.x)

    def _start(self, rng: np.random.Generator) -> Array:
        weights = np.asarray(self.init(self.network, rng), self.dtype)
        if weights.shape != self.shape[1:]:
            raise ValueError(
                f"The initializer gave shape {weights.shape}. It must return one vector of "
                f"network.n_weights = {self.shape[1]} numbers."
            )
        return weights
