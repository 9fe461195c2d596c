"""Running a chapter in a fresh kernel, and reading the records that its cells leave."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from workbook.publishing import chapters
from workbook.teaching.records import MIME

# What a lab, a figure, a claim or an exercise has recorded, as JSON. Each kind has its own keys.
CellRecord = dict[str, Any]


@dataclass(frozen=True)
class Executed:
    """A notebook with its outputs. The file that it came from is never written to."""

    path: Path
    notebook: NotebookNode
    failure: str | None  # which cell failed and why, in one line

    def records(self, *kinds: str) -> list[CellRecord]:
        """What labs, figures, claims and exercises recorded, each with the index of its `cell`."""
        return [
            {**output["data"][MIME], "cell": index}
            for index, cell in enumerate(self.notebook.cells)
            for output in cell.get("outputs", ())
            if output.get("data", {}).get(MIME, {}).get("kind") in kinds
        ]


def read(path: Path) -> NotebookNode:
    """The notebook in a file. Any other content raises a ValueError."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise ValueError(
            f"{path} is not a Jupyter notebook. Save it again from JupyterLab."
        ) from None


def execute(
    path: Path,
    settings: Mapping[str, str] | None = None,
    then: str = "",
    first: str = "",
    after_cell: Callable[[NotebookNode], None] = lambda cell: None,
) -> Executed:
    """Run a notebook in its own folder, with `settings` as environment variables.

    `then` is code for one more cell at the end, and `first` a line to run before the first cell.
    """
    notebook, failure = read(path), None
    if then:
        notebook.cells.append(nbformat.v4.new_code_cell(then))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []  # saved outputs must not pass for new ones if a cell fails
    started: list[int] = []
    # With no folders to search, "python3" is this very Python, whatever kernels are installed.
    specs = KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs),
        store_widget_state=False,
        record_timing=False,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
        on_cell_executed=lambda cell, **_: after_cell(cell),
        extra_arguments=["--log-level=ERROR", f"--IPKernelApp.exec_lines={first or 'pass'}"],
    )
    env = {**os.environ, "WORKBOOK_STRICT": "0", **(settings or {})}
    try:
        with stopped_by_sigterm():
            _run(client, env)
    except CellExecutionError as error:
        failure = _failure(path, started[-1], f"{error.ename}: {error.evalue}")
    except DeadKernelError:
        failure = _failure(path, started[-1], "the kernel died, perhaps for lack of memory")
    broken = Executed(path, notebook, None).records("error")
    if broken and not failure:
        failure = _failure(path, broken[0]["cell"], broken[0]["message"])
    return Executed(path, notebook, failure)


def execute_all(
    paths: Sequence[Path],
    settings: Mapping[str, str] | None = None,
    then: str = "",
    first: str = "",
) -> Iterator[Executed]:
    """Run notebooks in turn, telling the terminal how far it is and which cells failed."""
    for path in paths:
        read(path)  # a file that is no notebook is refused before any work is done
    for number, path in enumerate(paths, 1):
        announce(number, paths)
        executed = execute(path, settings, then, first)
        if executed.failure:
            print(executed.failure, file=sys.stderr)
        yield executed


def in_kernel(module: str) -> str:
    """Code for a module that binds no name, so that the chapter's own names notice nothing."""
    return f"__import__('importlib').import_module({module!r})"


def announce(number: int, paths: Sequence[Path], doing: str = "Running") -> None:
    """Say which notebook runs next, and whose it is: a copy has the same name as the original."""
    path = paths[number - 1]
    source = "as shipped" if path.parent == chapters.FOLDER else f"from {path.parent}"
    print(f"[{number}/{len(paths)}] {doing} {path.stem}, {source}", file=sys.stderr, flush=True)


@contextmanager
def stopped_by_sigterm() -> Iterator[None]:
    """Let SIGTERM unwind the program as Ctrl-C does, so that it cleans up after itself."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _run(client: NotebookClient, env: dict[str, str]) -> None:
    """Run the cells on another thread, where nbclient cannot take over Ctrl-C and SIGTERM."""
    manager = client.km
    assert isinstance(manager, AsyncKernelManager)
    stop = threading.Event()

    async def cells() -> None:
        # What a cell writes past Python's own stdout must not end up in a command's JSON.
        executing = client.async_execute(env=env, cleanup_kc=True, stdout=subprocess.DEVNULL)
        running = asyncio.create_task(executing)
        while not running.done():
            await asyncio.wait([running], timeout=0.1)
            if stop.is_set() and client.code_cells_executed and manager.has_kernel:
                assert manager.provisioner is not None
                await manager.provisioner.kill()
        await running

    def run_cells() -> None:
        # On Windows the default loop is of another kind, with which ZeroMQ warns.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(cells())

    with ThreadPoolExecutor(1) as thread:
        try:
            job = thread.submit(run_cells)
            while not job.done():
                wait([job], timeout=0.2)  # on Windows, an endless wait is deaf to Ctrl-C
            job.result()
        finally:
            stop.set()


def _failure(path: Path, index: int, why: str) -> str:
    plain = re.sub(r"\x1b\[[0-9;]*m", "", why)
    return f"{path.stem}, cell {index + 1} failed. {' '.join(plain.split())}"
