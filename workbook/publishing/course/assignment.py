"""From one notebook to the source of an nbgrader assignment."""

import ast
import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from workbook.book import checking, marking
from workbook.publishing.companions import companions
from workbook.publishing.course import cells as kinds
from workbook.publishing.course import privacy
from workbook.publishing.course.questions import Question, code_of, is_hidden, questions
from workbook.publishing.execute import read
from workbook.publishing.statements import Statement, has_a_blank, joined
from workbook.teaching.exercise import Exercise

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
TRIAL = "exercise_on_trial.py"
REGION = re.compile(r"^([ \t]*)#+ *BEGIN SOLUTION", re.MULTILINE)


@dataclass
class Assignment:
    name: str
    cells: list[NotebookNode] = field(default_factory=list)
    public: dict[str, bytes] = field(default_factory=dict)  # files that go with the notebook
    private: dict[str, bytes] = field(default_factory=dict)  # files that only marking reads
    notes: list[str] = field(default_factory=list)  # for the lecturer

    def points(self, by_hand: bool) -> float:
        graded = [cell for cell in self.cells if cell.metadata.get("nbgrader", {}).get("grade")]
        return sum(c.metadata.nbgrader["points"] for c in graded if kinds.is_test(c) != by_hand)

    def notebook(self) -> bytes:
        notebook = nbformat.v4.new_notebook(cells=self.cells, metadata={"kernelspec": KERNEL})
        return (nbformat.writes(notebook) + "\n").encode()


def assignment(path: Path) -> Assignment:
    cells = read(path).cells
    try:
        return _Maker(path, cells).made()
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


class _Maker:
    """Rewrites the statements of a notebook, and puts its cells together again."""

    def __init__(self, path: Path, cells: Sequence[NotebookNode]) -> None:
        self.folder, self.cells = path.parent, cells
        self.result = Assignment(path.stem)
        self.code = code_of(cells)
        self.asked = questions(self.code, cells)
        self.withheld = privacy.withheld(self.asked, self.code, cells, self.folder)
        self.text = {s: s.text for s in self.code if s not in self.withheld}
        self.before: dict[int, list[NotebookNode]] = {}  # new cells, by the index of an old one
        self.after: dict[int, list[NotebookNode]] = {}
        self.names: list[str] = []

    def made(self) -> Assignment:
        for question in self.asked:
            self._set(question)
        cells = []
        for index, cell in enumerate(self.cells):
            cells += self.before.get(index, [])
            cells += self._for_students(index, cell)
            cells += self.after.get(index, [])
        first_code = next((i for i, cell in enumerate(cells) if cell.cell_type == "code"), 0)
        cells.insert(first_code, kinds.beginning())
        self.result.cells = kinds.with_room_to_hand_in(cells)
        self._add_companions()
        if names := sorted(set().union(*(statement.binds for statement in self.withheld))):
            self.result.notes.append(f"Kept from the students: {', '.join(names)}.")
        return self.result

    def _set(self, question: Question) -> None:
        """Make the answer cell, with a model answer, and the hidden test."""
        answer, cell = question.name, self.cells[question.answer.cell]
        if question.id is None:
            program = privacy.program(question, self.code)
            exercise = self._keep_private(question, program)
            name = self._new_name(exercise.id)
            # Not by its number, which would change when another exercise is put above it.
            self.result.private[f"exercise_{name}.py"] = program.encode()
            file = f"{self.result.name}/exercise_{name}.py"
            self._seal(question, exercise, name)
            model = f"{kinds.MARKING}\n\n{answer} = marking.own({file!r}).solution"
            test = f"marking.mark_own({file!r}, {answer})"
        else:
            exercise = checking.find(question.id)
            name = self._new_name(exercise.id)
            model = _solved(exercise, answer)
            test = f"marking.mark({exercise.id!r}, {answer})"
        if not REGION.search(cell.source):
            self._leave_blank(question)
            self._add_model(question, model)
        kinds.as_answer(cell, name)
        test_cell = kinds.hidden_test(name, answer, test, kinds.points_of(cell, usual=1))
        self.after.setdefault(question.check.cell, []).append(test_cell)

    def _new_name(self, id: str) -> str:
        """nbgrader's name for a question."""
        name = re.sub(r"[^A-Za-z0-9_-]", "-", id)[:50]
        taken = name.casefold() in map(str.casefold, self.names)  # it will be in a file's name
        self.names.append(f"{name}-{len(self.names) + 1}" if taken else name)
        return self.names[-1]

    def _keep_private(self, question: Question, program: str) -> Exercise:
        """Try the program that makes a lecturer's exercise, and keep the files that it needs."""
        files = {
            name: (self.folder / name).read_bytes() for name in companions(self.folder, [program])
        }
        self.result.private.update(files)
        files[TRIAL] = program.encode()
        where = f"the exercise of cell {question.check.cell + 1}"
        with tempfile.TemporaryDirectory() as trial:
            for name, content in files.items():
                Path(trial, name).parent.mkdir(parents=True, exist_ok=True)
                Path(trial, name).write_bytes(content)
            try:
                with marking.beside(Path(trial, TRIAL)) as path:
                    exercise = marking.load(path)
                    outcome = checking.check(exercise, exercise.solution)
            except Exception as error:
                raise ValueError(f"making {where} raised {error!r}.") from None
            finally:  # another notebook may have modules of the same names
                for name, module in list(sys.modules.items()):
                    if module is not None and str(vars(module).get("__file__")).startswith(trial):
                        del sys.modules[name]
        if not outcome:
            raise ValueError(f"{where} does not accept its own solution. {outcome.message}")
        return exercise

    def _seal(self, question: Question, exercise: Exercise, name: str) -> None:
        """Give the student's check an exercise that has the hints and nothing else."""
        variable = getattr(question.exercise, "id", f"exercise_{len(self.names)}")
        self.text[question.check] = question.check.replacing(question.exercise, variable)
        hints = [exercise.hints] if isinstance(exercise.hints, str) else list(exercise.hints)
        cell = nbformat.v4.new_code_cell(
            "# The next exercise is judged when you hand it in.\n"
            f"{variable} = assignment.sealed({exercise.id!r}, hints={hints!r})",
            metadata={"jupyter": {"source_hidden": True}},
        )
        sealed = kinds.locked(cell, f"sealed-{name}")
        self.before.setdefault(question.check.cell, []).append(sealed)

    def _leave_blank(self, question: Question) -> None:
        """A lecturer may have worked through their own copy."""
        statement = question.answer
        if has_a_blank(statement.tree):
            return
        node = statement.tree.body[0]
        if isinstance(node, ast.FunctionDef):
            blank = f"def {node.name}({ast.unparse(node.args)}):\n    return ..."
        else:
            blank = " = ".join([*sorted(statement.binds), "..."])
        self.text[statement] = f"\n{blank}"
        self.result.notes.append(f"`{question.name}` was filled in, and is blank for the students.")

    def _add_model(self, question: Question, model: str) -> None:
        cell = question.answer.cell
        above = self.code[: self.code.index(question.check)]
        last = [s for s in above if s.cell == cell and s in self.text] or [question.answer]
        self.text[last[-1]] += "\n" + kinds.model(model)

    def _for_students(self, index: int, cell: NotebookNode) -> list[NotebookNode]:
        """The cell without what it must not show, or nothing if that was all."""
        parts = [statement for statement in self.code if statement.cell == index]
        if cell.cell_type == "markdown":
            paragraphs = cell.source.split("\n\n")
            cell.source = "\n\n".join(text for text in paragraphs if "wb.solution" not in text)
        elif parts:
            had_a_region = REGION.search(cell.source)
            cell.source = joined(Statement(index, self.text[s]) for s in parts if s in self.text)
            if had_a_region:  # nbgrader puts nothing in its place
                cell.source = REGION.sub(r"\1...\n\g<0>", cell.source)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if is_hidden(cell):
            imports = [s for s in parts if s in self.text and s.is_import]
            cell.source = "\n".join(ast.unparse(statement.tree) for statement in imports)
            cell.metadata = {}
        cell.setdefault("id", f"cell-{index + 1}")
        return [cell] if cell.source.strip() else []

    def _add_companions(self) -> None:
        cells = self.result.cells
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
        for name in companions(self.folder, code, prose):
            content = (self.folder / name).read_bytes()
            if name.endswith(".py") and re.search(rb"\bExercise[.(]", content):
                raise ValueError(
                    f"the students need {name}, which also holds an exercise and its solution. "
                    "Move the exercise to a file of its own."
                )
            self.result.public[name] = content


def _solved(exercise: Exercise, name: str) -> str:
    """Code that gives `name` the solution of one of the book's exercises."""
    code = exercise.solution_code
    if isinstance(ast.parse(code).body[0], ast.Expr):
        return f"{name} = {code}"
    defined = exercise.solution.__name__
    return code if defined == name else f"{code}\n{name} = {defined}"
