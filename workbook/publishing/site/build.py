"""Writing the book's sources into a scratch folder, and having Sphinx turn them into pages."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from html import escape
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import nbformat

from workbook.publishing.folder import Folder
from workbook.publishing.site import binder, lists, parts, shelf
from workbook.publishing.site.atlas_page import atlas_page
from workbook.publishing.site.reference import reference
from workbook.publishing.site.shelf import Page

TOOLS = ("sphinx", "myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline")
_PYTHON = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3", "file_extension": ".py"},
}
# Sphinx's helpers bring 25 MB that no page asks for.
_NEEDLESS = re.compile(
    r"_static/(mathjax/((tex|mml)-[^/]*|node-main\.js|sre/.*|output/svg.*)"
    r"|scripts/fontawesome.*|.*\.map)"
)


def check_tools() -> None:
    if not all(map(find_spec, TOOLS)):
        raise ValueError(
            'The web book needs Sphinx and its helpers. Run pip install ".[site]" in the '
            "workbook's folder, or: pip install myst-nb sphinx-book-theme sphinx-mathjax-offline"
        )


def earlier_repo(site: Path) -> str | None:
    """The repository that the site links to so far, if any."""
    pages = [page.read_text("utf-8", "replace") for page in sorted(site.glob("*.html"))]
    return next(filter(None, map(binder.repo_in, pages)), None)


def build(book: Sequence[Page], folder: Folder, repo: str | None, glossary: Path) -> None:
    """Write the site of these pages, and remove the files that none of them needs any more."""
    standing = {f"{page.name}.html" for page in book if page.html_only}
    with TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        _write_sources(book, source, folder.path, repo, glossary)
        sphinx = [sys.executable, "-m", "sphinx", "-q", "--no-color", "-d", f"{scratch}/trees"]
        done = subprocess.run([*sphinx, source, built], capture_output=True)
        if done.returncode:
            raise OSError(f"Sphinx failed. {done.stderr.decode(errors='replace')[-1500:]}")
        # Pages go last, so that none is ever there without what it loads.
        for file in sorted(built.rglob("*"), key=lambda file: file.suffix == ".html"):
            name = file.relative_to(built).as_posix()
            if file.is_file() and name not in standing and not _NEEDLESS.fullmatch(name):
                folder.write(name, file.read_bytes())
    folder.write(".nojekyll", b"")  # or GitHub Pages would leave out _static
    needed = standing | {shelf.file_of(page.name) for page in book} | {shelf.GLOSSARY}
    needed |= {file for page in book for file in page.files}
    # A page that was not written now, such as one changed by hand, keeps what it names.
    others = [page for page in folder.path.rglob("*.html") if page.is_file()]
    others = [p for p in others if p.relative_to(folder.path).as_posix() not in folder.written]
    named = "".join(page.read_text("utf-8", "replace") for page in others)
    folder.remove_stale(lambda name: name in needed or Path(name).name in named)


def _write_sources(
    book: Sequence[Page], source: Path, site: Path, repo: str | None, glossary: Path
) -> None:
    shutil.copytree(Path(__file__).with_name("static"), source / "static")
    for name in ("chapters", "pictures"):
        (source / name).mkdir()
    for page in book:
        text = json.dumps(page.cells)
        for picture in re.findall(r"(?<!\.)/(pictures/[0-9a-f]{16}\.\w+)", text):
            if (site / picture).is_file():  # one in the prose, which Sphinx wants to see
                shutil.copyfile(site / picture, source / picture)
        nbformat.write(_notebook(page, repo), source / f"{page.name}.ipynb")
    # Links name a chapter by its file, and each leads to a page.
    targets = {page.file: page.name for page in book}
    targets["glossary.md"] = "glossary"
    texts = {
        "glossary": glossary.read_text("utf-8"),
        "claims": lists.claims(book),
        "atlas": atlas_page(book),
        "reference": reference(),
    }
    texts["index"] = lists.contents(book, list(texts))
    for name, text in texts.items():
        title, _, rest = text.partition("\n")
        link = f"[{binder.LINK_TEXT}]({binder.address(repo)})" if repo else ""
        (source / f"{name}.md").write_text(f"{title}\n\n{link}\n\n{rest}", "utf-8")
    settings = [
        "from workbook.publishing.start_up import skip_the_iri_grammar",
        f"from {__package__}.conf import *",
        "skip_the_iri_grammar()",
        f"link_targets = {json.dumps(targets)}",
    ]
    (source / "conf.py").write_text("\n".join(settings), "utf-8")


def _notebook(page: Page, repo: str | None) -> nbformat.NotebookNode:
    """The page's cells, with the ways to a kernel filled in."""
    file = quote(f"../{shelf.download_of(page.name)}")
    ways = f'<a download="{escape(page.file)}" href="{file}">download the notebook</a>'
    if repo:
        address = escape(binder.link(repo, page.place))
        ways += f' or <a class="external" href="{address}">run it on Binder</a>'
        if colab := binder.colab_link(repo, page.place):
            ways += f' or <a class="external" href="{escape(colab)}">in Colab</a>'
    text = json.dumps(page.cells).replace(parts.NOTEBOOK, json.dumps(ways)[1:-1])
    cells = nbformat.from_dict(json.loads(text))
    title, _, rest = cells[0].source.lstrip().partition("\n")
    offer = f'<p class="wb-note">To change and run the code, {ways}.</p>'
    cells[0].source = f"{title}\n\n{offer}\n\n{rest}"
    return nbformat.v4.new_notebook(cells=cells, metadata=_PYTHON)
