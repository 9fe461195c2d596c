"""Making the rivals of a comparison, and training them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from itertools import product
from typing import Any

from workbook.experiments.blocks import train
from workbook.experiments.comparison import Comparison, frozen
from workbook.experiments.experiment import Experiment


def compare(
    experiments: Mapping[Any, Experiment],
    runs: int = 30,
    seed: int = 0,
    *,
    snapshots: bool = False,
    executor: Executor | None = None,
) -> Comparison:
    """Run rivals that differ in several settings at once, given as {label: experiment}."""
    given = experiments.values() if isinstance(experiments, Mapping) else ()
    if not given or not all(isinstance(experiment, Experiment) for experiment in given):
        raise ValueError('Give the rivals by label, as in {"small": one, "large": other}.')
    trained = train(list(experiments.values()), runs, seed, snapshots, executor)
    return Comparison(dict(zip(experiments, trained, strict=True)))


def vary(
    base: Experiment,
    varied: Mapping[str, Any],
    runs: int,
    seed: int,
    snapshots: bool,
    executor: Executor | None,
) -> Comparison:
    if not varied:
        raise ValueError("Name a setting to vary, as in compare(hidden=[(2,), (8,)]).")
    rivals = {}
    for choice in product(*(_labelled(name, values).items() for name, values in varied.items())):
        labels, values = zip(*choice, strict=True)
        changes = dict(zip(varied, values, strict=True))
        rivals[labels if len(varied) > 1 else labels[0]] = base.but(**changes)
    results = compare(rivals, runs, seed, snapshots=snapshots, executor=executor)
    return Comparison(results, tuple(varied))


def _labelled(name: str, values: Any) -> Mapping[Any, Any]:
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
