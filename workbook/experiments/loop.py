"""The training loop. There is only this one, and it knows no method by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbook.common import Array
from workbook.common.streams import stream
from workbook.data.present import Fixed, Shuffled, Training
from workbook.experiments.feed import Feed
from workbook.experiments.monitor import Monitor, Record
from workbook.experiments.network_error import NetworkError
from workbook.experiments.prepared import network_for, prepare_all

if TYPE_CHECKING:
    from workbook.experiments.experiment import Experiment

Trained = tuple[Record, list[list[Array]] | None]  # and the rows presented, for snapshots


@np.errstate(all="ignore")  # a run that overflows is flagged as diverged, not warned about
def train_block(
    experiment: Experiment,
    seed: int,
    runs: Sequence[int],
    snapshots: bool,
    report: Callable[[float], None] = lambda share: None,
) -> Trained:
    """Train the runs with these numbers together, as the rows of one array of weights."""
    prepared = prepare_all(experiment, seed, runs)
    network = network_for(experiment, prepared[0])
    objective = NetworkError(experiment, network, seed, runs)
    monitor = Monitor(experiment, prepared, objective, snapshots)
    weights = np.stack([objective._start(stream(seed, run, "init")) for run in runs])

    def outputs(i: int) -> Array:  # for an order that looks at how run i is doing
        objective.work.inspected[i] += len(prepared[i].train)
        o = objective.outputs(weights, monitor.parts["train"].stack)
        return o[i, :, : len(prepared[i].train)].T.copy()

    parts = [
        Training(prepared[i].train, t, experiment.epochs, partial(outputs, i), seed, runs[i])
        for i, t in enumerate(monitor.parts["train"].targets)
    ]
    order = experiment.presentation or (Fixed() if experiment.batch is None else Shuffled())
    feed = Feed(order, parts, monitor.parts["train"].stack, experiment.batch, snapshots)

    ended = monitor.live.copy()
    monitor.end_epoch(weights, ended)
    updates = _endless(experiment.optimizer, weights, objective)
    while np.count_nonzero(monitor.live):
        batches, ended = feed.until_an_epoch_ends(ended, monitor.live)
        for objective.batch in batches:
            weights = next(updates)
            objective.work.count_update()
            report(monitor.furthest / experiment.epochs)
        monitor.end_epoch(weights, ended)
    return monitor.record(), feed.presented


def _endless(optimizer: Callable, weights: Array, objective: NetworkError) -> Iterator[Array]:
    updates = optimizer(weights, objective)
    if isinstance(updates, Iterator):
        yield from updates
    raise ValueError(
        "The optimizer stopped before training did. Write it as a generator: "
        "`while True:`, and `yield weights` after each update."
    )
