"""The feed asks each run's presentation order for its epochs, and deals them out in batches."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbook.common import Array, read_only
from workbook.data.dataset import Dataset
from workbook.data.present import Shuffled
from workbook.data.present.training import Order, Training
from workbook.fast.gather import Gatherer
from workbook.fast.stack import Stack
from workbook.training import guards
from workbook.training.monitor import Monitor


class Feed:
    """Without an `order`, batches are shuffled. `table` is the data that the parts came from."""

    def __init__(
        self, order: Order | None, batch: int | None, table: Dataset, monitor: Monitor
    ) -> None:
        self.parts = [run.train for run in monitor.prepared]
        self.orders: dict[int, Iterator[tuple[Array, Array | None]]] = {}  # those that go on
        if order is None and batch is not None:
            order = Shuffled()
        if order is not None:
            for row in range(len(self.parts)):
                self.orders[row] = guards.epochs(order, _training(row, table, monitor))
        inputs, whole = [part.x for part in self.parts], monitor.parts["train"]
        self.gatherer = Gatherer(inputs, whole.targets, whole.stack, batch)
        self.starting = np.ones(len(self.parts), bool)  # the runs that are to begin an epoch
        self.keeps_rows = monitor.keeps_snapshots
        self.presented: list[list[Array]] = [[] for _ in self.parts]  # each epoch's table rows

    def next_batches(self, live: Array) -> tuple[list[Stack], Array]:
        """The next batches, and the runs whose epoch ends with the last of them."""
        if self.orders or self.keeps_rows:
            for row in np.flatnonzero(self.starting & live).tolist():
                self._begin_epoch(row)
        batches, self.starting = self.gatherer.until_an_epoch_ends(self.starting, live)
        return batches, self.starting

    def _begin_epoch(self, row: int) -> None:
        epoch = next(self.orders[row], None) if row in self.orders else None
        if epoch is None:  # the last epoch repeats; with no order at all, that is the whole part
            self.orders.pop(row, None)
            if self.keeps_rows:
                so_far = self.presented[row]
                so_far.append(so_far[-1] if so_far else self.parts[row].rows)
            return
        rows, x = epoch
        self.gatherer.set_epoch(row, rows, x)
        if self.keeps_rows:
            self.presented[row].append(read_only(self.parts[row].rows[rows]))


def _training(row: int, table: Dataset, monitor: Monitor) -> Training:
    """What the order of one run can see."""
    return Training(
        data=monitor.prepared[row].train,
        t=read_only(monitor.parts["train"].targets[row]),
        epochs=monitor.last_epoch,
        outputs=partial(_outputs, row, monitor),
        seed=monitor.objective.seed,
        run=monitor.objective.runs[row],
        weights=lambda: monitor.weights[row].copy(),
        network=monitor.objective.network,
        table=table,
    )


def _outputs(row: int, monitor: Monitor, x: Array | None = None) -> Array:
    """One run's outputs now, for its training patterns or for `x`. They go on its bill."""
    objective = monitor.objective
    if x is None:  # the monitor has just made this pass
        whole = monitor.parts["train"].stack
        o = objective.passes.forward(monitor.weights, whole).o[row, :, : whole.sizes[row]].T.copy()
    else:
        o = objective.network.predict(monitor.weights[row].astype(float), x)
    objective.work.inspected[row] += o.size // o.shape[-1]
    return o
