"""An exercise: a judge of answers, with hints, a solution, and the mistakes that it knows."""

from __future__ import annotations

import ast
import copy
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from workbook.common.pieces import code


class NotAttempted(Exception):
    """The answer is still the stub."""


@dataclass(frozen=True)
class Exercise:
    """`judge(answer)` gives None for a right answer, and otherwise says what is wrong.

    `solution` is a right answer, and `why` is shown with it and after any right answer.
    `mistakes` are likely wrong answers; the tests see that each gets a message of its own.
    """

    id: str
    judge: Callable[[Any], str | None]
    solution: Any
    why: str
    hints: Sequence[str]
    mistakes: Sequence[Any] = ()

    @property
    def solution_code(self) -> str:
        if inspect.isfunction(self.solution) or inspect.isclass(self.solution):
            return _without_annotations(textwrap.dedent(inspect.getsource(self.solution)))
        return code(self.solution)

    @classmethod
    def choice(
        cls, id: str, right: str, why: str, wrong: Mapping[str, str], hints: Sequence[str]
    ) -> Exercise:
        """The answer is one of a few words. `wrong` says what is amiss with each other one."""
        replies = {word.casefold(): reply for word, reply in {**wrong, right: None}.items()}

        def judge(answer: Any) -> str | None:
            word = answer.strip(" .()").casefold() if isinstance(answer, str) else None
            options = ", ".join(f'"{option}"' for option in sorted([right, *wrong]))
            return replies.get(word or "", f"Answer with one of {options}, in quotes.")

        return cls(id, judge, right, why, hints, list(wrong))

    @classmethod
    def function(
        cls,
        id: str,
        solution: Callable[..., Any],
        cases: Callable[[np.random.Generator], Sequence[tuple[Any, ...]]],
        why: str,
        wrong: Mapping[Callable[..., Any], str],
        hints: Sequence[str],
    ) -> Exercise:
        """The answer is a function that must agree with `solution` on the arguments in `cases`.

        An answer that behaves like one of the `wrong` functions gets that one's message.
        """

        def judge(answer: Any) -> str | None:
            if not callable(answer):
                return "Give the function itself, without brackets after its name."
            tried = cases(np.random.default_rng(0))
            got = [attempted(answer(*copy.deepcopy(case))) for case in tried]

            def agrees(other: Callable[..., Any]) -> list[bool]:
                results = (other(*copy.deepcopy(case)) for case in tried)
                return [close(a, b) for a, b in zip(got, results, strict=True)]

            with np.errstate(all="ignore"):
                if all(right := agrees(solution)):
                    return None
                known = (message for mistake, message in wrong.items() if all(agrees(mistake)))
                first = right.index(False)
                return next(known, None) or _mismatch(tried[first], got[first], solution)

        return cls(id, judge, solution, why, hints, list(wrong))


def attempted(value: Any) -> Any:
    """Hand `value` back, unless it still is, or holds, the stub's `...`."""
    parts = (
        value.values()
        if isinstance(value, dict)
        else value
        if isinstance(value, tuple | list)
        else ()
    )
    if value is None or value is ... or any(part is ... for part in parts):
        raise NotAttempted
    return value


def close(got: Any, wanted: Any) -> bool:
    """Whether two results have one shape and, up to rounding, the same numbers."""
    if isinstance(wanted, tuple):
        several = isinstance(got, tuple | list) or np.ndim(got) > 0
        return several and len(got) == len(wanted) and all(map(close, got, wanted))
    try:
        a, b = np.asarray(got, float), np.asarray(wanted, float)
    except (TypeError, ValueError):
        return False
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-9, equal_nan=True)


def _mismatch(case: tuple[Any, ...], got: Any, solution: Callable[..., Any]) -> str:
    wanted = solution(*copy.deepcopy(case))
    if isinstance(got, np.ndarray) and isinstance(wanted, np.ndarray) and got.shape != wanted.shape:
        return f"Your result has shape {got.shape}, and it should have shape {wanted.shape}."
    with np.printoptions(precision=4, threshold=12, edgeitems=2, suppress=True):
        given, yours, right = (
            ", ".join(map(str, value if isinstance(value, tuple) else [value]))
            for value in (case, got, wanted)
        )
    return f"Given {given}, your function returns {yours}. It should return {right}."


def _without_annotations(source: str) -> str:
    """Source that a student can paste into a chapter, where our names for types are unknown."""
    text = source.encode()  # ast counts columns in bytes
    starts = [0, *accumulate(map(len, text.splitlines(keepends=True)))]
    cuts = []
    for node in ast.walk(ast.parse(source)):
        for field, sign in (("annotation", b":"), ("returns", b"->")):
            if hint := getattr(node, field, None):
                start = text.rindex(sign, 0, starts[hint.lineno - 1] + hint.col_offset)
                cuts.append((start, starts[hint.end_lineno - 1] + hint.end_col_offset))
    for start, end in sorted(cuts, reverse=True):
        text = text[:start].rstrip(b" ") + text[end:]
    return text.decode()
