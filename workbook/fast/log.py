"""Writing down every epoch of every run, by slices for as long as the runs keep in step."""

import numpy as np

from workbook.common import Array


class Log:
    """Some arrays of (runs, ...), as they were after each epoch."""

    def __init__(self, epochs: int, *like: Array) -> None:
        self._pages = [np.zeros((epochs + 1, *array.shape), array.dtype) for array in like]
        self.in_step = True  # whether the live runs have always ended their epochs together
        self.furthest = -1  # the epochs of the run that is ahead

    def write(self, epoch: Array, ended: Array, live: Array, *arrays: Array) -> None:
        """Log the runs that have just `ended` their `epoch`."""
        self.in_step = self.in_step and ended.tobytes() == live.tobytes()
        if self.in_step:  # what this writes for the runs that have stopped is never read
            self.furthest += 1
            for page, array in zip(self._pages, arrays, strict=False):
                page[self.furthest] = array
        else:
            self.furthest = int(epoch.max())
            for page, array in zip(self._pages, arrays, strict=False):
                page[epoch[ended], ended] = array[ended]

    def read(self) -> list[Array]:
        """Each array's history, (runs, epochs + 1, ...), as far as any run came."""
        return [page[: self.furthest + 1].swapaxes(0, 1) for page in self._pages]
