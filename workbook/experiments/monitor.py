"""After each epoch: measure, write the log, and decide which runs go on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from workbook.common import Array, checks
from workbook.data.splits import PARTS
from workbook.experiments.measures import Measures
from workbook.experiments.network_error import NetworkError
from workbook.experiments.prepared import Prepared
from workbook.training.stopping import Decision

if TYPE_CHECKING:
    from workbook.experiments.experiment import Experiment

DIVERGENCE = 1e6  # times the training error at the start


class Record(NamedTuple):
    """What became of some runs. A log's rows past a run's last epoch mean nothing."""

    weights: Array  # (runs, n_weights)
    kept_epoch: Array  # (runs,): the epoch after which `weights` were kept
    epochs: Array  # (runs,): finished
    succeeded: Array  # (runs,)
    diverged: Array  # (runs,)
    scores: Array  # (runs, epochs + 1, columns), for `columns(...)`
    counts: Array  # (runs, epochs + 1, 4), those of `Work`
    snapshots: Array  # (runs, epochs + 1, n_weights), or with no weights if not asked for


def columns(experiment: Experiment, prepared: Prepared) -> list[tuple[str, str]]:
    """The (measure, part) pairs that are logged, with the training error first."""
    needs = [rule.needs for rule in experiment.rules if hasattr(rule, "needs")]
    parts = [part for part in PARTS if len(getattr(prepared, part))]
    measures = ["mse", "accuracy"] if experiment.data.classes else ["mse"]
    for measure, part in needs:
        if part not in parts:
            raise ValueError(
                f"The stopping rule needs a {part} part, and the split leaves none. "
                "Use a split such as (0.6, 0.2, 0.2), with enough patterns."
            )
        if measure == "accuracy" and measure not in measures:
            raise ValueError("Targets that are numbers have no accuracy. Set the goal with mse=.")
    measures += ["max_error"] * any(measure == "max_error" for measure, _ in needs)
    return [(measure, part) for part in parts for measure in measures]


class Monitor:
    def __init__(
        self, experiment: Experiment, prepared: Sequence[Prepared], error: NetworkError, keep: bool
    ) -> None:
        runs, n_weights = error.shape
        self.error, self.last_epoch = error, experiment.epochs
        self.columns = columns(experiment, prepared[0])
        parts = dict.fromkeys(part for _, part in self.columns)
        self.parts = {part: Measures(prepared, part, error.dtype) for part in parts}
        self.epoch, self.kept_epoch = np.full(runs, -1), np.zeros(runs, int)
        self.live, self.diverged = np.ones(runs, bool), np.zeros(runs, bool)
        self.reached: Array | None = None  # stays None unless a rule sets a goal
        self.kept = np.zeros(error.shape, error.dtype)
        self.latest = np.zeros((len(self.columns), runs))
        rows = (runs, experiment.epochs + 1)
        self.scores = np.zeros((*rows, len(self.columns)))
        self.counts = np.zeros((*rows, 4), np.int64)
        self.snapshots = np.zeros((*rows, n_weights * keep), error.dtype)
        self.rules = [rule(self) for rule in experiment.rules]
        self.limit: Array | None = None
        self.furthest, self.in_step = -1, True

    def now(self, measure: str, part: str) -> Array:
        """For stopping rules: a measure of each run after its last finished epoch."""
        checks.one_of("part for a stopping rule", part, ("train", "validation"))
        checks.one_of("measure and part", (measure, part), self.columns)
        return self.latest[self.columns.index((measure, part))].copy()

    def end_epoch(self, weights: Array, ended: Array) -> None:
        """Record the runs that have just `ended` an epoch. The first call is for epoch 0."""
        self.epoch += ended
        self.error.epoch[:, 0] = self.epoch
        self.in_step &= ended.tobytes() == self.live.tobytes()
        self.furthest = self.furthest + 1 if self.in_step else int(self.epoch.max())
        self._measure_and_log(weights, ended)
        if self.limit is None:  # NaN and infinity are never within it
            start, largest = self.latest[0], np.finfo(float).max
            self.limit = np.where(start > 0, np.minimum(DIVERGENCE * start, largest), largest)
        sound = self.latest[0] <= self.limit
        going = sound & (self.epoch < self.last_epoch)
        if not self.rules and np.count_nonzero(going) == len(going):
            return  # the usual epoch: nothing to decide
        stop, keep = self._decide(ended)
        self.kept[keep], self.kept_epoch[keep] = weights[keep], self.epoch[keep]
        self.diverged |= ended & ~sound
        self.live &= going & ~stop

    def record(self) -> Record:
        succeeded = ~self.diverged & (True if self.reached is None else self.reached)
        logs = (
            log[:, : self.epoch.max() + 1] for log in (self.scores, self.counts, self.snapshots)
        )
        return Record(self.kept, self.kept_epoch, self.epoch, succeeded, self.diverged, *logs)

    def _measure_and_log(self, weights: Array, ended: Array) -> None:
        # While the live runs end their epochs together, slices serve, and they are faster.
        runs: Any = slice(None) if self.in_step else np.flatnonzero(ended)
        at = runs, (self.furthest if self.in_step else self.epoch[runs])
        # The training part goes last, so that the next update finds its forward pass done.
        for part, measures in reversed(self.parts.items()):
            outputs = self.error.outputs(weights, measures.stack)
            for column, (measure, of) in enumerate(self.columns):
                if of == part:
                    self.latest[column, runs] = getattr(measures, measure)(outputs)[runs]
        self.scores[at], self.counts[at] = self.latest.T[runs], self.error.work.counts.T[runs]
        if self.snapshots.size:
            self.snapshots[at] = weights[runs]

    def _decide(self, ended: Array) -> tuple[Array, Array]:
        """Stop if any rule says so. Keep the weights if all rules do, or if a goal is reached."""
        stop, keep = np.zeros_like(ended), ended
        for rule in self.rules:
            decision = next(rule)
            decision = decision if isinstance(decision, Decision) else Decision(decision)
            stop, keep = stop | (ended & decision.stop), keep & (decision.keep | (self.epoch == 0))
            if decision.reached is not None:
                before = False if self.reached is None else self.reached
                self.reached = before | (ended & decision.reached)
        return stop, keep if self.reached is None else keep | (ended & self.reached)
