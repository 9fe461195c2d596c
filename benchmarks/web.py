"""A built web book in Chromium: its size, what a page loads, and the time that a move takes.

workbook site book && python benchmarks/web.py book

A move is timed as in labs.py, against the same baseline, from the key press to the frame that shows
the picture. The site comes from a server on this machine. Each move is the first in its lab, so
its picture is neither cached nor fetched ahead.
"""

import argparse
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from labs import STOPWATCH, baseline, driver
from playwright.sync_api import Browser


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def measure(browser: Browser, address: str) -> tuple[int, list[float]]:
    """The bytes of a page with all its pictures, and the milliseconds of a move in each lab."""
    with browser.new_context(viewport=driver.LAPTOP) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * driver.PATIENCE)
        page.goto(address)
        page.evaluate("for (const image of document.images) image.loading = 'eager'")
        page.wait_for_load_state("networkidle")
        page.wait_for_function("[...document.images].every(image => image.complete)")
        loaded = page.evaluate("performance.getEntries().map(entry => entry.decodedBodySize ?? 0)")
        for switch in page.get_by_role("button", name="Uncover the whole chapter").all()[:1]:
            switch.click()
        times = []
        for lab in page.locator(".wb-live").all():
            control, picture = lab.locator("input, select").first, lab.locator("img").first
            control.focus()
            page.wait_for_timeout(500)  # for the scrolling to end
            before = picture.get_attribute("src")
            lab.evaluate(STOPWATCH)
            control.press("End" if control.input_value() == "0" else "Home")
            if picture.get_attribute("src") != before:
                times.append(page.wait_for_function("window.took", polling=50).json_value())
    return sum(loaded), times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("site", type=Path, help="the folder that `workbook site` wrote")
    site = parser.parse_args().site
    size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
    print(f"{size / 1e6:.0f} MB, with {len(list(site.glob('pictures/*')))} pictures\n")
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(site))) as server,
        driver.chromium() as browser,
    ):
        with tempfile.TemporaryDirectory() as home, driver.workbook_start(Path(home)) as jupyter:
            plain = baseline(jupyter, browser)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"| Page | Loads | Slowest move | Ratio to {plain:.0f} ms |\n|---|---|---|---|")
        every = []
        for file in sorted(site.glob("chapters/*.html")):
            address = f"http://127.0.0.1:{server.server_port}/chapters/{file.name}"
            loaded, times = measure(browser, address)
            every += times
            move = f"{max(times):.0f} ms | {max(times) / plain:.2f}" if times else "|"
            print(f"| {file.stem} | {loaded / 1e6:.2f} MB | {move} |", flush=True)
        server.shutdown()
    print(f"| median of all labs | | {median(every):.0f} ms | {median(every) / plain:.2f} |")


if __name__ == "__main__":
    main()
