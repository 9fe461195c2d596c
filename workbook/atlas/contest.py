"""What a rule is made of: a statement, and for each table two rivals and a measure."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbook.atlas.bench import CLASSIC, RECIPES, Bench
from workbook.atlas.measures import Measure
from workbook.experiments.experiment import Experiment

Values = Sequence[object] | Mapping[Any, object]  # as `wb.tune` takes them


@dataclass(frozen=True)
class Rival:
    """One side of a contest. If its optimizer has a rate, that is tuned, with those in `tune`."""

    name: str
    experiment: Experiment
    tune: Mapping[str, Values] = field(default_factory=dict)
    keep_rate: bool = False  # where the rate is what the rule is about, or must be alike
    guesses: Sequence[Mapping[str, float]] = ({},)  # settings that are dealt out over the runs
    networks: int = 1  # trained for each value of the measure


@dataclass(frozen=True)
class Contest:
    """The rule says that `praised` gets a lower value of the measure than `other`.

    If it also says by what factor at least, `by` takes the place of the margin.
    """

    praised: Rival
    other: Rival
    measure: Measure
    by: float | None = None


Setup = Callable[[Bench], Contest | list[Contest]]  # several contests must all be won


@dataclass(frozen=True, repr=False)
class Rule:
    """A rule of thumb that can be put to any table."""

    id: str
    statement: str
    setup: Setup
    method: str = ""  # how it is put to the test, in words
    chapter: int | None = None
    recipes: tuple[str, ...] = RECIPES
    tie_is_enough: bool = False  # for a rule that says only "as good as"

    def __repr__(self) -> str:
        return f"{self.id}: {self.statement} {self.method}".strip()


REGISTERED: list[Rule] = []


def rule(
    chapter: int, modern: bool = False, tie_is_enough: bool = False
) -> Callable[[Setup], Setup]:
    """Enter a function in the atlas. Its name gives the id, and its docstring the statement."""

    def register(setup: Setup) -> Setup:
        paragraphs = (inspect.getdoc(setup) or "").split("\n\n")
        statement, *method = (" ".join(paragraph.split()) for paragraph in paragraphs)
        recipes = RECIPES if modern else (CLASSIC,)
        id = setup.__name__.replace("_", "-")
        how = " ".join(method)
        REGISTERED.append(Rule(id, statement, setup, how, chapter, recipes, tie_is_enough))
        return setup

    return register
