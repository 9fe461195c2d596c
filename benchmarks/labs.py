"""Every lab in real JupyterLab in Chromium: the time from moving a control to the new picture.

python benchmarks/labs.py [CHAPTER ...] [--moves N]

The browser's own clock runs from the key press that releases a lab's first control, to the frame
that shows the picture. The control goes a notch away from its first setting and back, and the ways
back are timed. Every move has a new seed, so no picture comes from the lab's memory, and no
run that depends on the seed. The playground's first control is its table, so its first settings are
what is timed.

The baseline, timed in the same way before each chapter, is plain `interact` with a two-panel pyplot
figure and no training. The kernel's peak memory is read through `resource`, so this needs Linux.
"""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator

from workbook.publishing import chapters

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "browser"))
import driver  # noqa: E402

ROUNDS = 5
BASELINE = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import IntSlider, interact

@interact(n=IntSlider(5, min=1, max=9, continuous_update=False))
def plain(n):
    errors = np.exp(np.random.default_rng().normal(-0.01 * n, 0.1, (100, 30)).cumsum(axis=0))
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
    left.semilogy(errors, color="C0", alpha=0.3)
    left.set(xlabel="epochs", ylabel="error")
    right.plot(errors[-1], "o")
    right.set(xlabel="run", ylabel="final error")
    plt.show()
"""
STOPWATCH = """box => {
    window.took = null
    let start
    box.addEventListener('keydown', event => start = event.timeStamp, {capture: true, once: true})
    const stop = () => requestAnimationFrame(() => window.took = performance.now() - start)
    box.addEventListener('load', stop, {capture: true, once: true})
}"""
VIEWS = "__import__('sys').modules['workbook.teaching.lab_view'].VIEWS"
PEAK = "__import__('resource').getrusage(0).ru_maxrss * 1024"
SEEDS = itertools.count(1000)


def timed(box: Locator, back: bool) -> float:
    """Milliseconds until a picture answers a move of the first control in `box`."""
    box.evaluate(STOPWATCH)
    driver.nudge(box.locator("[role=slider], select").first, back)
    return box.page.wait_for_function("window.took", polling=50).json_value()


def baseline(server: driver.Server, browser: Browser) -> float:
    with server.open(browser, server.write("baseline.ipynb", BASELINE)) as notebook:
        notebook.run_all()
        box = notebook.page.locator(".widget-interact")
        box.locator("img").wait_for()
        times = []
        for back in [False, True] * ROUNDS:
            times.append(timed(box, back))
            notebook.wait_until_idle()
    return median(times[1::2])


def there_and_back(notebook: driver.Notebook, name: str, rounds: int) -> list[float]:
    """For each round, the milliseconds of the way back to the lab's first settings."""
    box, view = notebook.lab(name).box, f"{VIEWS}[{name!r}]"
    at_start = notebook.evaluate(f"{view}.first.positions[0]") == "0"
    times = []
    for back in [not at_start, at_start] * rounds:
        notebook.evaluate(f"setattr({view}, 'seed', {next(SEEDS)})")
        times.append(timed(box, back))
    return times[1::2]


def measure(
    server: driver.Server, browser: Browser, chapter: Path, moves: int
) -> list[tuple[float, float]]:
    """Print a row for each of a chapter's labs, and return their times and ratios."""
    plain = baseline(server, browser)
    with server.open(browser, chapter.name) as notebook:
        notebook.run_all()
        if errors := notebook.errors():
            sys.exit(f"{chapter.stem}: {errors[0]}")
        notebook.uncover()
        labs = notebook.labs()
        rounds = max(ROUNDS, -(-moves // (2 * len(labs))))
        times = [median(there_and_back(notebook, name, rounds)) for name in labs]
        memory = f"{int(notebook.evaluate(PEAK)) / 1e6:.0f} MB after {2 * rounds * len(labs)} moves"
    for name, took in zip(labs, times, strict=True):
        cells = [chapter.name[:2], name, f"{took:.0f} ms", f"{plain:.0f} ms", f"{took / plain:.2f}"]
        cells.append(memory if name == labs[-1] else "")
        print(f"| {' | '.join(cells)} |", flush=True)
    return [(took, took / plain) for took in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chapters", metavar="CHAPTER", nargs="*", help="a number or a name")
    about = f"for each chapter, shared among its labs, which get {2 * ROUNDS} at least"
    parser.add_argument("--moves", metavar="N", type=int, default=200, help=about)
    options = parser.parse_args()
    print("| Chapter | Lab | Time | Baseline | Ratio | Kernel's peak |\n|---|---|---|---|---|---|")
    rows = []
    with (
        tempfile.TemporaryDirectory() as home,
        driver.chromium() as browser,
        driver.workbook_start(Path(home)) as server,
    ):
        for chapter in chapters.find(options.chapters):
            rows += measure(server, browser, chapter, options.moves)
    times, ratios = zip(*rows, strict=True)
    for name, pick in {"median": median, "slowest": max}.items():
        print(f"| all | {name} | {pick(times):.0f} ms | | {pick(ratios):.2f} | |")


if __name__ == "__main__":
    main()
