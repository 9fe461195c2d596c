"""Finding a notebook's questions: each `wb.check`, and the statement in which it is answered."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from workbook.publishing.statements import Statement, has_a_blank, makers_of, statements


@dataclass(frozen=True)
class Question:
    check: Statement
    exercise: ast.expr  # the first argument of the check
    name: str  # of the answer
    answer: Statement  # which gives that name its value

    @property
    def id(self) -> str | None:
        """Of an exercise in the book. None for a lecturer's own."""
        return str(self.exercise.value) if isinstance(self.exercise, ast.Constant) else None


def is_hidden(cell: NotebookNode) -> bool:
    return "solution" in cell.metadata.get("tags", ())


def code_of(cells: Sequence[NotebookNode]) -> list[Statement]:
    """The statements of all code cells. In each check among them, the answer is a plain name."""
    code: list[Statement] = []
    for index, cell in enumerate(cells):
        if cell.cell_type == "code":
            try:
                found = statements(cell.source, index)
            except SyntaxError as error:
                if cell.source.startswith("%%") and "wb.check(" not in cell.source:
                    continue  # it is in another language
                raise ValueError(f"cell {index + 1} is not valid Python: {error.msg}.") from None
            for statement in found:
                code += _with_a_named_answer(statement, f"answer_{len(code)}")
    return code


def questions(code: Sequence[Statement], cells: Sequence[NotebookNode]) -> list[Question]:
    """One for each exercise. Of several checks, the one whose answer is left blank counts."""
    shown = [statement for statement in code if not is_hidden(cells[statement.cell])]
    found: dict[object, Question] = {}
    for statement in shown:
        for call in statement.calls("check"):
            exercise, answer = _arguments(call, statement)
            name = ast.unparse(answer)
            makers = [m for m in makers_of(name, statement, shown) if name in m.binds]
            if not makers or not statement.is_a(ast.Expr, ast.Assert, ast.Assign):
                raise ValueError(
                    f"cell {statement.cell + 1}: a check must stand on a line of its own, outside "
                    f"any loop, and below a line such as `{name} = ...` that the students fill in."
                )
            question = Question(statement, exercise, name, makers[0])
            # The same name may stand for one exercise here and for another further down.
            defined_in = makers_of(ast.unparse(exercise), statement, code)
            key = (ast.unparse(exercise), *defined_in[:1])
            if key not in found or not has_a_blank(found[key].answer.tree):
                found[key] = question
    return sorted(found.values(), key=lambda question: code.index(question.check))


def _arguments(call: ast.Call, statement: Statement) -> tuple[ast.expr, ast.expr]:
    given = dict(zip(["exercise", "answer"], call.args, strict=False))
    given.update({str(keyword.arg): keyword.value for keyword in call.keywords})
    if set(given) != {"exercise", "answer"}:
        raise ValueError(f"cell {statement.cell + 1}: wb.check takes an exercise and an answer.")
    return given["exercise"], given["answer"]


def _with_a_named_answer(statement: Statement, name: str) -> list[Statement]:
    """`wb.check(e, ...)` becomes `name = ...` and `wb.check(e, name)`, for the hidden test."""
    for call in statement.calls("check"):
        answer = _arguments(call, statement)[1]
        if not isinstance(answer, ast.Name) and statement.is_a(ast.Expr, ast.Assert):
            naming = Statement(statement.cell, f"{name} = {ast.unparse(answer)}")
            return [naming, Statement(statement.cell, statement.replacing(answer, name))]
    return [statement]
