"""What stays with the lecturer: their own exercises, and all that serves only to make them."""

import ast
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from workbook.publishing.companions import companions
from workbook.publishing.course.questions import Question, is_hidden
from workbook.publishing.statements import Statement, joined, makers_of, needed_by

# The arguments that give an exercise away, and where they stand if they are not named.
TELLING = {
    "Exercise": {"judge": 1, "solution": 2},
    "function": {"solution": 1, "cases": 2},
    "choice": {"right": 1},
}


def program(question: Question, code: Sequence[Statement]) -> str:
    """A program that makes a lecturer's own exercise, under the name `exercise`."""
    return f"{joined(_making(question, code))}\n\nexercise = {ast.unparse(question.exercise)}\n"


def withheld(
    asked: Sequence[Question],
    code: Sequence[Statement],
    cells: Sequence[NotebookNode],
    folder: Path,
) -> set[Statement]:
    """The statements that the students' version must not have."""
    own = [question for question in asked if question.id is None]
    checks = {question.check for question in asked}
    answers = {question.answer for question in asked}
    libraries = {s for s in code if s.is_import and not companions(folder, [s.text])}
    making = {statement for question in own for statement in _making(question, code)}

    secret = {statement for statement in code if is_hidden(cells[statement.cell])} - libraries
    secret |= {s for s in code if s.calls("check", "solution")}
    for statement in code:
        for name in _telling_names(statement):
            secret.update(makers_of(name, statement, code))
        if _exercises_made_in(statement):
            secret.add(statement)
    for question in own:
        secret.update(makers_of(ast.unparse(question.exercise), question.check, code))
    secret -= checks | answers

    open_code = [statement for statement in code if statement not in secret]
    open_names = set().union(*(statement.binds for statement in open_code))
    secret_names = set().union(*(statement.binds for statement in secret)) - open_names
    # A line that only shows or tests a secret can go. One that builds on it cannot.
    secret |= {
        statement
        for statement in open_code
        if statement.uses & secret_names and statement.is_a(ast.Expr, ast.Assert)
    } - checks
    open_code = [statement for statement in code if statement not in secret | checks]
    wanted = [s for s in open_code if s not in making or s in answers | libraries]
    public = needed_by(wanted, open_code)
    for statement in open_code:
        if statement in public and (used := sorted(statement.uses & secret_names)):
            raise ValueError(
                f"cell {statement.cell + 1} uses `{used[0]}`, which would give a solution away. "
                "Give that cell the tag `solution`, or let it do without."
            )
    return set(code) - public - checks


def _making(question: Question, code: Sequence[Statement]) -> list[Statement]:
    """The statements that the first argument of a check needs."""
    use = Statement(question.check.cell, ast.unparse(question.exercise))
    before = [*code[: code.index(question.check)], use]
    needed = needed_by([use], before)
    return [statement for statement in code if statement in needed]


def _exercises_made_in(statement: Statement) -> list[ast.Call]:
    calls = [node for node in ast.walk(statement.tree) if isinstance(node, ast.Call)]
    return [call for call in calls if "Exercise" in ast.unparse(call.func).split(".")[-2:]]


def _telling_names(statement: Statement) -> list[str]:
    arguments = []
    for call in _exercises_made_in(statement):
        for keyword, place in TELLING.get(ast.unparse(call.func).split(".")[-1], {}).items():
            arguments += call.args[place : place + 1]
            arguments += [given.value for given in call.keywords if given.arg == keyword]
    return [argument.id for argument in arguments if isinstance(argument, ast.Name)]
