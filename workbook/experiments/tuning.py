"""The tuner: try a grid of settings, widen it while the best is at an edge, and keep the best."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbook.analysis import scores
from workbook.common import Array, checks
from workbook.common.table import Cell, Table, Tabled, figures
from workbook.experiments import report
from workbook.experiments.comparison import Comparison
from workbook.experiments.experiment import Experiment, compare
from workbook.experiments.grid import Grid, Point
from workbook.experiments.runs import Runs
from workbook.experiments.without_test import WithoutTest

OTHER_SEEDS = 1_000_000  # added to the seed, so that the runs that choose never also judge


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
    grid = Grid(experiment, settings)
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
        if measure in report.OF_THE_GOAL and not runs.has_goal:
            raise ValueError(f'Tuning for "{measure}" needs a goal. Add stop=wb.Goal(mse=...).')
        if measure not in report.OF_THE_GOAL and ("mse", part) not in runs.measures:
            raise ValueError(
                "The split leaves no validation part to choose on. Use one such as "
                '(0.6, 0.2, 0.2) or wb.KFold(5, validation=0.2), or tune with part="train".'
            )
        return runs.measure(measure, part).astype(float)
    values = np.asarray(measure(runs), float)
    if values.shape != (len(runs),):
        raise ValueError(f"The measure gave the shape {values.shape}. Give a number for each run.")
    return np.where(runs.diverged | np.isnan(values), -np.inf if higher else np.inf, values)


def _without_test(experiment: Experiment) -> Experiment:
    if experiment.split is None:
        return experiment
    return experiment.but(split=WithoutTest(experiment.split))
