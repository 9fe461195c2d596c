"""Runs trained elsewhere are the runs that would have been trained here."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import nbformat
import numpy as np
import pytest

import workbook as wb
from workbook.fast import blocks
from workbook.publishing.execute import execute

BASE = wb.Experiment(wb.datasets.penguins(), epochs=6, batch=64, stop=wb.Goal(mse=0.02))


def test_a_process_pool_that_spawns(monkeypatch):
    optimizers = [wb.Descent(2.0, momentum=0.5), wb.Swarm(particles=3)]
    here = BASE.compare(optimizer=optimizers, runs=5, seed=3, snapshots=True)
    monkeypatch.setattr(blocks, "CACHE", 1)  # a block for each run
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        there = BASE.compare(optimizer=optimizers, runs=5, seed=3, snapshots=True, executor=pool)
        assert pool.submit(abs, -1).result() == 1  # the pool is still the caller's to use
    for label in optimizers:
        assert np.allclose(there[label].weight_history, here[label].weight_history, atol=1e-4)
        assert np.array_equal(there[label].cost.operations, here[label].cost.operations)


def test_an_error_in_a_worker_reaches_the_caller():
    def broken(weights, objective):
        yield 1 / 0

    with ThreadPoolExecutor(1) as pool, pytest.raises(ZeroDivisionError):
        BASE.but(optimizer=broken).run(runs=2, executor=pool)


OPTIMIZER = """
import os
import numpy as np
import workbook as wb

STEP, KERNEL = 0.01, os.getpid()

def sign_descent(weights, objective):
    assert (os.getpid() != KERNEL) == ELSEWHERE
    while True:
        weights = weights - STEP * np.sign(objective.gradient(weights))
        yield weights

def race(executor):
    base = wb.Experiment(wb.datasets.penguins(), optimizer=sign_descent, epochs=10)
    return base.compare(hidden=[(2,), (4,)], runs=6, seed=1, executor=executor)
"""
ON_DASK = """
from dask.distributed import Client, LocalCluster

with LocalCluster(
    n_workers=2,
    threads_per_worker=1,
    host="127.0.0.1",
    protocol="tcp://",
    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
) as cluster, Client(cluster) as client:
    for STEP in (0.01, 0.05):  # Dask must not answer the changed optimizer from memory
        ELSEWHERE = True
        there = race(client.get_executor())
        ELSEWHERE = False
        for label, runs in race(None).items():
            assert np.allclose(there[label].weights, runs.weights, atol=1e-5)
            print("same")
"""


@pytest.mark.notebook
def test_dask_with_an_optimizer_defined_in_a_notebook(optional, tmp_path):
    optional("distributed")
    cells = [nbformat.v4.new_code_cell(source) for source in (OPTIMIZER, ON_DASK)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "sweep.ipynb")
    done = execute(tmp_path / "sweep.ipynb", {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)})
    assert done.failure is None
    printed = [o.text for o in done.notebook.cells[1].outputs if o.get("name") == "stdout"]
    assert "".join(printed).split() == ["same"] * 4
