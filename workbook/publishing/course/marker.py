"""Two steps of `nbgrader autograde`. A course's settings name them, and nbgrader loads them."""

import ast
import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, NbGraderPreprocessor

from workbook.publishing.course.cells import is_test
from workbook.publishing.execute import read
from workbook.publishing.statements import Statement, joined, needed_by, statements

Resources = dict[str, Any]
ONLY_SHOWN = ("lab", "figure", "claim", "prediction", "playground", "upload", "check", "solution")


class Restore(NbGraderPreprocessor):
    """Give each cell its part in the marking again, and put back the tests that are gone."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        nb.cells = restored(nb.cells, _source(self, resources).cells)
        nb.nbformat_minor = max(nb.nbformat_minor, 5)
        return nb, resources


class ExecuteAnswers(Execute):
    """Run what the marks depend on. The other cells keep the outputs that the student saved."""

    def preprocess(
        self, nb: NotebookNode, resources: Resources, km: Any = None
    ) -> tuple[NotebookNode, Resources]:
        saved = copy.deepcopy(nb.cells)
        for cell, code in zip(
            nb.cells, to_run(nb.cells, _source(self, resources).cells), strict=True
        ):
            cell.source, cell.metadata = code, {}  # a tag could make nbclient skip a test
            if cell.cell_type == "code":
                cell.outputs = []
        super().preprocess(nb, resources, km)
        for cell, run in zip(saved, nb.cells, strict=True):
            if cell.cell_type == "code":
                failed = any(output.output_type == "error" for output in run.outputs)
                if failed or "nbgrader" in cell.metadata:
                    cell.outputs, cell.execution_count = run.outputs, run.execution_count
        nb.cells = saved
        return nb, resources


def restored(cells: Sequence[NotebookNode], source: Sequence[NotebookNode]) -> list[NotebookNode]:
    """A submission's cells, in which each cell that nbgrader knows occurs once."""
    result = list(cells)
    claimed = {id(cell): cell.metadata.pop("nbgrader", {}).get("grade_id") for cell in cells}
    place = 0  # just after the last cell that was found
    for original in source:
        facts = original.metadata.get("nbgrader")
        # An editor may drop the ids or the metadata, and a pasted copy has the same metadata.
        found = [i for i, cell in enumerate(result) if cell.get("id") == original.id]
        if facts and not found:
            found = [i for i, c in enumerate(result) if claimed.get(id(c)) == facts.get("grade_id")]
        if found:
            place = found[0] + 1
            if facts and facts.get("locked"):
                result[found[0]] = copy.deepcopy(original)
            elif facts:
                result[found[0]].metadata["nbgrader"] = copy.deepcopy(facts)
        elif is_test(original):
            # The answer may be in any of the student's own cells that come next.
            known = {cell.id for cell in source}
            while place < len(result) and result[place].get("id") not in known:
                place += 1
            result.insert(place, copy.deepcopy(original))
            place += 1
    for number, cell in enumerate(result):
        cell.setdefault("id", f"cell-without-id-{number}")
    return result


def to_run(cells: Sequence[NotebookNode], source: Sequence[NotebookNode]) -> list[str]:
    """For each cell, the code that marking runs: the answers, the tests, and what these need."""
    given = {cell.source for cell in source}
    last_test = max((i for i, cell in enumerate(cells) if is_test(cell)), default=-1)
    plan = [""] * len(cells)
    code: list[Statement] = []
    wanted: list[Statement] = []
    own: list[Statement] = []  # what the student wrote
    for index, cell in enumerate(cells[: last_test + 1]):
        if cell.cell_type != "code":
            continue
        try:
            parts = statements(cell.source, index)
        except SyntaxError:
            plan[index] = cell.source  # so that the feedback shows the error
            continue
        code += parts
        working = [part for part in parts if not _is_only_shown(part)]
        if is_test(cell):
            wanted += parts
        elif "nbgrader" in cell.metadata:
            wanted += working
        if cell.source not in given and not is_test(cell):
            own += working
    modules = set().union(*(part.binds for part in code if part.is_import))
    for part in code:  # lines such as `%run mine.py` and `sys.path.append(...)` bind no name
        if part.is_import or part.is_a(ast.Pass) or part.changes & modules:
            wanted.append(part)
    needed = needed_by(wanted, code)
    while more := _touching(needed, own):
        needed = needed_by(needed | more, code)
    for index in {part.cell for part in needed}:
        plan[index] = joined(part for part in code if part.cell == index and part in needed)
    return plan


def _touching(needed: set[Statement], own: Sequence[Statement]) -> set[Statement]:
    """The student's other statements that mention something of theirs which is needed.

    Any of them may change it in a way that no name shows, as `np.fill_diagonal(mine, 0)` does.
    """
    names = set().union(*(part.binds for part in own if part in needed and not part.is_import))
    return {part for part in own if (part.uses | part.binds) & names} - needed


def _is_only_shown(statement: Statement) -> bool:
    return statement.is_a(ast.Expr, ast.Assert, ast.FunctionDef) and bool(
        statement.calls(*ONLY_SHOWN)
    )


def _source(step: NbGraderPreprocessor, resources: Resources) -> NotebookNode:
    course, names = CourseDirectory(config=step.config), resources["nbgrader"]
    folder = course.format_path(course.source_directory, ".", names["assignment"])
    return read(Path(folder, f"{names['notebook']}.ipynb"))
