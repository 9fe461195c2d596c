"""Initializers. Each is called as `init(network, rng)` and returns one vector of weights."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.nn.network import Network

__all__ = ["Constant", "FanIn", "Glorot", "He", "Uniform", "Zeros"]


class Initializer(Protocol):
    """Anything that draws the first weights of one network."""

    def __call__(self, network: Network, rng: np.random.Generator, /) -> Array:
        """One run's first weights, (n_weights,)."""


@piece("wb.init")
class Zeros:
    """Every weight is 0."""

    def __call__(self, network: Network, rng: np.random.Generator) -> Array:
        return np.zeros(network.n_weights)


@piece("wb.init")
class Constant:
    """Every weight is `value`. The hidden units then start alike, and so they learn alike."""

    value: float = 0.1

    def __post_init__(self) -> None:
        checks.number("value", self.value)

    def __call__(self, network: Network, rng: np.random.Generator) -> Array:
        return np.full(network.n_weights, float(self.value))


@piece("wb.init")
class Uniform:
    """Uniform in ±limit.

    >>> w = wb.init.Uniform(0.5)(wb.Network((2, 3, 1)), np.random.default_rng(0))
    >>> w.shape, bool(np.abs(w).max() <= 0.5)
    ((13,), True)
    """

    limit: float = 1.0

    def __post_init__(self) -> None:
        checks.number("limit", self.limit, at_least=0)

    def __call__(self, network: Network, rng: np.random.Generator) -> Array:
        return self.limit * rng.uniform(-1, 1, network.n_weights)


@piece("wb.init")
class FanIn:
    """Uniform in ±1/√fan-in, biases too (Wessels and Barnard 1992)."""

    def __call__(self, network: Network, rng: np.random.Generator) -> Array:
        return rng.uniform(-1, 1, network.n_weights) / np.sqrt(network.fan_in)


@piece("wb.init")
class Glorot:
    """Uniform in ±√(6 / (fan-in + fan-out)), with zero biases (Glorot and Bengio 2010)."""

    def __call__(self, network: Network, rng: np.random.Generator) -> Array:
        weights = np.zeros(network.n_weights)
        for W, _ in network.layers(weights):
            W[...] = rng.uniform(-1, 1, W.shape) * np.sqrt(6 / sum(W.shape))
        return weights


@piece("wb.init")
class He:
    """Normal with variance 2 / fan-in, with zero biases: made for ReLU (He et al. 2015)."""

    def __call__(self, network: Network, rng: np.random.Generator) -> Array:
        weights = rng.standard_normal(network.n_weights) * np.sqrt(2 / network.fan_in)
        return np.where(network.is_bias, 0.0, weights)
