"""Thirty RPROP runs through `Experiment.run`, beside scikit-learn, PyTorch and JAX.

python benchmarks/training.py [--avx2] [--cpu] [--rounds N] [PEER ...]

A PEER is scikit-learn, PyTorch, JAX, or the folder of another checkout of this library. A ratio
over 1 means that this checkout is the faster. With this checkout itself as a PEER, the ratio
shows the noise. `--cpu` counts processor time, for a busy machine.
`--avx2` holds NumPy, OpenBLAS and the peers to AVX2 on a processor that has AVX-512.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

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


def timed(job: Callable[[], object], cpu: bool = False) -> float:
    """The seconds that the job takes, on the processor's clock or on the wall's."""
    clock = time.process_time if cpu else time.perf_counter
    start = clock()
    job()
    return clock() - start


class Checkout:
    """The library in `folder`, in a process of its own, which times a workload when asked."""

    def __init__(self, folder: Path, cpu: bool) -> None:
        if not (folder / "workbook" / "__init__.py").is_file():
            sys.exit(f"{folder} is neither a checkout nor one of {', '.join(PEERS)}.")
        command = [sys.executable, __file__, "--serve", *(["--cpu"] if cpu else [])]
        there = os.environ | {"PYTHONPATH": str(folder.resolve())}
        self.process = subprocess.Popen(
            command, env=there, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def seconds(self, workload: str) -> float:
        print(workload, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def serve(cpu: bool) -> None:
    """The other end of a `Checkout`. It ends when the benchmark does."""
    experiments = workloads()
    for line in sys.stdin:
        print(timed(experiments[line.strip()].run, cpu), flush=True)


def times_in_turns(timers: list[Callable[[], float]], rounds: int) -> np.ndarray:
    """The seconds, (rounds, timers). Each round takes the timers in a new random order.

    The first round, in which JAX compiles, is not counted.
    """
    times, rng = np.empty((1 + rounds, len(timers))), np.random.default_rng(0)
    for row in times:
        for i in rng.permutation(len(timers)):
            time.sleep(0.2)  # the last job's idle threads spin for a while before they sleep
            row[i] = timers[i]()
    return times[1:]


def main(names: list[str], cpu: bool, rounds: int) -> None:
    ours = Checkout(Path(__file__).parent.parent, cpu)
    checkouts = {peer: Checkout(Path(peer), cpu) for peer in names if peer not in PEERS}
    print(f"Instruction set: {instruction_set()}\n")
    print("| Workload | workbook | " + " | ".join(names) + " |\n" + "|---" * (2 + len(names)) + "|")
    ratios = []
    for name, experiment in workloads().items():
        data = experiment.data
        sizes = (len(data.inputs), *experiment.hidden, data.n_outputs)
        x, t = data.x.astype("float32"), data.coded_targets().astype("float32")
        timers = [partial(ours.seconds, name)]
        for peer in names:
            if peer in checkouts:
                timers.append(partial(checkouts[peer].seconds, name))
            else:
                timers.append(partial(timed, PEERS[peer](sizes, x, t, experiment.epochs), cpu))
        times = times_in_turns(timers, rounds)
        # A busy spell of the machine slows a whole round, so each ratio is taken within its round.
        ratios.append(np.median(times[:, 1:] / times[:, :1], axis=0))
        our_time = np.median(times[:, 0])
        cells = " | ".join(f"{ratio:.2f}×" for ratio in ratios[-1])
        print(f"| {name} | {1000 * our_time:.0f} ms | {cells} |", flush=True)
    means = np.exp(np.log(ratios).mean(axis=0))
    print("| geometric mean | | " + " | ".join(f"**{mean:.2f}×**" for mean in means) + " |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", default=list(PEERS))
    parser.add_argument("--rounds", type=int, default=15)
    for flag in ("--avx2", "--cpu", "--serve"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    if options.avx2:  # the variables are read as the libraries load, so start again
        again = [word for word in sys.argv[1:] if word != "--avx2"]
        sys.exit(subprocess.call([sys.executable, __file__, *again], env=os.environ | AVX2))
    if options.serve:
        serve(options.cpu)
    else:
        main(options.peers, options.cpu, options.rounds)
