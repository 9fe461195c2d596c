"""From each run's presentation order to batches that all runs take together.

Every run gets a real batch at every update. A run with fewer patterns is not made to wait:
it ends its epoch sooner and starts the next.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from workbook.common import Array
from workbook.data.present.training import Order, Shown, Training
from workbook.experiments.stack import Stack, real_patterns


class Feed:
    def __init__(
        self, order: Order, parts: Sequence[Training], whole: Stack, batch: int | None, log: bool
    ) -> None:
        self.parts, self.whole, self.batch = parts, whole, batch
        self.orders: dict[int, Iterator[Array | Shown]] = {  # those that have not ended
            run: iter(order(part)) for run, part in enumerate(parts)
        }
        self.shown: dict[int, tuple[Array, Array | None]] = {}  # each run's rows, and new inputs
        self.plain = [True] * len(parts)  # whose epoch, if any, is its training part as it is
        self.presented: list[list[Array]] | None = [[] for _ in parts] if log else None
        self.sizes = np.zeros(len(parts), int)  # patterns in each run's epoch
        self.done = np.zeros(len(parts), int)  # how many of them it has had
        self.stale: set[int] = set()  # the runs whose epoch is not yet in `x` and `t`
        self.x = np.ones((len(parts), 0, whole.x.shape[1]), whole.x.dtype)
        self.t = np.zeros((len(parts), 0, whole.t.shape[1]), whole.x.dtype)

    def until_an_epoch_ends(self, starting: Array, live: Array) -> tuple[list[Stack], Array]:
        """The next batches, and the runs whose epoch ends with the last of them.

        The `starting` runs begin a new epoch. Runs that are not `live` get anything.
        """
        if self.orders or self.presented:
            for run in np.flatnonzero(starting & live).tolist():
                self._begin_epoch(run)
        if self.batch is None and all(self.plain):  # plain batch learning copies nothing
            return [self.whole], live.copy()

        self.done[starting | ~live] = 0
        left = np.maximum(self.sizes - self.done, 1)
        width = int(min(self.batch or self.sizes.max(), self.sizes.max()))
        updates = -(-left[live].min() // width)
        x, t = self._next_patterns(updates, width)
        sizes = np.clip(left - width * np.arange(updates)[:, None], 1, width)
        self.done += updates * width
        batches = [Stack(*batch, None) for batch in zip(x, t, sizes, strict=True)]
        batches[-1] = batches[-1]._replace(real=real_patterns(sizes[-1], width))
        return batches, live & (self.done >= self.sizes)

    def _begin_epoch(self, run: int) -> None:
        part = self.parts[run]
        epoch = next(self.orders[run], None) if run in self.orders else None
        if epoch is not None:
            rows, x = self.shown[run] = _checked(epoch, part)
            self.sizes[run] = len(rows)
            whole = self.batch is None and x is None
            self.plain[run] = whole and np.array_equal(rows, np.arange(len(part)))
            self.stale.add(run)
        elif self.sizes[run] == 0:
            raise ValueError("The presentation order yields nothing. Yield each epoch's rows.")
        else:
            self.orders.pop(run, None)  # the order has ended, so its last epoch repeats
        if self.presented:
            self.presented[run].append(part.data.rows[self.shown[run][0]])

    def _next_patterns(self, updates: int, width: int) -> tuple[Array, Array]:
        """Inputs and targets of the next batches, (updates, runs, units, width)."""
        if (more := self.sizes.max() - self.x.shape[1]) > 0:
            self.x = np.pad(self.x, [(0, 0), (0, more), (0, 0)], constant_values=1)
            self.t = np.pad(self.t, [(0, 0), (0, more), (0, 0)])
        while self.stale:
            run = self.stale.pop()
            rows, x = self.shown[run]
            part = self.parts[run]
            self.x[run, : len(rows), :-1] = part.data.x.take(rows, axis=0) if x is None else x
            self.t[run, : len(rows)] = part.t.take(rows, axis=0)
        runs, room = self.x.shape[:2]
        places = np.minimum(self.done[:, None] + np.arange(updates * width), room - 1)
        places = (places + room * np.arange(runs)[:, None]).reshape(runs, updates, width)
        x, t = (a.reshape(runs * room, -1).take(places.swapaxes(0, 1), 0) for a in (self.x, self.t))
        return x.mT, t.transpose(0, 3, 1, 2).copy().swapaxes(1, 2)  # in memory, as the outputs


def _checked(epoch: Array | Shown, part: Training) -> tuple[Array, Array | None]:
    rows = np.asarray(epoch.rows if isinstance(epoch, Shown) else epoch)
    if rows.dtype == bool:
        if rows.shape != (len(part),):
            raise ValueError(f"A mask of rows needs one value for each of {len(part)} patterns.")
        rows = np.flatnonzero(rows)
    if rows.size == 0:
        raise ValueError("The presentation order gave an empty epoch. Yield at least one row.")
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(part):
        raise ValueError(f"A presentation order must yield row numbers from 0 to {len(part) - 1}.")
    x = epoch.x if isinstance(epoch, Shown) else None
    if x is not None and np.shape(x) != (len(rows), part.data.x.shape[1]):
        raise ValueError(f"Shown inputs have shape {np.shape(x)}. Give one pattern for each row.")
    return rows.copy(), x
