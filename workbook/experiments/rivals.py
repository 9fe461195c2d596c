"""The rivals of a comparison: one for each combination of the settings that are varied."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import TypeVar

from workbook.experiments.comparison import frozen
from workbook.experiments.description import Description

E = TypeVar("E", bound=Description)


def rivals_of(base: E, varied: Mapping[str, object]) -> dict[Hashable, E]:
    """Each rival by its label, which is a tuple if several settings vary."""
    if not varied:
        raise ValueError("Name a setting to vary, as in compare(hidden=[(2,), (8,)]).")
    rivals = {}
    for choice in product(*(_labelled(name, values).items() for name, values in varied.items())):
        labels, values = zip(*choice, strict=True)
        changes = dict(zip(varied, values, strict=True))
        rivals[labels if len(varied) > 1 else labels[0]] = base.but(**changes)
    return rivals


def _labelled(name: str, values: object) -> Mapping[Hashable, object]:
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        values = list(values)
        try:
            values = {frozen(value): value for value in values}
        except TypeError:
            raise ValueError(
                f"These values of {name} cannot be their own labels. Give {{label: value}}."
            ) from None
    if not isinstance(values, Mapping) or not values:
        raise ValueError(f"Give {name} as a list of values to try, or as {{label: value}}.")
    return values
