"""What labs remember of their runs. Any cell may change what a lab uses, so any cell ends it."""

from contextlib import AbstractContextManager, nullcontext

from IPython.core.getipython import get_ipython

_era = 0


def era() -> int:
    """A number that changes whenever a cell starts or ends."""
    return _era


def remembering() -> AbstractContextManager[object]:
    """Inside this block, a training that a lab has done in this era is not done again."""
    shell = get_ipython()
    if shell and forget not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("pre_run_cell", forget)
        shell.events.register("post_run_cell", forget)
    return nullcontext()


def forget(cell: object = None) -> None:
    global _era
    _era += 1
