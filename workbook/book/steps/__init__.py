"""The book's worked steps. The chapter, the practice cell, the slide and the quiz all use them."""

from collections import Counter
from itertools import combinations
from random import Random

from workbook.book.steps import data, generalizing, measuring, network, optimizing
from workbook.book.steps.writing import Step
from workbook.common import checks
from workbook.common.streams import base_seed
from workbook.teaching.worked import Practice, WorkedStep

_STEPS: dict[str, Step] = {
    step.__name__.replace("_", "-"): step
    for module in (network, measuring, data, generalizing, optimizing)
    for step in module.STEPS
}
VARIANTS = 10  # sets of numbers in one practice card


class WorkedSteps:
    """`wb.worked(id, seed)` gives one step of a method, worked through with small numbers.

    The result has `.question` and `.working` as Markdown, and `.answer` as a number. Another seed
    gives other numbers. `wb.worked.ids` lists the steps, and `wb.worked.practice(id)` asks one.

    >>> import workbook as wb
    >>> step = wb.worked("count-weights", seed=3)
    >>> step.fault_in(step.answer) is None
    True
    """

    ids = tuple(_STEPS)

    def __init__(self) -> None:
        self._cards_shown: Counter[str] = Counter()
        self._last_worked: dict[str, WorkedStep] = {}

    def __call__(self, id: str, seed: int = 0) -> WorkedStep:
        checks.one_of("worked step", id, self.ids)
        checks.whole("seed", seed, at_least=0)
        self._last_worked[id] = _drawn(id, Random(f"{id} {seed}"))
        return self._last_worked[id]

    def practice(self, id: str) -> Practice:
        """A card that asks this step and checks the answer. Each call brings new numbers."""
        checks.one_of("worked step", id, self.ids)
        self._cards_shown[id] += 1
        dice = Random(f"{id} {base_seed()} practice {self._cards_shown[id]}")
        worked = [self._last_worked[id]] if id in self._last_worked else []
        steps: list[WorkedStep] = []
        while len(steps) < VARIANTS:
            step = _drawn(id, dice)
            # The answer of the worked example, or of the question before, must not pass.
            if all(step.fault_in(seen.answer) for seen in worked + steps[-1:]):
                steps.append(step)
        return Practice(steps)

    def __repr__(self) -> str:
        return f"wb.worked(id, seed), where id is one of: {', '.join(self.ids)}"


def _drawn(id: str, dice: Random) -> WorkedStep:
    """Draw numbers until each slip gives an answer of its own, far from the right one."""
    while True:
        made = _STEPS[id](dice)
        pairs = combinations([made.answer, *made.slips.values()], 2)
        if all(abs(a - b) > 3 * made.tolerance for a, b in pairs):
            title = (_STEPS[id].__doc__ or id).strip(".")
            return WorkedStep(id=id, title=title, **made._asdict())


worked = WorkedSteps()
