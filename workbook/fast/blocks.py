"""Sharing runs out in blocks that fit the processor's cache, its cores and the memory limit.

Run i draws only on the seed and on i, so the sharing changes nothing but the speed.
"""

import math
from itertools import pairwise
from typing import NamedTuple

from workbook.common import machine

CACHE = 8e6  # bytes that one update of a block should touch, at most
BLOCK = 1e8  # bytes that a block should hold, unless its updates are tiny
TINY = 2e5  # with fewer bytes in an update, Python costs more than the arithmetic
WORTH_A_THREAD = 8e5  # with fewer bytes in an update, threads only queue for Python's lock
MOST_THREADS = 4
CORES = machine.cores()


class Sharing(NamedTuple):
    blocks: list[range]
    threads: int


def share_out(runs: int, signals: float, weights: float, held: float, in_threads: bool) -> Sharing:
    """Each run has so many bytes of `signals` in an update, of `weights`, and `held` in all."""
    limit = machine.memory_limit()
    update = signals + 8 * weights  # the optimizer has several arrays like the weights
    parallel = signals + 2 * weights  # but its calls are short, and so mostly Python's
    threads = int(min(runs * parallel // WORTH_A_THREAD, limit // held, runs, CORES, MOST_THREADS))
    threads = max(threads, 1) if in_threads else 1
    # Every block pays Python for every update, so on-line runs stay together while there is room.
    wanted = max(TINY // update, min(CACHE // update, BLOCK // held))
    most = max(1, min(wanted, limit / 4 // (threads * held)))
    count = min(runs, threads * math.ceil(runs / most / threads))
    # The larger blocks come first: two threads that take 8, 8, 7 and 7 runs in turn end together.
    size, larger = divmod(runs, count)
    starts = [i * size + min(i, larger) for i in range(count + 1)]
    return Sharing([range(start, stop) for start, stop in pairwise(starts)], threads)
