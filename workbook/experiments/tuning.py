"""The tuner: try a grid of settings, widen it while the best is at an edge, and keep the best."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from workbook.analysis import scores
from workbook.common import Array, checks
from workbook.common.table import Table, TableCell, Tabled, figures
from workbook.experiments import estimates, report
from workbook.experiments.comparison import Comparison
from workbook.experiments.experiment import Experiment, compare
from workbook.experiments.grid import Point, SettingsGrid
from workbook.experiments.runs import Runs
from workbook.experiments.tuned import TunedRuns
from workbook.experiments.without_test import WithoutTest

OTHER_SEEDS = 1_000_000  # added to the seed, so that the runs that choose never also judge


Score = str | Callable[[Runs], ArrayLike]  # a measure's name, or a number for each run


class Criterion(NamedTuple):
    """What the tuner chooses by."""

    measure: Score
    part: str
    higher: bool

    def of(self, runs: Runs) -> Array:
        """A value for each run. A run that failed has the worst."""
        if isinstance(self.measure, str):
            self._check(self.measure, runs)
            return runs.measure(self.measure, self.part).astype(float)
        values = np.asarray(self.measure(runs), float)
        if values.shape != (len(runs),):
            raise ValueError(
                f"The measure gave the shape {values.shape}. Give a number for each run."
            )
        worst = -np.inf if self.higher else np.inf
        return np.where(runs.diverged | np.isnan(values), worst, values)

    def summed_up(self, runs: Runs) -> Array:
        """As `of`, but with folds there is one value for each round, from its pooled answers."""
        if isinstance(self.measure, str) and estimates.about_new_rows(self.measure, self.part):
            self._check(self.measure, runs)
            return estimates.repetitions(runs, self.measure, self.part)
        return self.of(runs)

    def failures(self, runs: Runs, values: Array) -> Array:
        """Which runs failed, given what `summed_up` gave."""
        if self.measure == "succeeded":
            return ~runs.succeeded
        return runs.diverged | np.isinf(values) if len(values) == len(runs) else runs.diverged

    def _check(self, measure: str, runs: Runs) -> None:
        if measure in report.OF_THE_GOAL and not runs.has_goal:
            raise ValueError(f'Tuning for "{measure}" needs a goal. Add stop=wb.Goal(mse=...).')
        if measure not in report.OF_THE_GOAL and ("mse", self.part) not in runs.measures:
            raise ValueError(
                "The split leaves no validation part to choose on. Use one such as "
                '(0.6, 0.2, 0.2) or wb.KFold(5, validation=0.2), or tune with part="train".'
            )


@dataclass(frozen=True, repr=False, eq=False)
class Tuning(Tabled):
    """What `wb.tune` tried and what it chose. For a score to report, call `run`."""

    experiment: Experiment  # with the chosen settings, ready to run
    chosen: dict[str, Any]  # for each setting, its value (or its label, if it was given one)
    at_edge: tuple[str, ...]  # the settings whose best value may still lie outside the grid
    tried: Comparison  # the runs of every point of the grid, which have no test part
    scores: dict[Hashable, Array]  # by the same labels: the measure of each run
    measure: str  # in words
    criterion: Criterion | None = None  # a tuning that version 0.2 pickled has none

    def run(self, runs: int = 30, seed: int = 0, *, executor: Executor | None = None) -> TunedRuns:
        """Judge the tuned method. Each run tries the whole grid, and chooses by its own rows.

        The settings in `chosen` were picked on rows that other runs test on, which flatters
        them. Here no run's test part has a say in its choice.
        """
        if self.criterion is None:
            raise ValueError("This tuning is from an earlier version. Call wb.tune again.")
        rivals = {label: _with_test(tried) for label, tried in self.tried.items()}
        race = compare(rivals, runs, seed, executor=executor)
        _check_same_test_rows(race.values())
        values = np.array([self.criterion.of(rival) for rival in race.values()])
        # Among equals, as accuracies often are, the lower error on the same part wins.
        part = self.criterion.part
        if any(("mse", part) not in rival.measures for rival in race.values()):
            part = "train"
        errors = np.array([rival.final("mse", part) for rival in race.values()])
        best = np.lexsort([errors, -values if self.criterion.higher else values], axis=0)[0]
        labels = list(race)
        return TunedRuns(race, [labels[i] for i in best])

    def table(self) -> Table:
        """A row for each point of the grid."""
        criterion = self.criterion or Criterion("", "", higher=False)
        of_success = criterion.measure == "succeeded"
        rows, all_failed = [], True
        for label, values in self.scores.items():
            point = label if isinstance(label, tuple) and len(self.chosen) > 1 else (label,)
            failed = criterion.failures(self.tried[label], values)
            all_failed = all_failed and bool(failed.all())
            middle = float(np.mean(values) if of_success else np.median(values))
            score = TableCell(f"{middle:.0%}" if of_success else figures(middle), middle)
            mark = "chosen" if point == tuple(self.chosen.values()) else ""
            rows.append([*map(report.label_of, point), score, int(failed.sum()), mark])
        chosen = ", ".join(f"{name} {report.label_of(x)}" for name, x in self.chosen.items())
        runs = len(next(iter(self.tried.values())))
        notes = [
            "The best of many looks better than it is. For a score to report, call .run(): "
            "each run then chooses its own settings, without its test part."
        ]
        if all_failed:
            notes.append("Every run failed, so the choice went by the training error at the end.")
        for name in self.at_edge:
            notes.append(f"The best {name} is at the edge of the grid: a better may lie beyond.")
        measure = self.measure if of_success else f"median {self.measure}"
        header = [*self.chosen, measure, f"failures in {runs}", ""]
        return Table(f"Chosen from {len(rows)}: {chosen}", header, rows, notes)


def tune(
    experiment: Experiment | Callable[..., Experiment],
    measure: Score = "mse",
    part: str = "validation",
    *,
    runs: int = 10,
    seed: int = 0,
    widen: int = 3,
    higher: bool | None = None,
    executor: Executor | None = None,
    **settings: Iterable[object],
) -> Tuning:
    """Choose the settings with the best median, as in `tune(experiment, rate=[0.01, 0.1, 1])`.

    - `experiment`: or a function that makes one from the settings
    - `measure`: a name that `Runs.measure` knows, or a function of `Runs`. The lower its values
      the better, unless `higher=True`. A run that failed counts as the worst
    - `seed`: the one that you will judge the choice with. The tuner trains on another
    - `widen`: how often a list of numbers may grow by one, while its best value is at an edge
    - `settings`: of the experiment or of its pieces, each a list or {label: value}

    The result's `chosen` has the best settings, and its `run` judges the tuned method.

    >>> import workbook as wb
    >>> descent = wb.Experiment(wb.datasets.wine(), optimizer=wb.Descent(), epochs=10)
    >>> tuning = wb.tune(descent, rate=[0.001, 1], runs=3, widen=0)
    >>> tuning.chosen
    {'rate': 1}
    >>> tuning.run(runs=5).interval("accuracy", "test").about
    'new rows'
    """
    if part == "test":
        raise ValueError('The test part must choose nothing. Use "validation" or "train".')
    checks.one_of("part", part, ("train", "validation"))
    checks.whole("seed", seed, at_least=0)
    checks.whole("widen", widen, at_least=0)
    if higher is None:
        higher = isinstance(measure, str) and scores.about(measure).higher
    criterion = Criterion(measure, part, higher)
    grid = SettingsGrid(experiment, settings)
    trained: dict[Point, Runs] = {}
    values: dict[Point, Array] = {}

    def train_new_points() -> None:
        new = {p: _without_test(grid.experiment(p)) for p in grid.points() if p not in trained}
        for point, rival in compare(new, runs, seed + OTHER_SEEDS, executor=executor).items():
            trained[point], values[point] = rival, criterion.summed_up(rival)
        if measure == "loss" and not report.same_loss(trained.values()):
            raise ValueError(report.OTHER_LOSSES)

    def badness(point: Point) -> tuple[float, ...]:
        if point not in trained:
            train_new_points()  # all at once, so that an executor can share them out
        if criterion.failures(trained[point], values[point]).all():
            # Where all runs fail, the training error still shows which way to go.
            return np.inf, np.inf, float(np.median(trained[point].final("mse", "train")))
        # On a plateau an inner point is as good as any, and the grid need not grow.
        return *scores.badness(values[point], higher), len(grid.beyond(point))

    best = grid.best_point(badness, widen)
    labels = {point: point if len(point) > 1 else point[0] for point in grid.points()}
    return Tuning(
        experiment=grid.experiment(best),
        chosen=dict(zip(settings, best, strict=True)),
        at_edge=tuple(grid.beyond(best)),
        tried=Comparison({label: trained[p] for p, label in labels.items()}, tuple(settings)),
        scores={label: values[point] for point, label in labels.items()},
        measure=report.name_of(measure, part) if isinstance(measure, str) else "score",
        criterion=criterion,
    )


def _check_same_test_rows(rivals: Iterable[Runs]) -> None:
    setups = [runs.experiment for runs in rivals]
    first = setups[0]
    if any(e.split != first.split or len(e.data) != len(first.data) for e in setups):
        raise ValueError(
            "The grid varies the split or the rows, so one setting's test rows would help to "
            "choose another. Judge such settings with compare."
        )


def _with_test(tried: Runs) -> Experiment:
    experiment = cast(Experiment, tried.experiment)
    split = experiment.split
    return experiment.but(split=split.whole) if isinstance(split, WithoutTest) else experiment


def _without_test(experiment: Experiment) -> Experiment:
    if experiment.split is None:
        return experiment
    return experiment.but(split=WithoutTest(experiment.split))
