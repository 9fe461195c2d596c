"""Doing jobs side by side, in threads or on an executor, so that an interrupt ends them all."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_EXCEPTION,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

T = TypeVar("T")
Report = Callable[[float], None]  # takes the share of the work that is done


def in_threads(jobs: Sequence[Callable[[Report], T]], threads: int, bar: Report) -> list[T]:
    """The results of the jobs, which report how far they are."""
    shares = [0.0] * len(jobs)
    cancelled = False

    def report_here(job: int, share: float) -> None:
        bar((job + share) / len(jobs))

    def report_from_thread(job: int, share: float) -> None:
        if cancelled:
            raise CancelledError
        shares[job] = share

    with one_blas_thread():
        if threads == 1:
            return [job(partial(report_here, i)) for i, job in enumerate(jobs)]
        pool = ThreadPoolExecutor(threads)
        try:
            futures = [
                pool.submit(job, partial(report_from_thread, i)) for i, job in enumerate(jobs)
            ]
            return _results(futures, lambda: bar(sum(shares) / len(jobs)))
        finally:  # after an interrupt or an error, every thread ends at its next update
            cancelled = True
            pool.shutdown(wait=False, cancel_futures=True)


def on_executor(jobs: Sequence[Callable[[Report], T]], executor: Executor, bar: Report) -> list[T]:
    """The same on the user's processes or cluster, where only finished jobs can be counted."""
    futures = [executor.submit(partial(_alone, job)) for job in jobs]
    try:
        return _results(futures, lambda: bar(sum(f.done() for f in futures) / len(futures)))
    finally:
        for future in futures:
            future.cancel()


def _alone(job: Callable[[Report], T]) -> T:
    with one_blas_thread():
        return job(lambda share: None)


def _results(futures: Sequence[Future[T]], show_progress: Callable[[], None]) -> list[T]:
    """Wait in short naps, so that the bar moves and an interrupt gets through."""
    while True:
        done, waiting = wait(futures, timeout=0.1, return_when=FIRST_EXCEPTION)
        for future in done:
            future.result()
        if not waiting:
            return [future.result() for future in futures]
        show_progress()


_limiting = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads lose on matrices this small, and would fight with ours.

    Their number is set for the whole process. So of trainings that overlap, only the first sets
    and restores it: a second would note the first one's limit as the number to go back to.
    """
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _limiting.release()


@cache
def _blas() -> ThreadpoolController:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
