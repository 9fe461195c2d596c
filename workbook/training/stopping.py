"""Stopping rules. Each is a generator that watches all runs and yields a `Decision` each epoch.

A rule may declare `needs`, the (measure, part) that it reads, so that a missing part is
reported before training starts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece


class Watch(Protocol):
    """What a rule can see. It never sees the test part."""

    epoch: Array  # (runs,): the epochs that each run has finished

    def now(self, measure: str, part: str) -> Array:
        """A measure of each run after its last finished epoch, (runs,)."""


class Decision(NamedTuple):
    """For each run: whether to stop, to keep the present weights, and to count a success."""

    stop: Any
    keep: Any = True
    reached: Any = None


@piece("wb")
class Goal:
    """Stop, and count a success, when one measure is good enough on training or validation."""

    mse: float | None = None
    max_error: float | None = None
    accuracy: float | None = None
    on: str = "train"

    def __post_init__(self) -> None:
        if [self.mse, self.max_error, self.accuracy].count(None) != 2:
            raise ValueError("A goal needs one measure. Give mse=, max_error= or accuracy=.")
        if self.on == "test":
            raise ValueError(
                'A goal on the test part would let it choose the weights. Use on="validation", '
                'or read the test error afterwards with runs.arrival(mse=..., part="test").'
            )
        checks.one_of("part", self.on, ("train", "validation"))
        measure = self.needs[0]
        most = 1 if measure == "accuracy" else None
        checks.number(measure, getattr(self, measure), at_least=0, at_most=most)

    @property
    def needs(self) -> tuple[str, str]:
        given = (
            name for name in ("mse", "max_error", "accuracy") if getattr(self, name) is not None
        )
        return next(given), self.on

    def met_by(self, values: Array) -> Array:
        level = getattr(self, self.needs[0])
        return values <= level if self.accuracy is None else values >= level

    def __call__(self, watch: Watch) -> Iterator[Decision]:
        while True:
            reached = self.met_by(watch.now(*self.needs))
            yield Decision(stop=reached, reached=reached)


@piece("wb")
class EarlyStopping:
    """Keep the weights with the least validation error. Stop after `patience` epochs of no gain."""

    patience: int = 20
    needs = ("mse", "validation")

    def __post_init__(self) -> None:
        checks.whole("patience", self.patience)

    def __call__(self, watch: Watch) -> Iterator[Decision]:
        least, best_epoch = np.full(len(watch.epoch), np.inf), np.zeros_like(watch.epoch)
        while True:
            error = watch.now(*self.needs)
            better = error < least
            least[better], best_epoch[better] = error[better], watch.epoch[better]
            yield Decision(stop=watch.epoch - best_epoch >= self.patience, keep=better)
