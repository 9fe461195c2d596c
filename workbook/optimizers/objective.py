"""What an optimizer is, and what it may ask of the thing that it minimizes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from workbook.common import Array, checks, read_only
from workbook.common.streams import stream

COPIES = 12  # to plan memory: how many arrays as large as the weights an optimizer may hold


class Optimizer(Protocol):
    """A generator that moves the weights of all runs, guided by `objective`."""

    def __call__(self, weights: Array, objective: Objective, /) -> Iterator[Array]:
        """Yield the weights, (runs, n_weights), after each update, for ever."""


class Objective(ABC):
    """An error to minimize, for several runs at once: a network's, or a toy surface."""

    epoch: Array  # (runs, 1): the epochs that each run has finished
    live: Array  # (runs,): which runs are still training. What the others yield is ignored
    fan_in: Array  # (n_weights,)

    def __init__(self, seed: int, runs: Sequence[int], fan_in: Array, dtype: np.dtype) -> None:
        self.seed, self.runs, self.dtype = seed, runs, dtype
        self.epoch = np.zeros((len(runs), 1), dtype)
        self.live = np.ones(len(runs), bool)
        self.fan_in = read_only(fan_in.astype(dtype))

    @abstractmethod
    def error(self, weights: Array) -> Array:
        """E, from (..., runs, n_weights) to (..., runs)."""

    @abstractmethod
    def gradient(self, weights: Array) -> Array:
        """∂E/∂w, in the shape of `weights`."""

    @abstractmethod
    def draw_start(self, rng: np.random.Generator) -> Array:
        """One more starting point, (n_weights,)."""

    def starts(self, count: int) -> Array:
        """New starting points from the initializer, (count, runs, n_weights), for a population."""
        size = COPIES * count * len(self.runs) * self.fan_in.nbytes
        cure = "Use fewer members, or give your optimizer a `population` to plan for."
        checks.fits_in_memory(size, f"A population of {count:,}", cure)
        drawn = [[self.draw_start(rng) for _ in range(count)] for rng in self.streams]
        return np.stack(drawn, axis=1, dtype=self.dtype)

    def uniform(self, shape: tuple[int, ...]) -> Array:
        """Random numbers in [0, 1) of shape (..., runs, n), each run's from its own stream."""
        run_shape = (*shape[:-2], shape[-1])
        return np.stack([rng.random(run_shape, self.dtype) for rng in self.streams], axis=-2)

    def normal(self, shape: tuple[int, ...]) -> Array:
        """Standard normal numbers of shape (..., runs, n), each run's from its own stream."""
        run_shape = (*shape[:-2], shape[-1])
        return np.stack([rng.standard_normal(run_shape, self.dtype) for rng in self.streams], -2)

    def only(self, row: int) -> OneObjective:
        """The objective of the run in one row of the weights."""
        return OneObjective(self, row)

    def for_row(self, row: int) -> Objective:
        """An objective for that row's weights alone, (1, n_weights). Here all runs are alike."""
        return self

    @cached_property
    def streams(self) -> list[np.random.Generator]:
        """Each run's own random numbers, for the optimizer."""
        return [stream(self.seed, run, "optimize") for run in self.runs]


class OneObjective:
    """An objective as a single run sees it: the weights are one vector, (n_weights,)."""

    def __init__(self, whole: Objective, row: int) -> None:
        self._whole, self._row = whole, row
        self.fan_in = whole.fan_in
        self.rng = whole.streams[row]

    @property
    def epoch(self) -> int:
        """The epochs that this run has finished."""
        return int(self._whole.epoch[self._row, 0])

    def error(self, weights: Array) -> np.floating:
        """E. It is a NumPy number, so that a run that diverges gets infinity and no exception."""
        return self._whole.for_row(self._row).error(np.asarray(weights)[None])[0]

    def gradient(self, weights: Array) -> Array:
        """∂E/∂w"""
        return self._whole.for_row(self._row).gradient(np.asarray(weights)[None])[0]

    def start(self) -> Array:
        """Another starting point from the initializer."""
        return self._whole.draw_start(self.rng)
