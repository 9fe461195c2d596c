"""What rivals are compared by. Every measure gives a number for each run, and lower is better."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbook.analysis.verdicts import MARGINS, Margin
from workbook.atlas.bench import Bench
from workbook.common import Array
from workbook.experiments.runs import Runs

PASSES = (3, 4, 5)  # when `early_error` looks, in passes through the training part


def _diverged(runs: Runs) -> Array:
    return runs.diverged


@dataclass(frozen=True)
class Measure:
    name: str
    margin: Margin
    of: Callable[[Runs], Array]
    guide: Callable[[Runs], Array]  # what the tuner lowers; it sees no test part
    failed: Callable[[Runs], Array] = _diverged
    sharp: bool = False  # whether it turns on the exact rate, which then gets a finer grid
    capped: bool = False  # whether a failed run's value is only the least that it would be
    tuned_as: str = ""  # measures that would choose alike share a tuning under this name


def speed(bench: Bench, currency: str = "epochs") -> Measure:
    """The geometric mean of the cost to the loose goal and the cost to the tight one."""
    goals = (bench.pilot.loose, bench.pilot.tight)

    def cost(runs: Runs) -> Array:
        return np.sqrt(_cost_to(runs, goals[0], currency) * _cost_to(runs, goals[1], currency))

    def guide(runs: Runs) -> Array:
        if (runs.history("mse", "train") > goals[0]).all():
            return np.full(len(runs), np.inf)  # the tuner then goes by the training error
        return np.log(cost(runs))

    def failed(runs: Runs) -> Array:
        return ~runs.succeeded

    name = f"{currency} to the goals"
    return Measure(
        name, MARGINS["cost"], cost, guide, failed, sharp=True, capped=True, tuned_as="speed"
    )


def training_error(bench: Bench) -> Measure:
    def share(runs: Runs) -> Array:
        return runs.final("mse", "train") / bench.no_skill

    name = "training MSE as a share of no skill"
    return Measure(name, MARGINS["no-skill share"], share, share, sharp=True)


def unseen_error(bench: Bench) -> Measure:
    """On the test part: the share of wrong classes, or the MSE as a share of the no-skill error."""

    def error(runs: Runs) -> Array:
        if bench.data.classes:
            return 1 - runs.final("accuracy", "test")
        return runs.final("mse", "test") / bench.no_skill

    def guide(runs: Runs) -> Array:
        return runs.final("mse", "validation")  # ten runs' accuracies are too coarse to choose by

    if bench.data.classes:
        return Measure("test error rate", MARGINS["accuracy"], error, guide)
    return Measure("test MSE as a share of no skill", MARGINS["no-skill share"], error, guide)


def early_error(bench: Bench) -> Measure:
    """The unseen error for equal work: its mean after 3, 4 and 5 passes' worth of patterns."""
    moments = bench.patterns * np.array(PASSES)

    def early(runs: Runs, measure: str, part: str) -> Array:
        curves = zip(runs.spent("presentations"), runs.history(measure, part), strict=True)
        means = np.array([np.interp(moments, spent, curve).mean() for spent, curve in curves])
        return np.where(runs.diverged, runs.final(measure, part), means)

    def error(runs: Runs) -> Array:
        if bench.data.classes:
            return 1 - early(runs, "accuracy", "test")
        return early(runs, "mse", "test") / bench.no_skill

    def guide(runs: Runs) -> Array:
        return early(runs, "mse", "validation")

    final = unseen_error(bench)
    return Measure(f"early {final.name}", final.margin, error, guide)


def _cost_to(runs: Runs, goal: float, currency: str) -> Array:
    """What each run had spent when its training MSE fell to `goal`, or else its whole budget.

    Whole epochs are too coarse for an easy table, so the curve is read between them.
    """
    costs = []
    for errors, spent in zip(runs.history("mse", "train"), runs.spent(currency), strict=True):
        arrived = np.flatnonzero(errors[1:] <= goal)
        if not arrived.size:
            costs.append(spent[1] * runs.experiment.epochs)
            continue
        epoch = arrived[0] + 1
        before, after, wanted = np.log(np.maximum([*errors[epoch - 1 : epoch + 1], goal], 1e-300))
        share = (before - wanted) / (before - after) if before > wanted else 0.0
        costs.append(spent[epoch - 1] + share * (spent[epoch] - spent[epoch - 1]))
    return np.maximum(costs, 0.01)  # a start that meets the goal by luck still needs a logarithm
