"""Sharing runs out in blocks: over the processor's cache, its cores, or an executor.

Run i draws only on the seed and on i, so the sharing changes nothing but the speed.
"""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Executor, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from workbook.common import checks
from workbook.common.progress import Bar, progress
from workbook.experiments.loop import Trained, train_block
from workbook.experiments.monitor import columns
from workbook.experiments.prepared import network_for, prepare
from workbook.experiments.runs import Runs
from workbook.nn.network import Network

if TYPE_CHECKING:
    from workbook.experiments.experiment import Experiment

CACHE = 8e6  # bytes that one update of a block should touch, at most
BLOCK = 1e8  # bytes that a block should hold, unless its updates are tiny
TINY = 2e5  # with fewer bytes in an update, Python costs more than the arithmetic
WORTH_A_THREAD = 1e6  # with fewer bytes in an update, threads only queue for Python's lock
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Plan(NamedTuple):
    network: Network
    columns: list[tuple[str, str]]
    blocks: list[range]
    threads: int
    result_bytes: float


def train(
    experiments: Sequence[Experiment],
    runs: int,
    seed: int,
    snapshots: bool,
    executor: Executor | None,
) -> list[Runs]:
    checks.whole("runs", runs)
    checks.whole("seed", seed, at_least=0)
    plans = [plan(experiment, runs, seed, snapshots) for experiment in experiments]
    cure = "Use fewer runs, epochs or hidden units, or no snapshots."
    checks.fits_in_memory(sum(p.result_bytes for p in plans), "The results", cure)
    jobs = [
        [partial(train_block, experiment, seed, block, snapshots) for block in p.blocks]
        for experiment, p in zip(experiments, plans, strict=True)
    ]
    with progress() as bar:
        if executor is not None:
            trained = _elsewhere(jobs, executor, bar)
        else:
            trained = [
                _here(blocks, p.threads, lambda share, i=i: bar((i + share) / len(jobs)))
                for i, (blocks, p) in enumerate(zip(jobs, plans, strict=True))
            ]
    return [
        Runs(experiment, seed, p.network, p.columns, blocks)
        for experiment, p, blocks in zip(experiments, plans, trained, strict=True)
    ]


def plan(experiment: Experiment, runs: int, seed: int, snapshots: bool) -> Plan:
    """Prepare one run, which finds bad settings before any training, and size the blocks by it."""
    first = prepare(experiment, seed, 0)
    network, logged = network_for(experiment, first), columns(experiment, first)
    number, weights = np.dtype(experiment.dtype).itemsize, network.n_weights
    pattern = network.sizes[0] + 2 * sum(network.sizes[1:])  # the inputs, each unit's o and δ
    batch = min(experiment.batch or len(first.train), len(first.train))
    update = number * (batch * pattern + 8 * weights)
    held = len(experiment.data) * (number * 2 * pattern + 24 * network.sizes[0])
    held += 24 * number * weights
    checks.fits_in_memory(held, "One run", "Use fewer hidden units, inputs or patterns.")

    threads = int(np.clip(runs * update // WORTH_A_THREAD, 1, min(CORES, runs, 4)))
    # Every block pays Python for every update, so on-line runs stay together while there is room.
    together = min(TINY // update, checks.memory_limit() / 4 // (threads * held))
    most = max(1, together, min(CACHE // update, BLOCK // held))
    count = min(runs, threads * math.ceil(runs / most / threads))
    epoch = 8 * (len(logged) + 4) + snapshots * (number * weights + 8 * len(first.train))
    result_bytes = 2 * runs * (number * weights + (experiment.epochs + 1) * epoch)
    checks.fits_in_memory(result_bytes, "The results", "Use fewer runs or epochs, or no snapshots.")
    blocks = [range(runs * i // count, runs * (i + 1) // count) for i in range(count)]
    return Plan(network, logged, blocks, threads, result_bytes)


def _here(jobs: Sequence[Any], threads: int, bar: Any) -> list[Trained]:
    shares, cancelled = [0.0] * len(jobs), False

    def report(job: int, share: float) -> None:
        if cancelled:
            raise CancelledError
        shares[job] = share

    # BLAS's own threads lose on matrices this small, and would fight with ours.
    with _blas().limit(limits=1):
        if threads == 1:
            return [job(lambda s, i=i: bar((i + s) / len(jobs))) for i, job in enumerate(jobs)]
        with ThreadPoolExecutor(threads) as pool:
            try:
                futures = [pool.submit(job, partial(report, i)) for i, job in enumerate(jobs)]
                _await(futures, lambda: bar(sum(shares) / len(jobs)))
                return [future.result() for future in futures]
            finally:  # after an interrupt or an error, every thread ends at its next update
                cancelled = True
                pool.shutdown(cancel_futures=True)


def _elsewhere(jobs: Sequence[Sequence[Any]], executor: Executor, bar: Bar) -> list[list[Trained]]:
    futures = [[executor.submit(job) for job in blocks] for blocks in jobs]
    every = [future for blocks in futures for future in blocks]
    try:
        _await(every, lambda: bar(sum(future.done() for future in every) / len(every)))
        return [[future.result() for future in blocks] for blocks in futures]
    finally:
        for future in every:
            future.cancel()


def _await(futures: Sequence[Any], show: Any) -> None:
    """Wait in short naps, so that the bar moves and an interrupt gets through."""
    while True:
        done, waiting = wait(futures, timeout=0.1, return_when=FIRST_EXCEPTION)
        for future in done:
            future.result()
        if not waiting:
            return
        show()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
