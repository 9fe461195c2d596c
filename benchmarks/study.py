"""How long does `workbook study` take on a large table, and how much memory does it need?

python benchmarks/study.py [ROWS ...]     (default: 10000 100000; needs Linux or macOS)
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np


def write_table(path: Path, rows: int) -> None:
    """20 columns: 18 of numbers, one with 2% gaps; 4 levels; and a noisy, curved target."""
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        print(*(f"x{i}" for i in range(1, 19)), "site", "y", sep=",", file=file)
        for _ in range(rows):
            x, site = rng.normal(size=18), rng.integers(4)
            y = x[0] * x[1] + np.sin(2 * x[2]) + x[3] + site / 2 + rng.normal(0, 0.3)
            cells = [f"{value:.5f}" for value in x]
            cells[-1] *= rng.random() > 0.02
            print(*cells, "ABCD"[site], f"{y:.5f}", sep=",", file=file)


def measure(path: Path) -> str:
    """The whole command in a process of its own, from its start to its last line."""
    command = [sys.executable, "-m", "workbook", "study", str(path), "--target", "y", "--json"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    errors = ", ".join(f"{r['mean']:.2f}" for r in report["results"] if r["measure"] == "RMSE")
    return f"| {report['patterns']:,} | {wall:.0f} s | {cpu:.0f} s | {peak:.0f} MB | {errors} |"


def main() -> None:
    print("| Rows | Time | CPU time | Peak memory | RMSE: no skill, linear, network |")
    print("|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for rows in map(int, sys.argv[1:] or (10_000, 100_000)):
            write_table(path := Path(folder, "table.csv"), rows)
            print(measure(path), flush=True)


if __name__ == "__main__":
    main()
