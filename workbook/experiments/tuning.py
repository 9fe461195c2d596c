"""The tuner: try a grid of settings, widen it while the best is at an edge, and keep the best."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from workbook.analysis import scores
from workbook.common import Array, checks
from workbook.common.table import Cell, Table, Tabled, figures
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.experiments import report
from workbook.experiments.comparison import Comparison, frozen
from workbook.experiments.experiment import Experiment
from workbook.experiments.rivals import compare
from workbook.experiments.runs import Runs
from workbook.experiments.settings import find, with_settings

OTHER_SEEDS = 1_000_000  # added to the seed, so that the runs that choose never also judge
Point = tuple[Any, ...]  # one label for each setting


@dataclass(frozen=True, repr=False, eq=False)
class Tuning(Tabled):
    """What `tune` tried and what it chose."""

    experiment: Experiment  # with the chosen settings, ready to run
    chosen: dict[str, Any]  # for each setting, its value (or its label, if it was given one)
    at_edge: tuple[str, ...]  # the settings whose best value may still lie outside the grid
    tried: Comparison  # the runs of every point of the grid, which have no test part
    scores: dict[Any, Array]  # by the same labels: the measure of each run
    measure: str  # in words

    def table(self) -> Table:
        """A row for each point of the grid."""
        rows = []
        for label, values in self.scores.items():
            point = label if len(self.chosen) > 1 else (label,)
            failed = self.tried[label].diverged | np.isinf(values)
            mark = "chosen" if point == tuple(self.chosen.values()) else ""
            median = float(np.median(values))
            labels = map(report.label_of, point)
            rows.append([*labels, Cell(figures(median), median), int(failed.sum()), mark])
        chosen = ", ".join(f"{name} {report.label_of(x)}" for name, x in self.chosen.items())
        runs = len(next(iter(self.tried.values())))
        notes = ["The best of many looks better than it is. Judge it by .experiment.run()."]
        if all(row[-2] == runs for row in rows):
            notes.append("Every run failed, so the choice went by the training error at the end.")
        for name in self.at_edge:
            notes.append(f"The best {name} is at the edge of the grid: a better may lie beyond.")
        header = [*self.chosen, f"median {self.measure}", f"failures in {runs}", ""]
        return Table(f"Chosen from {len(rows)}: {chosen}", header, rows, notes)


def tune(
    experiment: Experiment | Callable[..., Experiment],
    measure: str | Callable[[Runs], Any] = "mse",
    part: str = "validation",
    *,
    runs: int = 10,
    seed: int = 0,
    widen: int = 3,
    higher: bool | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Tuning:
    """Choose the settings with the best median, as in `tune(experiment, rate=[0.01, 0.1, 1])`.

    - `experiment`: or a function that makes one from the settings
    - `measure`: a name that `Runs.measure` knows, or a function of `Runs`. The lower its values
      the better, unless `higher=True`. A run that failed counts as the worst
    - `seed`: the one that you will judge the choice with. The tuner trains on another
    - `widen`: how often a list of numbers may grow by one, while its best value is at an edge
    - `settings`: of the experiment or of its pieces, each a list or {label: value}
    """
    if part == "test":
        raise ValueError('The test part must choose nothing. Use "validation" or "train".')
    checks.one_of("part", part, ("train", "validation"))
    checks.whole("seed", seed, at_least=0)
    checks.whole("widen", widen, at_least=0)
    if higher is None:
        higher = isinstance(measure, str) and scores.about(measure).higher
    grid = _Grid(experiment, settings)
    trained: dict[Point, Runs] = {}
    values: dict[Point, Array] = {}

    def badness(point: Point) -> tuple[float, ...]:
        if np.isinf(values[point]).all() or trained[point].diverged.all():
            # Where all runs fail, the training error still shows which way to go.
            return np.inf, np.inf, float(np.median(trained[point].final("mse", "train")))
        # On a plateau an inner point is as good as any, and the grid need not grow.
        return *scores.badness(values[point], higher), len(grid.beyond(point))

    for widenings in range(widen + 1):
        new = {p: _without_test(grid.experiment(p)) for p in grid.points() if p not in trained}
        for point, rival in compare(new, runs, seed + OTHER_SEEDS, executor=executor).items():
            trained[point], values[point] = rival, _measured(rival, measure, part, higher)
        best = min(grid.points(), key=badness)
        beyond = grid.beyond(best)
        if not beyond or widenings == widen:
            break
        grid.add(beyond)

    labels = {point: point if len(point) > 1 else point[0] for point in grid.points()}
    return Tuning(
        experiment=grid.experiment(best),
        chosen=dict(zip(settings, best, strict=True)),
        at_edge=tuple(beyond),
        tried=Comparison({label: trained[p] for p, label in labels.items()}, tuple(settings)),
        scores={label: values[point] for point, label in labels.items()},
        measure=report.name_of(measure, part) if isinstance(measure, str) else "score",
    )


def _measured(runs: Runs, measure: str | Callable[[Runs], Any], part: str, higher: bool) -> Array:
    if isinstance(measure, str):
        if measure in report.OF_THE_GOAL and not report.has_goal(runs):
            raise ValueError(f'Tuning for "{measure}" needs a goal. Add stop=wb.Goal(mse=...).')
        return runs.measure(measure, part).astype(float)
    values = np.asarray(measure(runs), float)
    if values.shape != (len(runs),):
        raise ValueError(f"The measure gave the shape {values.shape}. Give a number for each run.")
    return np.where(runs.diverged | np.isnan(values), -np.inf if higher else np.inf, values)


@dataclass(frozen=True)
class WithoutTest:
    """A split whose test part is left out, so that nothing can be chosen by it."""

    whole: Any

    def __call__(self, data: Dataset, seed: int, run: int) -> splits.Parts:
        train, validation, test = splits.parts(self.whole, data, seed, run)
        return splits.Parts(train, validation, test[:0])


def _without_test(experiment: Experiment) -> Experiment:
    if experiment.split is None:
        return experiment
    return experiment.but(split=WithoutTest(experiment.split))


class _Grid:
    """Every combination of the settings' values. A list of numbers can grow at either end."""

    def __init__(self, base: Experiment | Callable[..., Experiment], settings: Mapping[str, Any]):
        if not isinstance(base, Experiment) and not callable(base):
            raise ValueError("Give tune an Experiment, or a function that makes one.")
        if not settings:
            raise ValueError("Name a setting to tune, as in tune(experiment, rate=[0.1, 1]).")
        self.base = base
        self.axes: dict[str, dict[Any, Any]] = {}  # for each setting, {label: value}
        self.open: list[str] = []  # the settings that can grow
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

    def experiment(self, point: Point, **changes: Any) -> Experiment:
        chosen = {name: self.axes[name][x] for name, x in zip(self.axes, point, strict=True)}
        if isinstance(self.base, Experiment):
            return with_settings(self.base, chosen | changes)
        return self.base(**(chosen | changes))

    def add(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self.axes[name] = {x: x for x in sorted([*self.axes[name], value], key=_number)}

    def beyond(self, point: Point) -> dict[str, Any]:
        """For each setting in which this point is at an edge, the next legal value past it."""
        found = {}
        for name, label in zip(self.axes, point, strict=True):
            labels = list(self.axes[name])
            if name not in self.open or label not in (labels[0], labels[-1]):
                continue
            outwards = labels if label == labels[-1] else labels[::-1]
            for number in _further([_number(x) for x in outwards], self._whole(name, point)):
                value = (number,) if isinstance(label, tuple) else number
                if self._legal(name, value):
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

    def _legal(self, name: str, value: Any) -> bool:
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
