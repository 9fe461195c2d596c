"""Computing many cells: here or on an executor, and going on after an interruption."""

from __future__ import annotations

import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import closing, suppress
from contextvars import Context
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from workbook import __version__
from workbook.atlas import fingerprint, store
from workbook.atlas.bench import SETUP_SEED, Bench
from workbook.atlas.cell import Cell
from workbook.atlas.contest import REGISTERED, Rule
from workbook.atlas.protocol import Protocol
from workbook.common import checks
from workbook.common.files import write_whole
from workbook.common.machine import cores
from workbook.common.progress import progress
from workbook.data.dataset import Dataset
from workbook.data.splits import Split
from workbook.experiments.parting import parting


class CellJob(NamedTuple):
    """One cell to compute."""

    rule: Rule
    table: str
    data: Dataset
    recipe: str
    runs: int
    seed: int


def jobs_for(
    rules: Iterable[Rule], tables: Mapping[str, Dataset], runs: int, seed: int
) -> list[CellJob]:
    checks.whole("runs", runs)
    checks.whole("seed", seed, at_least=0)
    if SETUP_SEED <= seed < 1.01 * SETUP_SEED:
        raise ValueError(f"Seeds just past {SETUP_SEED:,} are kept for tuning. Take another.")
    for name, data in tables.items():
        if not isinstance(data, Dataset):
            raise ValueError(f"{name!r} is not a Dataset. Make one with wb.read_table.")
    jobs = []
    for rule in rules:
        for recipe in rule.recipes:
            jobs += [CellJob(rule, name, data, recipe, runs, seed) for name, data in tables.items()]
    return jobs


def do(job: CellJob) -> Cell:
    # A student's rule may be edited between two calls, so nothing of it is remembered.
    make = _shared_protocol if job.rule in REGISTERED else _protocol
    return make(job.data, parting(job.data).split, job.recipe, job.runs, job.seed).cell(
        job.rule, job.table
    )


def finished(jobs: Sequence[CellJob], executor: Executor | None) -> Iterator[tuple[int, Cell]]:
    """Each job's position and its cell, as they come.

    Cells wait in the user's cache until all are done, so the same call goes on where it stopped.
    """
    files = [_waiting_place(job) for job in jobs]
    waiting = {}
    for number, file in enumerate(files):
        if cell := _read(file):
            yield number, cell
        else:
            waiting[number] = jobs[number]
    with closing(_computed(waiting, executor)) as computed:
        for number, cell in computed:
            _write(files[number], cell)
            yield number, cell
    for file in filter(None, files):
        with suppress(OSError):
            file.unlink()


def all_cores() -> Executor:
    """A process for each core. Cells are mostly Python, which threads could not share out."""
    workers = min(cores(), 61)  # Windows allows no more
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _end_with_parent)


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    threading.Thread(target=watch, daemon=True).start()


def _computed(
    jobs: Mapping[int, CellJob], executor: Executor | None
) -> Generator[tuple[int, Cell], None, None]:
    if executor is None:
        for number, job in jobs.items():
            yield number, _quietly(job)
        return
    futures = {executor.submit(_quietly, job): number for number, job in jobs.items()}
    try:
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        for future in futures:
            future.cancel()


def _quietly(job: CellJob) -> Cell:
    """The bar counts cells, so the trainings inside one report to a bar that is never shown."""

    def work() -> Cell:
        with progress(lambda share: None):
            return do(job)

    return Context().run(work)


def _protocol(data: Dataset, split: Split, recipe: str, runs: int, seed: int) -> Protocol:
    """`split` keeps apart equal tables whose rows were said to belong together in other ways."""
    return Protocol(Bench(data, recipe), runs, seed)


_shared_protocol = lru_cache(64)(_protocol)  # both panels under both recipes


def _waiting_place(job: CellJob) -> Path | None:
    if job.rule not in REGISTERED:
        return None
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    made_by = (fingerprint.of_rule(job.rule), fingerprint.of_table(job.data), job.table)
    asked = (parting(job.data).words, job.recipe, job.runs, job.seed, __version__)
    return home / "workbook" / "atlas" / f"{job.rule.id}-{fingerprint.digest(made_by, asked)}.json"


def _read(file: Path | None) -> Cell | None:
    if file is not None:
        with suppress(OSError, ValueError, KeyError, TypeError):  # then it is computed again
            return store.from_json(json.loads(file.read_bytes()))
    return None


def _write(file: Path | None, cell: Cell) -> None:
    if file is not None:
        with suppress(OSError):  # without a cache, only the going on is lost
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, store.as_json(cell).encode())
