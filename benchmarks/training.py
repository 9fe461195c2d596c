"""Thirty RPROP runs through `Experiment.run`, beside scikit-learn, PyTorch and JAX.

python benchmarks/training.py [--avx2] [PEER ...]

`--avx2` holds NumPy, OpenBLAS and the peers to AVX2 on a processor that has AVX-512.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import peers

import workbook as wb
from workbook.fast.activations import instruction_set

PEERS = {"scikit-learn": peers.scikit_learn, "PyTorch": peers.pytorch, "JAX": peers.jax}
AVX2 = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",  # the names since NumPy 2.4
    "OPENBLAS_CORETYPE": "Haswell",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}


def scaled(data: wb.Dataset, patterns: int) -> wb.Dataset:
    """Everybody gets the same table, already prepared."""
    for step in wb.prepare.DEFAULT:
        data = step.fit(data)(data)
    return data[np.random.default_rng(0).permutation(len(data))[:patterns]]


def workloads() -> dict[str, wb.Experiment]:
    plain = {"split": None, "prepare": ()}
    sets = wb.datasets
    return {
        "encoder": wb.Experiment(sets.encoder(10), hidden=(5,), epochs=200, **plain),
        "penguins": wb.Experiment(scaled(sets.penguins(), 200), hidden=(8,), epochs=200, **plain),
        "spirals": wb.Experiment(scaled(sets.spirals(), 194), hidden=(16, 16), epochs=300, **plain),
        "digits": wb.Experiment(scaled(sets.digits(), 1000), hidden=(32,), epochs=50, **plain),
    }


def seconds(jobs: list[Callable[[], Any]], rounds: int = 9) -> np.ndarray:
    """Each job's best time. They take turns, so that a busy spell of the machine slows all alike.

    The first round, in which JAX compiles, is not counted.
    """
    times = np.empty((1 + rounds, len(jobs)))
    for row in times:
        for i, job in enumerate(jobs):
            time.sleep(0.2)  # the last job's idle threads spin for a while before they sleep
            start = time.perf_counter()
            job()
            row[i] = time.perf_counter() - start
    return times[1:].min(axis=0)


def main(names: list[str]) -> None:
    print(f"Instruction set: {instruction_set()}\n")
    print("| Workload | workbook | " + " | ".join(names) + " |\n" + "|---" * (2 + len(names)) + "|")
    ratios = []
    for name, experiment in workloads().items():
        data = experiment.data
        sizes = (len(data.inputs), *experiment.hidden, data.n_outputs)
        x, t = data.x.astype("float32"), data.coded_targets().astype("float32")
        rivals = [PEERS[peer](sizes, x, t, experiment.epochs) for peer in names]
        ours, *theirs = seconds([experiment.run, *rivals])
        ratios.append(np.array(theirs) / ours)
        cells = " | ".join(f"{ratio:.2f}×" for ratio in ratios[-1])
        print(f"| {name} | {1000 * ours:.0f} ms | {cells} |", flush=True)
    means = np.exp(np.log(ratios).mean(axis=0))
    print("| geometric mean | | " + " | ".join(f"**{mean:.2f}×**" for mean in means) + " |")


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--avx2"]
    if "--avx2" in sys.argv:  # the variables are read as the libraries load, so start again
        sys.exit(subprocess.call([sys.executable, __file__, *names], env=os.environ | AVX2))
    main(names or list(PEERS))
