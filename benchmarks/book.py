"""Each chapter from top to bottom in a new kernel: seconds, and the kernel's peak memory.

python benchmarks/book.py [CHAPTER ...]

The memory is read through `resource`, so this needs Linux.
"""

import sys
import time

from workbook.publishing import chapters
from workbook.publishing.execute import execute

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)"


def main(wanted: list[str]) -> None:
    print("| Chapter | Time | Peak memory |\n|---|---|---|")
    total = 0.0
    for path in chapters.find(wanted):
        start = time.perf_counter()
        done = execute(path, then=PEAK)
        took = time.perf_counter() - start
        if done.failure:
            sys.exit(done.failure)
        total += took
        peak = int(done.notebook.cells[-1].outputs[0].text) / 1e6
        print(f"| {path.stem} | {took:.0f} s | {peak:.0f} MB |", flush=True)
    print(f"| all | {total:.0f} s | |")


if __name__ == "__main__":
    main(sys.argv[1:])
