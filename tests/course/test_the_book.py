"""What `workbook assign` and `workbook update` need of the chapters. No notebook is run."""

import builtins
import json

import nbformat
import pytest

from workbook.cli import main
from workbook.publishing import chapters
from workbook.publishing.copies import editions
from workbook.publishing.course.assignment import assignment
from workbook.publishing.course.cells import is_test
from workbook.publishing.statements import statements


def unknown_names(texts):
    """The names that code reads, and nothing before or in that cell has made."""
    known = {*dir(builtins), "display"}
    for text in texts:
        parts = statements(text)
        known |= {name for part in parts for name in part.binds}
        yield from (name for part in parts for name in part.uses - known)


@pytest.mark.parametrize("chapter", chapters.bundled(), ids=lambda path: path.stem)
def test_every_chapter_can_be_assigned(chapter, marker):
    made, original = assignment(chapter), nbformat.read(chapter, 4).cells
    checks = [c for c in original if c.cell_type == "code" and "wb.check(" in c.source]
    assert made.points(by_hand=False) == len(checks) > 0
    assert made.notes == [], "an answer cell lacks its ..., or other code is taken for a solution"
    asks = any("## A question to hand in" in cell.source for cell in original)
    assert bool(made.points(by_hand=True)) == asks
    assert b"wb.solution" not in made.notebook()

    plan = marker.to_run(made.cells, made.cells)
    assert all(code for code, cell in zip(plan, made.cells, strict=True) if is_test(cell))
    for shown in ("wb.lab(", "wb.figure(", "wb.claim(", "wb.prediction(", "wb.check("):
        assert shown not in "".join(plan)
    assert list(unknown_names(plan)) == []


def test_the_checksums_of_the_first_release_are_true(released, tmp_path):
    stored = json.loads(editions.FIRST_RELEASE.read_bytes())
    assert set(stored) == set(released)
    for name, content in released.items():
        (tmp_path / name).write_bytes(content)
        assert stored[name] == [{"cells": editions.Edition.of(tmp_path / name).cells}]


def test_every_answer_of_the_first_release_has_its_place(released, tmp_path, capsys):
    answers = {}
    for name in [name for name in released if name.endswith(".ipynb")]:
        notebook = nbformat.reads(released[name].decode(), 4)
        answers[name] = [c for c in notebook.cells if "wb.check(" in c.source and "outputs" in c]
        for cell in answers[name]:
            cell.source = f"# my answer\n{cell.source}"
        nbformat.write(notebook, tmp_path / name)
    assert main(["update", str(tmp_path)]) == 0
    assert "Not carried over" not in capsys.readouterr().out

    for name, mine in answers.items():
        cells = nbformat.read(tmp_path / name, 4).cells
        fresh = nbformat.read(chapters.FOLDER / name, 4).cells
        assert [cell.id for cell in cells] == [cell.id for cell in fresh]
        carried = {cell.id: cell.source for cell in cells if cell.source.startswith("# my answer")}
        assert carried == {cell.id: cell.source for cell in mine}
        # The old cells still find the names that they use.
        before = set(unknown_names(c.source for c in fresh if c.cell_type == "code"))
        assert set(unknown_names(c.source for c in cells if c.cell_type == "code")) <= before
