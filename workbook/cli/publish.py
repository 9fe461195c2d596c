"""`workbook figures`, `slides` and `site`: what a lecturer makes from the chapters."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workbook.common import checks
from workbook.common.streams import base_seed
from workbook.publishing import chapters
from workbook.publishing.folder import Folder

# The chapter's own names must not notice that a command has run code in its kernel.
KERNEL = "__import__('importlib').import_module('workbook.publishing.kernel')"


def add_to(commands: Any) -> None:
    def command(run: Callable[[Namespace], int], about: str) -> Callable[..., Any]:
        parser = commands.add_parser(run.__name__, help=about, description=about)
        parser.set_defaults(run=run)
        option = parser.add_argument
        option("folder", metavar="OUT", type=Path, help="the folder to write to")
        option("chapters", metavar="CHAPTER", nargs="*", help="a number, a name or a path")
        option("--force", action="store_true", help="overwrite files that you have changed")
        return option

    option = command(figures, "write every figure and each lab's first state as files")
    option("--format", default="png,svg,pdf", help="any of png,svg,pdf (default: all)")
    option("--theme", default="slides", help="slides (the default), dark, print or notebook")
    option(
        "--series",
        metavar="LAB:CONTROL",
        action="append",
        default=[],
        help="also draw a lab at every value of a control, with fixed axes, as in rprop-race:rate",
    )
    option = command(slides, "write a PowerPoint deck for each chapter")
    option("--template", metavar="FILE", type=Path, help="a .pptx or .potx to take the design from")
    option = command(site, "write the web book")
    option("--repo", metavar="URL", help="link each page to this repository on Binder")
    option("--solutions", action="store_true", help="include the solutions of the exercises")


def figures(options: Namespace) -> int:
    from workbook.plots import themes
    from workbook.plots.figure import FORMATS
    from workbook.publishing.execute import execute_all
    from workbook.publishing.figures import write_files, write_index

    formats = dict.fromkeys(kind.strip().lower() for kind in options.format.split(","))
    for kind in formats:
        checks.one_of("format", kind, FORMATS)
    checks.one_of("theme", options.theme, themes.THEMES)
    series = [tuple(wanted.split(":")) for wanted in dict.fromkeys(options.series)]
    if any(len(pair) != 2 or not all(pair) for pair in series):
        raise ValueError("Give --series a lab's name and an argument, as in rprop-race:rate.")
    paths = _notebooks(options)
    settings = {"WORKBOOK_THEME": options.theme, "WORKBOOK_FORMATS": ",".join(formats)}
    first = f"{KERNEL}.shape_exports(9 / 16, 9 / 16)" * (options.theme in themes.WIDESCREEN)
    then = f"{KERNEL}.record_series({series!r})" * bool(series)
    made, labs = {}, []
    controls: dict[str, list[str]] = {}
    with Folder(options.folder, "figures", options.force) as folder:
        for chapter in execute_all(paths, settings, then, first):
            if not chapter.failure:
                made[chapter.path.stem] = write_files(chapter, folder)
                labs += [record["name"] for record in chapter.records("lab")]
                controls |= {r["name"]: r["arguments"] for r in chapter.records("controls")}
        write_index(made, folder, options.theme)
    count = _count(sum(map(len, made.values())), "figure")
    status = _report(folder, f"{count}: see {folder.path / 'index.html'}", len(paths) - len(made))
    for lab, argument in series if status == 0 else ():
        checks.one_of("lab", lab, labs)
        checks.one_of(f"control of {lab}", argument, controls[lab])
    return status


def slides(options: Namespace) -> int:
    from workbook.publishing.deck import Deck
    from workbook.publishing.execute import execute_all
    from workbook.publishing.slides import fill

    paths, seed, failed = _notebooks(options), base_seed(), 0
    # A figure of the notebook's shape, unlike one of 16:9, leaves room for the slide's title.
    settings = {"WORKBOOK_THEME": "notebook", "WORKBOOK_FORMATS": "png"}
    first = f"{KERNEL}.shape_exports(0, {Deck(options.template).tallest})"
    with Folder(options.folder, "slides", options.force) as folder:
        for chapter in execute_all(paths, settings, first=first):
            if chapter.failure:
                failed += 1
                continue
            fill(deck := Deck(options.template), chapter, seed)
            folder.write(f"{chapter.path.stem}.pptx", deck.file())
            if not chapter.records("figure", "lab", "claim"):
                print(f"{chapter.path.stem} has no wb.figure, wb.lab or wb.claim.", file=sys.stderr)
    return _report(folder, f"{_count(len(folder.written), 'deck')} in {folder.path}", failed)


def site(options: Namespace) -> int:
    from workbook.publishing.execute import execute_all
    from workbook.publishing.site import binder
    from workbook.publishing.site.build import build, check_tools

    if options.repo is not None:
        binder.check(options.repo)
    check_tools()
    paths = _notebooks(options)
    settings = {"WORKBOOK_THEME": "notebook", "WORKBOOK_FORMATS": ""}
    then = f"{KERNEL}.record_solutions()" * options.solutions
    with Folder(options.folder, "site", options.force) as folder:
        book = [chapter for chapter in execute_all(paths, settings, then) if not chapter.failure]
        if book:
            print("Building the pages", file=sys.stderr, flush=True)
            build(book, folder, options.repo, options.solutions)
    done = f"{_count(len(book), 'chapter')}: see {folder.path / 'index.html'}"
    return _report(folder, done if book else "No site was built", len(paths) - len(book))


def _notebooks(options: Namespace) -> list[Path]:
    """The chapters, checked before a folder is made for them."""
    from workbook.publishing.execute import read
    from workbook.publishing.site.page import page_name

    paths = chapters.find(options.chapters)
    named: dict[str, Path] = {}
    for path in paths:
        read(path)
        if (other := named.setdefault(page_name(path).casefold(), path)) != path:
            raise ValueError(f"{other} and {path} would be written under one name. Rename one.")
    return paths


def _report(folder: Folder, done: str, failed: int) -> int:
    for name in folder.kept:
        print(f"Kept your {folder.path / name}. To overwrite it, add --force.", file=sys.stderr)
    print(done)
    if failed:
        print(f"Left out: {_count(failed, 'chapter')} that failed.", file=sys.stderr)
    return int(failed > 0)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
