"""Checking answers. test_exercises.py holds every exercise of the book to the same rules."""

import re
import subprocess
import sys

import numpy as np
import pytest

import workbook as wb
from workbook.teaching import checking
from workbook.teaching.checking import NOT_ATTEMPTED, RIGHT, WRONG


def in_a_loop(delta_out, W2, h):
    return [[d @ w * (1 - o) * (1 + o) for w, o in zip(W2.T, row)] for d, row in zip(delta_out, h)]  # noqa: B905


def in_place(delta_out, W2, h):
    h *= -h
    h += 1
    return np.einsum("pk,kj->pj", delta_out, W2).astype("float32") * h


@pytest.mark.parametrize(
    "exercise, answer",
    [
        ("welcome-share", lambda accuracy: list(accuracy).count(1) / len(accuracy)),
        ("welcome-units", np.int64(5)),
        ("welcome-verdict", " Too small to matter."),
        ("network-and", [20.0, 30, -40]),
        ("network-deltas", in_a_loop),
        ("network-deltas", in_place),
        ("network-crawl", "(C)"),
    ],
)
def test_a_right_answer_written_another_way_is_right(exercise, answer):
    assert wb.check(exercise, answer).state == RIGHT


def test_an_error_names_the_students_line():
    def share(accuracy):
        return accuracy.meen()

    outcome = wb.check("welcome-share", share)
    assert outcome.state == WRONG and "`return accuracy.meen()`" in outcome.message


def test_the_scoreboard_follows_the_last_check(monkeypatch):
    monkeypatch.setattr(checking, "_states", {})
    answers = [("network-crawl", "a"), ("network-and", ...), ("network-crawl", "c")]
    assert [wb.check(*answer).state for answer in answers] == [WRONG, NOT_ATTEMPTED, RIGHT]
    assert "1 of 2 exercises done" in repr(wb.scoreboard())


def test_an_unknown_exercise_is_named():
    with pytest.raises(ValueError, match="network-end"):
        wb.check("network-end", 1)


def test_an_outcome_is_true_only_for_a_right_answer():
    assert [bool(wb.check("network-crawl", a)) for a in ("c", "a", ...)] == [True, False, False]


def test_a_function_without_return_is_told_so_and_an_empty_one_is_not_attempted():
    def forgot(accuracy):
        np.mean(accuracy == 1)

    def empty(accuracy): ...

    assert "`return`" in wb.check("welcome-share", forgot).message
    assert "..." not in wb.check("welcome-share", forgot).message
    assert wb.check("welcome-share", empty).state == NOT_ATTEMPTED
    assert wb.check("welcome-share", lambda accuracy: 0.5).state != NOT_ATTEMPTED


def test_the_scoreboard_counts_predictions(monkeypatch):
    made = {"a": "right", "b": "right", "c": "wrong", "d": "open"}
    monkeypatch.setattr(checking.predictions, "states", lambda: made)
    assert "2 right, 1 wrong, 1 skipped or open, of 4" in repr(wb.scoreboard())


def doubling(cases, solution=lambda x: 2 * x, wrong=None):
    return wb.Exercise.function("double", solution, cases, "why", wrong or {}, ["hint"])


@pytest.mark.parametrize(
    "cases",
    [
        lambda rng: [1.0, 2.5],
        lambda rng: rng.normal(size=4),
        lambda rng: [rng.normal(size=n) for n in (1, 5)],
        lambda rng: [[1.0], [2.5]],
        lambda rng: ((x,) for x in (1, 2)),
    ],
)
def test_cases_need_not_be_tuples(cases):
    assert wb.check(doubling(cases), lambda x: x + x).state == RIGHT
    assert wb.check(doubling(cases), lambda x: x + 1).state == WRONG


@pytest.mark.parametrize("judge", [lambda a: a == 3, lambda a: np.isclose(a, 3)])
def test_a_judge_may_give_a_boolean(judge):
    exercise = wb.Exercise("three", judge, 3, "why", [])
    assert wb.check(exercise, 3).state == RIGHT
    assert wb.check(exercise, 4).message == "That is not the answer."


@pytest.mark.parametrize(
    "exercise",
    [
        doubling(lambda rng: [(1, 2)]),
        doubling(lambda rng: []),
        doubling([(1,)]),
        doubling(lambda rng: [(1,)], solution=lambda x: x.shape),
        wb.Exercise("zero", lambda answer: 0, 3, "why", []),
        wb.Exercise("inverse", lambda answer: answer != 3, 3, "why", []),
        wb.Exercise("typo", lambda answer: np.allclos(answer, 3), 3, "why", []),
    ],
)
def test_an_authors_mistake_is_not_blamed_on_the_student(exercise):
    outcome = wb.check(exercise, lambda x: 2 * x)
    assert outcome.state == checking.BROKEN and "author" in outcome.message and not outcome


def test_a_likely_mistake_that_raises_does_not_spoil_the_message():
    exercise = doubling(lambda rng: [(1,)], wrong={lambda x: x.shape: "never"})
    assert "It should return 2" in wb.check(exercise, lambda x: x).message


def test_the_source_of_a_lambda_is_the_lambda_alone():
    exercise = doubling(lambda rng: [(1,)], lambda x: x + x, {lambda x: x: "same"})
    assert wb.solution(exercise).code.strip() == "lambda x: x + x"
    assert wb.source(exercise.mistakes[0]).code.strip() == "lambda x: x"
    inner = (lambda a: lambda b: a + b)(1)
    assert wb.source(inner).code.strip() == "lambda b: a + b"


def test_the_source_of_a_class_from_a_notebook():
    cells = [
        "import workbook as wb\nclass Mine:\n    def f(self):\n        return 1",
        "first = Mine\nclass Mine:\n    def f(self):\n        return 2\nclass Bare:\n    x = 3",
        "print(wb.source(first, Bare), wb.solution(wb.Exercise('m', None, Mine, '', [])))",
    ]
    program = (
        "from IPython import InteractiveShell as Shell\n"
        f"for cell in {cells}: Shell.instance().run_cell(cell, store_history=True)"
    )
    shown = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert re.findall(r"return \d|x = 3|Error", shown) == ["return 1", "x = 3", "return 2"]


@pytest.mark.parametrize("seed", ["seven", "1.5", "-1"])
def test_a_seed_that_is_no_whole_number_is_named(monkeypatch, seed):
    monkeypatch.setenv("WORKBOOK_SEED", seed)
    with pytest.raises(ValueError, match=f"WORKBOOK_SEED is '{seed}'"):
        wb.base_seed()
