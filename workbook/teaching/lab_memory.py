"""What labs remember of their runs. Any cell may change what a lab uses, so any cell ends it."""

from contextlib import AbstractContextManager

from IPython.core.getipython import get_ipython

from workbook.experiments import memory

_era = 0
_runs = memory.Memory()  # one for all labs, so that one bound holds for the kernel


def era() -> int:
    """A number that changes whenever a cell starts or ends."""
    return _era


def remembering() -> AbstractContextManager[None]:
    """Inside this block, a training that a lab has done in this era is not done again."""
    shell = get_ipython()
    if shell and forget not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("pre_run_cell", forget)
        shell.events.register("post_run_cell", forget)
    return memory.remembering(_runs)


def forget(cell: object = None) -> None:
    global _era, _runs
    _era += 1
    _runs = memory.Memory()  # not the old one cleared: training in hand would still add to it
