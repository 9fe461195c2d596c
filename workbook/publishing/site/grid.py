"""Which of a lab's states the site offers."""

import math
from collections.abc import Sequence

import numpy as np

from workbook.teaching.controls import Slider
from workbook.teaching.labs import Lab

MOST_STATES = 500  # for each seed
SEEDS = 3


def seeds(lab: Lab) -> list[int | None]:
    """The first seed and those that *New seed* gives next. Empty if the lab has no such button."""
    if not lab.seeded:
        return []
    first = lab.first["seed"]
    return [first, *((first or 0) + step for step in range(1, SEEDS))]


def positions(lab: Lab) -> dict[str, list[int]]:
    """For each control, the positions to offer: all, or as many as keep the lab within the limit.

    The longest slider loses values first, and a menu only when no slider has any to spare.
    The first settings, the named states and a slider's ends are the last to go.
    """
    important = {}
    for argument, control in lab.controls.items():
        wanted = [control.index(state[argument]) for state in (lab.first, *lab.shows.values())]
        if isinstance(control, Slider):
            wanted += [0, len(control.values) - 1]
        important[argument] = list(dict.fromkeys(wanted))
    counts = {argument: len(control.values) for argument, control in lab.controls.items()}

    def to_spare(argument: str) -> tuple[bool, bool, int]:
        spare = counts[argument] > max(len(important[argument]), 2)
        return spare, spare and isinstance(lab.controls[argument], Slider), counts[argument]

    while math.prod(counts.values()) > MOST_STATES:
        counts[max(reversed(counts), key=to_spare)] -= 1
    return {
        argument: _spread(len(control.values), counts[argument], important[argument])
        for argument, control in lab.controls.items()
    }


def _spread(length: int, count: int, important: Sequence[int]) -> list[int]:
    """`count` evenly spaced positions. Each `important` one replaces the one nearest to it."""
    even = np.linspace(0, length - 1, count).round().astype(int).tolist()
    fixed = list(important[:count])
    free = [position for position in even if position not in fixed]
    for position in fixed:
        if position not in even:
            free.pop(int(np.argmin(np.abs(np.array(free) - position))))
    return sorted(fixed + free)
