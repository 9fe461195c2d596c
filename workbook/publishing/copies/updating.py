"""Bringing a student's folder up to date, from the installed book or a lecturer's folder."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import nbformat

from workbook.common.files import remove_drafts, write_whole
from workbook.publishing import chapters
from workbook.publishing.companions import companions
from workbook.publishing.copies.copying import shipped
from workbook.publishing.copies.editions import BOOK, Edition, Record, writing_to
from workbook.publishing.copies.merging import merge
from workbook.publishing.execute import read

KEPT = "before-update"


def update(folder: Path, source: Path | None = None) -> Iterator[str]:
    """Update each file in turn, and say what became of those that were not up to date."""
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder}. Name the one that holds your chapters.")
    if source is not None and not source.is_dir():
        raise ValueError(f"There is no folder {source}. Name the one with the new notebooks.")
    home = (source or chapters.FOLDER).resolve()
    if folder.resolve() == home:
        raise ValueError(f"{folder} is where the new chapters come from. Name your own copy.")
    names = _files_in(home) if source else [file.name for file in shipped()]
    editions = {name: Edition.of(home / name, str(home) if source else BOOK) for name in names}
    with writing_to(folder) as record:
        remove_drafts(folder / KEPT)
        for name, edition in editions.items():
            yield from _update(record, name, home / name, edition)


def _files_in(home: Path) -> list[str]:
    """A lecturer's notebooks, and the files that they need."""
    notebooks = chapters.notebooks_in(home)
    cells = [cell for notebook in notebooks for cell in read(notebook).cells]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
    return [notebook.name for notebook in notebooks] + companions(home, code, prose)


def _update(record: Record, name: str, new: Path, edition: Edition) -> Iterator[str]:
    file = record.folder / name
    if not file.exists() and not file.is_symlink():
        file.parent.mkdir(parents=True, exist_ok=True)
        record.note(name, edition)
        write_whole(file, new.read_bytes())
        yield f"{name}: new."
        return
    try:
        current = Edition.of(file) == edition
        base = record.base_of(name, *_in_the_book(name, unless=edition))
        old = read(file) if file.suffix.lower() == ".ipynb" else None
    except (ValueError, OSError):
        yield f"{name}: left as it is, since it cannot be read. Rename it to get a fresh one."
        return
    if current or base == edition:
        if record.editions.get(name, [])[:1] != [edition]:
            record.note(name, edition)
    elif base and base.origin != BOOK and edition.origin == BOOK:
        yield f"{name}: left as it is, since it came from {base.origin}. Update it with --from."
    elif file.is_symlink():
        yield f"{name}: left as it is, since it is a link."
    else:
        content, notes = new.read_bytes(), []
        carried = ""
        if old is not None:
            fresh = read(new)
            merged = merge(old.cells, base or Edition([]), fresh.cells)
            notes = merged.notes
            if merged.answers or merged.added:
                content = _written(fresh, merged.cells)
                carried = f", with {_some(merged.answers, 'answer')}"
                carried += f" and {_some(merged.added, 'cell')} of your own"
            if not notes and [c.source for c in merged.cells] == [c.source for c in old.cells]:
                record.note(name, edition)  # it was up to date, and the folder had no record
                return
        kept = _keep(record.folder, name)
        write_whole(file, content)
        record.note(name, edition)
        yield f"{name}: updated{carried}. The old file is {kept}."
        yield from (f"  {note}" for note in notes)


def _in_the_book(name: str, unless: Edition) -> list[Edition]:
    """A lecturer's notebook may replace a chapter that was downloaded, and so has no record."""
    editions = [Edition.of(file) for file in shipped() if file.name == name]
    return [edition for edition in editions if edition != unless]


def _written(notebook: nbformat.NotebookNode, cells: list[nbformat.NotebookNode]) -> bytes:
    taken = set()
    for cell in cells:
        if not cell.get("id") or cell.id in taken:
            cell.id = nbformat.v4.new_raw_cell().id
        taken.add(cell.id)
    notebook.cells, notebook.nbformat_minor = cells, max(notebook.nbformat_minor, 5)
    return (nbformat.writes(notebook) + "\n").encode()


def _keep(folder: Path, name: str) -> str:
    """Copy a file to a place where it replaces nothing."""
    content, first = (folder / name).read_bytes(), folder / KEPT / name
    kept, numbers = first, count(2)
    while kept.exists() and not (kept.is_file() and kept.read_bytes() == content):
        kept = first.with_stem(f"{first.stem}-{next(numbers)}")
    kept.parent.mkdir(parents=True, exist_ok=True)
    write_whole(kept, content)
    return kept.relative_to(folder).as_posix()


def _some(number: int, thing: str) -> str:
    return f"1 {thing}" if number == 1 else f"{number} {thing}s"
