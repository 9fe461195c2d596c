"""Checking answers. test_exercises.py holds every exercise of the book to the same rules."""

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
