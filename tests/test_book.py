"""The chapters as one book. Each runs once in a kernel, and its claims once more on a new seed."""

import ast
import re
from pathlib import Path

import nbformat
import pytest

import workbook as wb
from workbook.book import exercises
from workbook.publishing.execute import execute

CHAPTERS = sorted((Path(__file__).parent.parent / "chapters").glob("*.ipynb"))
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)

# Run after a chapter's last cell: move every control to each end and to each option.
TRY_TO_BREAK_THE_LABS = """
def try_to_break_the_labs():
    import warnings
    from workbook.plots.faults import faults
    from workbook.teaching import lab_view

    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("error", UserWarning)
    lab_view.STILL_DELAY = 0
    for view in list(lab_view.VIEWS.values()):
        lab, pictures = view.lab, {view.picture.value}
        if lab.needs_kernel:
            continue  # the playground has a random walk of its own
        for settings in lab.extremes():
            view.moving_many = True
            for argument, control in lab.controls.items():
                view.controls[argument].index = control.index(settings[argument])
            view.moving_many = False
            view.refresh()
            view.job.result()
            assert view.settings(view.shown.state) == settings, view.message.value
            assert not faults(view.shown.figure), (lab.code(settings), faults(view.shown.figure))
            pictures.add(view.picture.value)
        assert len(pictures) > 1, f"No control changes the picture of {lab.name}."

try_to_break_the_labs()
"""


def text(chapter, kind):
    cells = nbformat.read(chapter, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == kind)


def folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


def calls(chapter, *names):
    """The calls in a chapter's code to functions or methods with these names."""
    nodes = ast.walk(ast.parse(text(chapter, "code")))
    return [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "attr", "") in names]


def named(chapter, *kinds):
    return [
        call.args[0].value
        for call in calls(chapter, *kinds)
        if ast.unparse(call.func.value) == "wb"
    ]


def test_the_book_has_twenty_chapters():
    assert [int(chapter.name[:2]) for chapter in CHAPTERS] == list(range(20))


@each_chapter
def test_a_chapter_is_stored_without_outputs(chapter):
    notebook = nbformat.read(chapter, as_version=4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata


@pytest.mark.parametrize(
    "chapter", [c for c in CHAPTERS[1:] if "playground" not in c.name], ids=lambda path: path.stem
)
def test_a_chapter_has_all_its_parts(chapter):
    assert len(named(chapter, "lab")) >= 2
    assert len(named(chapter, "check")) >= 3
    assert named(chapter, "prediction")
    for part in ("## What to take away", "## A question to hand in", "## Read on"):
        assert part in text(chapter, "markdown")


@each_chapter
def test_all_randomness_comes_from_the_base_seed(chapter):
    for call in calls(chapter, "run", "compare", "study", "wave", "circle", "default_rng"):
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        assert any("seed" in ast.unparse(value).lower() for value in given), ast.unparse(call)


@each_chapter
def test_an_open_cell_is_short_and_no_cell_caches(chapter):
    assert not re.search(r"@(functools\.)?(lru_)?cache", text(chapter, "code"))
    for cell in nbformat.read(chapter, as_version=4).cells:
        if cell.cell_type == "code" and not folded(cell):
            lines = [line for line in cell.source.splitlines() if line.strip()]
            assert len(lines) <= 20, cell.source


@each_chapter
def test_a_prediction_is_folded_and_covers_only_its_answer(chapter):
    assert "**Predict.**" not in text(chapter, "markdown")
    cells = nbformat.read(chapter, as_version=4).cells
    for index, cell in enumerate(cells):
        if cell.cell_type == "code" and "wb.prediction(" in cell.source:
            assert folded(cell) and cell.source.startswith("wb.prediction(\n")
            assert "sealed=" in cell.source, f"Run: workbook seal {chapter}"
            covers = int((re.findall(r"covers=(\d+)", cell.source) or [2])[0])
            for covered in cells[index + 1 : index + 1 + covers]:
                assert not re.search(r"^## |wb\.(check|prediction)\(", covered.source, re.M)


@each_chapter
def test_links_lead_somewhere(chapter):
    for target in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", text(chapter, "markdown")):
        assert (chapter.parent / target).is_file() and "/" not in target


def test_names_are_unique_and_every_exercise_is_set():
    for kinds in [("lab", "figure", "claim"), ("prediction",)]:
        names = [name for chapter in CHAPTERS for name in named(chapter, *kinds)]
        assert [name for name in names if names.count(name) > 1] == []
    assert {name for chapter in CHAPTERS for name in named(chapter, "check")} == set(
        exercises.by_id()
    )


@pytest.mark.notebook
@each_chapter
def test_a_chapter_runs_and_its_verdicts_hold_and_no_lab_breaks(chapter):
    done = execute(chapter, {"WORKBOOK_SEED": "0", "WORKBOOK_STRICT": "1"}, TRY_TO_BREAK_THE_LABS)
    assert done.failure is None
    pictures = done.records("lab", "figure", "claim")
    assert {record["name"] for record in pictures} >= set(named(chapter, "lab", "figure", "claim"))
    assert [(record["name"], record["faults"]) for record in pictures if record["faults"]] == []
    outputs = [output for cell in done.notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.notebook
@pytest.mark.parametrize(
    "chapter", [c for c in CHAPTERS if named(c, "claim")], ids=lambda path: path.stem
)
def test_the_verdicts_hold_on_another_seed(chapter, monkeypatch, tmp_path):
    """Outside a notebook nothing is drawn. The cells after the last claim are left out."""
    monkeypatch.setenv("WORKBOOK_SEED", "1")
    monkeypatch.chdir(tmp_path)
    claims, judge = [], wb.claim
    monkeypatch.setattr(wb, "claim", lambda *given, **how: claims.append(judge(*given, **how)))
    names, ids = {"__name__": "__main__"}, named(chapter, "claim")
    for cell in nbformat.read(chapter, as_version=4).cells:
        if cell.cell_type == "code" and len(claims) < len(ids):
            exec(cell.source, names)
    assert names["SEED"] == 1 and {claim.id for claim in claims} == set(ids)
    assert [claim for claim in claims if claim.verdict != claim.expected] == []
