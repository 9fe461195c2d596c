"""Checking a student's answer: not attempted, wrong or right."""

from __future__ import annotations

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbook.common import checks
from workbook.common.table import Table, as_html
from workbook.teaching import exercises
from workbook.teaching.exercise import Exercise, NotAttempted, attempted
from workbook.teaching.source import Source

NOT_ATTEMPTED, WRONG, RIGHT = "not attempted", "wrong", "right"
LOOKS = {
    NOT_ATTEMPTED: ("○ Not attempted", "#888888"),
    WRONG: ("✘ Not right yet", "#D55E00"),
    RIGHT: ("✔ Right", "#009E73"),
}
_states: dict[str, str] = {}  # of the exercises checked in this kernel


@dataclass(frozen=True, repr=False)
class Outcome:
    exercise: Exercise
    state: str
    message: str

    def __repr__(self) -> str:
        return f"{LOOKS[self.state][0]}. {self.message}"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from workbook.teaching import records

        e, (title, colour) = self.exercise, LOOKS[self.state]
        name = f'"{e.id}"' if e.id in exercises.by_id() else "your_exercise"
        hints = [*e.hints, f"To see a solution, run wb.solution({name}) in a new cell."]
        html = (
            '<div class="wb-check tex2jax_ignore mathjax_ignore" '
            f'style="border-left:5px solid {colour};padding:2px 12px">'
            f"<p><b>{title}.</b> {as_html(self.message)}</p>"
            f"{'' if self.state == RIGHT else _stepped(hints)}</div>"
        )
        facts = records.record("exercise", e.id, None, state=self.state)
        return {"text/html": html, "text/plain": repr(self), **facts}


def check(exercise: str | Exercise, answer: Any) -> Outcome:
    """Judge an answer to an exercise, which is given by its id or as a `wb.Exercise`."""
    found = _find(exercise)
    try:
        with np.errstate(all="ignore"):
            fault = found.judge(attempted(answer))
        state, message = (RIGHT, found.why) if fault is None else (WRONG, fault)
    except (NotAttempted, NotImplementedError):
        state = NOT_ATTEMPTED
        message = "Replace the ... above with your answer, and run the cell again."
        message += " A function must also return its result." * callable(answer)
    except Exception as error:
        state, message = WRONG, _explain(error, answer)
    _states[found.id] = state
    return Outcome(found, state, message)


def solution(exercise: str | Exercise) -> Source:
    """One right answer to an exercise, and why it is right."""
    found = _find(exercise)
    return Source(found.solution_code, found.why)


def scoreboard() -> Table:
    """The exercises that have been checked since the kernel started, and how each stands."""
    done = list(_states.values()).count(RIGHT)
    rows = [[name, LOOKS[state][0]] for name, state in _states.items()]
    note = "Run this cell again after you solve one."
    return Table(f"{done} of {len(rows)} exercises done", ["exercise", "state"], rows, [note])


def _find(exercise: str | Exercise) -> Exercise:
    if isinstance(exercise, Exercise):
        return exercise
    checks.one_of("exercise", exercise, exercises.by_id())
    return exercises.by_id()[exercise]


def _explain(error: Exception, answer: Any) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [f.line for f in frames if f.name == getattr(answer, "__name__", None) and f.line]
    where = f" at `{own[-1]}`" if own else ""
    return f"Trying your answer raised an error{where}. {type(error).__name__}: {error}"


def _stepped(hints: Sequence[str], number: int = 1) -> str:
    """Each hint opens to show the next one, closed."""
    if not hints:
        return ""
    title = f"Hint {number}" if hints[1:] else "Solution"
    return (
        f'<details><summary style="cursor:pointer;display:list-item">{title}</summary>'
        f"<p>{as_html(hints[0])}</p>{_stepped(hints[1:], number + 1)}</details>"
    )
