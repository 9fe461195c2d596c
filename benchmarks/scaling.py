"""Does time grow no faster than the work, and does memory stay bounded? And what does import cost?

python benchmarks/scaling.py
"""

import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
from training import timed, times_in_turns

import workbook as wb


def experiment(patterns: int, **settings: object) -> wb.Experiment:
    x = np.random.default_rng(0).normal(size=(patterns, 20))
    return wb.Experiment(wb.Dataset(x, x[:, :3].argmax(axis=1)), **settings)


def main() -> None:
    print("| Learning | Ten times the | Time | Ratio | Peak memory |\n|---|---|---|---|---|")
    ways = {
        "batch RPROP": (2000, 50, {}),
        "on-line descent": (2000, 1, {"batch": 1, "optimizer": wb.Descent(0.05)}),
    }
    for way, (patterns, epochs, settings) in ways.items():
        jobs = {
            "(base)": experiment(patterns, epochs=epochs, **settings).run,
            "runs": partial(experiment(patterns, epochs=epochs, **settings).run, 300),
            "patterns": experiment(10 * patterns, epochs=epochs, **settings).run,
            "epochs": experiment(patterns, epochs=10 * epochs, **settings).run,
        }
        times = dict(
            zip(
                jobs,
                times_in_turns([partial(timed, job) for job in jobs.values()], rounds=3).min(0),
                strict=True,
            )
        )
        for name, job in jobs.items():
            tracemalloc.start()
            job()
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            ratio = times[name] / times["(base)"]
            print(f"| {way} | {name} | {times[name]:.2f} s | {ratio:.1f}× | {peak:.0f} MB |")
    commands = ([sys.executable, "-c", f"import {name}"] for name in ("workbook", "numpy"))
    starts = [partial(subprocess.run, command, check=True) for command in commands]
    ours, numpy = times_in_turns([partial(timed, start) for start in starts], rounds=9).min(0)
    print(f"\n`import workbook` takes {ours / numpy:.2f}× as long as `import numpy`.")


if __name__ == "__main__":
    main()
