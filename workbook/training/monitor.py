"""After each epoch: measure, write the log, and decide which runs go on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbook.common import Array, checks, read_only
from workbook.data.prepared import Prepared
from workbook.data.splits import PARTS
from workbook.fast.log import Log
from workbook.fast.measures import Measures
from workbook.nn.losses import AnyLoss, CrossEntropy
from workbook.training import guards
from workbook.training.objective import NetworkObjective
from workbook.training.stopping import Rule

DIVERGENCE = 1e6  # times the training error at the start
Column = tuple[str, str]  # a measure and a part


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


def columns(prepared: Prepared, loss: AnyLoss, rules: Sequence[Rule]) -> list[Column]:
    """The (measure, part) pairs that are logged, part by part, with the training MSE first."""
    parts = [part for part in PARTS if len(getattr(prepared, part))]
    measures = ["mse", "accuracy"] if prepared.train.classes else ["mse"]
    for measure, part in (rule.needs for rule in rules if hasattr(rule, "needs")):
        if part not in parts:
            raise ValueError(
                f"The stopping rule needs a {part} part, and the split leaves none. "
                "Use a split such as (0.6, 0.2, 0.2), with enough patterns."
            )
        if measure == "accuracy" and measure not in measures:
            raise ValueError("Targets that are numbers have no accuracy. Set the goal with mse=.")
        if measure == "max_error" and measure not in measures:
            measures.append(measure)
    if isinstance(loss, CrossEntropy) or hasattr(loss, "value"):
        measures.append("loss")
    return [(measure, part) for part in parts for measure in measures]


class Monitor:
    """Watches the runs of `objective`, each for at most `epochs` epochs."""

    weights: Array  # as they were at the last `end_epoch`

    def __init__(
        self,
        objective: NetworkObjective,
        prepared: Sequence[Prepared],
        rules: Sequence[Rule],
        epochs: int,
        snapshots: bool,
    ) -> None:
        runs = len(prepared)
        self.objective, self.prepared = objective, prepared
        self.last_epoch, self.keeps_snapshots = epochs, snapshots
        self.columns = columns(prepared[0], objective.loss, rules)
        names = [measure for measure, part in self.columns if part == "train"]
        parts = dict.fromkeys(part for _, part in self.columns)
        self.parts = {part: Measures(prepared, part, names, objective.dtype) for part in parts}

        self.epoch = np.full(runs, -1)
        self.live, self.diverged = np.ones(runs, bool), np.zeros(runs, bool)
        self.reached: Array | None = None  # stays None unless a rule sets a goal
        self.kept, self.kept_epoch = np.zeros(objective.shape, objective.dtype), np.zeros(runs, int)
        self.limit: Array | None = None  # the training error past which a run has diverged

        self.latest = np.zeros((len(self.columns), runs))  # after each run's last finished epoch
        self._fresh = np.zeros((len(parts), len(names), runs))  # of the present weights
        self._logged = (self.latest.T, objective.work.counts.T)
        self.log = Log(epochs, *self._logged, self.kept if snapshots else self.kept[:, :0])

        # Optimizers and rules see the counts as they change, but cannot write into them.
        self._epoch_as_float = objective.epoch[:, 0]
        objective.epoch, objective.live = read_only(objective.epoch), read_only(self.live)
        watch = _Watch(read_only(self.epoch), self.columns, self.latest)
        self.rules = [guards.decisions(rule, watch) for rule in rules]

    def end_epoch(self, weights: Array, ended: Array) -> None:
        """Record the runs that have just `ended` an epoch. The first call is for epoch 0."""
        self.weights = weights
        self.epoch += ended
        self._epoch_as_float[...] = self.epoch
        self._measure(ended)
        logged = (*self._logged, weights) if self.keeps_snapshots else self._logged
        self.log.write(self.epoch, ended, self.live, *logged)

        if self.limit is None:  # NaN and infinity are never within it
            start, largest = self.latest[0], np.finfo(float).max
            self.limit = np.where(start > 0, np.minimum(DIVERGENCE * start, largest), largest)
        sound = self.latest[0] <= self.limit
        if self.rules or self.log.furthest == self.last_epoch or not all(sound.tolist()):
            self._decide(ended.copy(), sound)

    def share_done(self) -> float:
        return self.log.furthest / self.last_epoch

    def record(self) -> Record:
        succeeded = ~self.diverged if self.reached is None else ~self.diverged & self.reached
        fates = (self.kept, self.kept_epoch, self.epoch, succeeded, self.diverged)
        return Record(*fates, *self.log.read())

    def _measure(self, ended: Array) -> None:
        # The training part goes last, so that the next update finds its forward pass done.
        for i, measures in reversed(list(enumerate(self.parts.values()))):
            measures.take(self.objective.passes, self.weights, self._fresh[i])
        np.copyto(self.latest, self._fresh.reshape(self.latest.shape), where=ended)

    def _decide(self, ended: Array, sound: Array) -> None:
        """Stop if any rule says so. Keep the weights if all rules do, or if a goal is reached."""
        stop, keep = self.epoch >= self.last_epoch, ended
        for rule in self.rules:
            decision = next(rule)
            stop = stop | (ended & decision.stop)
            keep = keep & (decision.keep | (self.epoch == 0))
            if decision.reached is not None:
                before = False if self.reached is None else self.reached
                self.reached = before | (ended & decision.reached)
        if self.reached is not None:
            keep = keep | (ended & self.reached)
        self.kept[keep], self.kept_epoch[keep] = self.weights[keep], self.epoch[keep]
        self.diverged |= ended & ~sound
        self.live &= sound & ~stop


class _Watch:
    """All that a stopping rule is given."""

    def __init__(self, epoch: Array, columns: list[Column], latest: Array) -> None:
        self.epoch = epoch
        self._seen = {c: row for c, row in zip(columns, latest, strict=True) if c[1] != "test"}

    def now(self, measure: str, part: str) -> Array:
        if (measure, part) not in self._seen:
            checks.one_of("part for a stopping rule", part, ("train", "validation"))
            checks.one_of("measure and part", (measure, part), self._seen)
        return self._seen[measure, part].copy()
