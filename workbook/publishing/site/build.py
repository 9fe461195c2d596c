"""Writing the book's sources into a scratch folder, and having Sphinx turn them into pages."""

import json
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from workbook.publishing import chapters
from workbook.publishing.execute import Executed
from workbook.publishing.folder import Folder
from workbook.publishing.site import binder, lists
from workbook.publishing.site.page import page, page_name
from workbook.publishing.site.reference import reference

TOOLS = ("sphinx", "myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline")


def check_tools() -> None:
    if not all(map(find_spec, TOOLS)):
        raise ValueError(
            'The web book needs Sphinx and its helpers. Run pip install ".[site]" in the '
            "workbook's folder, or: pip install myst-nb sphinx-book-theme sphinx-mathjax-offline"
        )


def build(book: Sequence[Executed], folder: Folder, repo: str | None, solutions: bool) -> None:
    """Write the site of these chapters, and remove the pages of an earlier one."""
    with TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        _write_sources(book, source, repo, solutions)
        sphinx = [sys.executable, "-m", "sphinx", "-q", "--no-color", "-d", f"{scratch}/trees"]
        done = subprocess.run([*sphinx, source, built], capture_output=True)
        if done.returncode:
            raise OSError(f"Sphinx failed. {done.stderr.decode(errors='replace')[-1500:]}")
        for file in sorted(built.rglob("*")):
            if file.is_file():
                folder.write(file.relative_to(built).as_posix(), file.read_bytes())
    folder.remove_stale()


def _write_sources(
    book: Sequence[Executed], source: Path, repo: str | None, solutions: bool
) -> None:
    for name in ("chapters", "extra/pictures", "static"):
        (source / name).mkdir(parents=True)
    for chapter in book:
        notebook = page(chapter, source, binder.link(repo, chapter.path), solutions)
        nbformat.write(notebook, source / f"{page_name(chapter.path)}.ipynb")
    # Links name a chapter by its file, and each leads to a page.
    targets = {chapter.path.name: page_name(chapter.path) for chapter in book}
    texts = {"claims": lists.claims(book), "reference": reference()}
    glossaries = [path / "glossary.md" for path in (book[0].path.parent, chapters.FOLDER)]
    if glossary := next(filter(Path.is_file, glossaries), None):
        texts = {"glossary": glossary.read_text("utf-8"), **texts}
        targets["glossary.md"] = "glossary"
    texts["index"] = lists.contents(book, list(texts))
    for name, text in texts.items():
        title, _, rest = text.partition("\n")
        (source / f"{name}.md").write_text(f"{title}\n\n{binder.link(repo)}\n{rest}", "utf-8")
    settings = f"from {__package__}.conf import *\nlink_targets = {json.dumps(targets)}\n"
    (source / "conf.py").write_text(settings, "utf-8")
    (source / "static/book.css").write_bytes(Path(__file__).with_name("book.css").read_bytes())
