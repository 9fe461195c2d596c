"""The book's exercises. Each module here is one chapter's, and lists them in `EXERCISES`."""

import pkgutil
from functools import cache
from importlib import import_module

from workbook.teaching.exercise import Exercise

ELSEWHERE = ["workbook.own_data.exercises"]  # chapter 15's lie beside the reader that they use


@cache
def by_id() -> dict[str, Exercise]:
    names = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    modules = map(import_module, [*names, *ELSEWHERE])
    return {exercise.id: exercise for module in modules for exercise in module.EXERCISES}
