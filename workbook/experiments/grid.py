"""The tuner's grid of settings, and how it grows."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np

from workbook.experiments.comparison import frozen
from workbook.experiments.experiment import Experiment
from workbook.experiments.settings import find

Point = tuple[Hashable, ...]  # one label for each setting


class SettingsGrid:
    """Every combination of the settings' values. A list of numbers can grow at either end."""

    def __init__(
        self, base: Experiment | Callable[..., Experiment], settings: Mapping[str, object]
    ):
        if not isinstance(base, Experiment) and not callable(base):
            raise ValueError("Give tune an Experiment, or a function that makes one.")
        if not settings:
            raise ValueError("Name a setting to tune, as in tune(experiment, rate=[0.1, 1]).")
        self.base = base
        self.axes: dict[str, dict[Hashable, object]] = {}  # for each setting, {label: value}
        self.open: list[str] = []  # the settings that can grow
        self._accepted: dict[tuple[str, Hashable], bool] = {}  # what `_legal` has found out
        for name, given in settings.items():
            if isinstance(given, Mapping):
                self.axes[name] = dict(given)
            elif isinstance(given, Iterable) and not isinstance(given, str):
                values = [frozen(value) for value in given]
                if len(set(values)) > 1 and all(type(_number(x)) in (int, float) for x in values):
                    values.sort(key=_number)
                    self.open.append(name)
                self.axes[name] = {value: value for value in values}
            if not self.axes.get(name):
                raise ValueError(f"Give {name} as a list of values to try, or as {{label: value}}.")

    def points(self) -> list[Point]:
        return list(product(*self.axes.values()))

    def experiment(self, point: Point, **changes: object) -> Experiment:
        chosen = {name: self.axes[name][x] for name, x in zip(self.axes, point, strict=True)}
        if isinstance(self.base, Experiment):
            return self.base.but(**(chosen | changes))
        return self.base(**(chosen | changes))

    def best_point(self, badness: Callable[[Point], tuple[float, ...]], widenings: int) -> Point:
        """The point of least badness. While it is at an edge the grid grows, at most so often."""
        best = min(self.points(), key=badness)
        for _ in range(widenings):
            if beyond := self.beyond(best):
                self._add(beyond)
                best = min(self.points(), key=badness)
        return best

    def _add(self, values: Mapping[str, Hashable]) -> None:
        for name, value in values.items():
            self.axes[name] = {x: x for x in sorted([*self.axes[name], value], key=_number)}
        self._accepted.clear()

    def beyond(self, point: Point) -> dict[str, Hashable]:
        """For each setting in which this point is at an edge, the next legal value past it."""
        found: dict[str, Hashable] = {}
        for name, label in zip(self.axes, point, strict=True):
            labels = list(self.axes[name])
            if name not in self.open or label not in (labels[0], labels[-1]):
                continue
            outwards = labels if label == labels[-1] else labels[::-1]
            for number in _further([_number(x) for x in outwards], self._whole(name, point)):
                value = (number,) if isinstance(label, tuple) else number
                if (name, value) not in self._accepted:
                    self._accepted[name, value] = self._legal(name, value)
                if self._accepted[name, value]:
                    found[name] = value
                    break
        return found

    def _whole(self, name: str, point: Point) -> bool:
        """Whether a setting counts something. `rate=[1, 10]` does not, as a rate is a float."""
        if not all(isinstance(_number(x), int) for x in self.axes[name]):
            return False
        if not isinstance(self.base, Experiment):
            return True
        return find(self.experiment(point), name)[1].type not in (float, "float")

    def _legal(self, name: str, value: object) -> bool:
        """Every piece checks its own settings, so the tuner needs no list of bounds."""
        try:
            for point in self.points():
                self.experiment(point, **{name: value})
        except ValueError:
            return False
        return True


def _number(value: Any) -> Any:
    """One hidden layer, such as (8,), is as good as its size."""
    return value[0] if isinstance(value, tuple) and len(value) == 1 else value


def _further(numbers: list[float], whole: bool) -> list[float]:
    """Values past the last of these: a full step on, and then ever less, in case of a bound.

    Evenly spaced numbers go on by their difference, and others by their last ratio.
    Zero ends a grid, and is never crossed.
    """
    inner, edge = numbers[-2:]
    steps = np.diff(numbers)
    even = len(steps) > 1 and np.allclose(steps, steps[0], atol=0)
    step = edge - inner if even or inner * edge <= 0 else edge * edge / inner - edge
    values = []
    for halvings in range(6):
        value = edge + step / 2**halvings
        if value * edge > 0 and not math.isclose(value, 0, abs_tol=1e-9 * abs(edge)):
            finest = min(abs(value), abs(value - edge))
            decimals = 1 - math.floor(math.log10(finest))  # two figures of it are enough
            values.append(round(value) if whole else round(value, decimals))
    return [value for value in values if value not in (edge, 0)]
