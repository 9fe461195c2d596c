"""What an optimizer may ask of the thing that it minimizes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from workbook.common import Array
from workbook.common.streams import stream


class Objective(ABC):
    """An error to minimize, for several runs at once: a network's, or a toy surface."""

    epoch: Array  # (runs, 1): the epochs that each run has finished
    fan_in: Array  # (n_weights,)

    def __init__(self, seed: int, runs: Sequence[int], fan_in: Array, dtype: np.dtype) -> None:
        self.seed, self.runs, self.dtype = seed, runs, dtype
        self.epoch = np.zeros((len(runs), 1), dtype)
        self.fan_in = fan_in.astype(dtype)

    @abstractmethod
    def error(self, weights: Array) -> Array:
        """E, from (..., runs, n_weights) to (..., runs)."""

    @abstractmethod
    def gradient(self, weights: Array) -> Array:
        """∂E/∂w, in the shape of `weights`."""

    @abstractmethod
    def _start(self, rng: np.random.Generator) -> Array:
        """One more starting point, (n_weights,)."""

    def starts(self, count: int) -> Array:
        """New starting points from the initializer, (count, runs, n_weights), for a population."""
        drawn = [[self._start(rng) for _ in range(count)] for rng in self._streams]
        return np.stack(drawn, axis=1, dtype=self.dtype)

    def uniform(self, shape: tuple[int, ...]) -> Array:
        """Random numbers in [0, 1) of shape (..., runs, n), each run's from its own stream."""
        one_run = (*shape[:-2], shape[-1])
        return np.stack([rng.random(one_run, self.dtype) for rng in self._streams], axis=-2)

    def normal(self, shape: tuple[int, ...]) -> Array:
        """Standard normal numbers of shape (..., runs, n), each run's from its own stream."""
        one_run = (*shape[:-2], shape[-1])
        return np.stack([rng.standard_normal(one_run, self.dtype) for rng in self._streams], -2)

    @cached_property
    def _streams(self) -> list[np.random.Generator]:
        return [stream(self.seed, run, "optimize") for run in self.runs]


Optimizer = Callable[[Array, Objective], Iterator[Array]]
