"""Giving a rival its best settings, for each goal of a race, from one grid of runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from workbook.atlas.bench import SETUP_SEED, around, rate_of
from workbook.atlas.contest import Rival
from workbook.atlas.measures import Race, RunMeasure
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.experiments.experiment import Experiment
from workbook.experiments.grid import Point, SettingsGrid
from workbook.experiments.without_test import WithoutTest
from workbook.guards.trust import trusted

RUNS = 10  # for each point of a grid
WIDENINGS = 3
COARSE, FINE = 3.0, 1.44  # the steps between the rates of a grid
SEED = SETUP_SEED + 1_000_000


@trusted
@dataclass(frozen=True)
class TrainingOnly:
    """A split's training part alone. A race needs no other, and measuring them would take time."""

    whole: splits.Split

    def __call__(self, data: Dataset, seed: int, run: int) -> splits.Parts:
        train = splits.parts(self.whole, data, seed, run).train
        return splits.Parts(train, train[:0], train[:0])


class BestSettings(NamedTuple):
    experiment: Experiment  # with the chosen settings
    chosen: dict[str, object]  # for each tuned setting, its value or its label
    at_edge: tuple[str, ...] = ()  # the settings whose best value may lie outside the grid


class Tuner:
    """Trains each setting once, and judges those runs for every goal."""

    def __init__(self, measure: RunMeasure | Race) -> None:
        self.measure = measure
        self._badness: dict[Experiment, list[tuple[float, ...]]] = {}

    def choices(self, rival: Rival) -> list[BestSettings]:
        """One choice for each goal of a race, or a single one for another measure."""
        goals = range(len(self.measure.goals) if isinstance(self.measure, Race) else 1)
        settings = dict(rival.tune)
        if rate_of(rival.experiment) and not rival.keep_rate:
            settings.setdefault("rate", around(rate_of(rival.experiment), COARSE))
        if not settings:
            return [BestSettings(rival.experiment, {}) for _ in goals]
        grid = SettingsGrid(rival.experiment, settings)
        choices = [self._best_on(grid, goal) for goal in goals]
        if "rate" in settings and self.measure.sharp:
            return [self._with_finer_rate(choices[goal], goal) for goal in goals]
        return choices

    def _best_on(self, grid: SettingsGrid, goal: int) -> BestSettings:
        """The best point of the grid, which grows while that point is at its edge."""

        def badness(point: Point) -> tuple[float, ...]:
            # On a plateau an inner point is as good as any, and the grid need not grow.
            return *self._judge(grid.experiment(point), goal), len(grid.beyond(point))

        best = grid.best_point(badness, WIDENINGS)
        chosen = dict(zip(grid.axes, best, strict=True))
        return BestSettings(grid.experiment(best), chosen, tuple(grid.beyond(best)))

    def _with_finer_rate(self, coarse: BestSettings, goal: int) -> BestSettings:
        """Try a fine step down and up, and a second step on the side that is better."""

        def with_rate(rate: float) -> Experiment:
            return coarse.experiment.but(rate=rate)

        def badness(rate: float) -> tuple[float, ...]:
            return self._judge(with_rate(rate), goal)

        rate = rate_of(coarse.experiment)
        far_down, down, _, up, far_up = around(rate, FINE, steps=2)
        best = min([rate, down, up], key=badness)
        if best != rate:
            best = min([best, far_down if best == down else far_up], key=badness)
        return BestSettings(with_rate(best), coarse.chosen | {"rate": best}, coarse.at_edge)

    def _judge(self, experiment: Experiment, goal: int) -> tuple[float, ...]:
        if experiment not in self._badness:
            fewer_parts = TrainingOnly if isinstance(self.measure, Race) else WithoutTest
            runs = experiment.but(split=fewer_parts(experiment.split)).run(RUNS, SEED)
            # Where settings tie, as when no run arrives, the training error shows the way.
            last_error = float(runs.final("mse", "train").mean())
            # Where runs diverge at every rate of the grid, the way is down.
            too_high = rate_of(experiment) if runs.diverged.any() else 0.0
            means = self.measure.means(runs)
            self._badness[experiment] = [(mean, last_error, too_high) for mean in means]
        return self._badness[experiment][goal]
