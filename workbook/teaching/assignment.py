"""What the cells that `workbook assign` adds do on a student's machine."""

from collections.abc import Sequence

from workbook.teaching import checking
from workbook.teaching.exercise import Exercise, NotJudged


def begin() -> None:
    """From now on, checks give hints and nothing more."""
    checking.offer_solutions = False


def sealed(id: str, hints: Sequence[str]) -> Exercise:
    """The student's half of an exercise whose judge stays with the lecturer."""

    def judge(answer: object) -> str:
        if checking.is_a_stub(answer):
            raise NotImplementedError
        raise NotJudged

    return Exercise(id, judge, None, "Only your lecturer has the answer.", hints)
