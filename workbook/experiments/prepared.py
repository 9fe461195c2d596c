"""One run's data: split, then prepared by steps that are fitted on its training part alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from workbook.common import Array
from workbook.common.streams import stream
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.prepare import ZScore
from workbook.data.prepare.scaling import Scale
from workbook.data.prepare.step import Transform
from workbook.nn.network import Network

if TYPE_CHECKING:
    from workbook.experiments.experiment import Experiment

SMALL = 20_000  # numbers in a table
REMEMBERED = 160  # runs, which take 50 MB at most


@dataclass(frozen=True, eq=False)
class Prepared:
    """The three parts as the network sees them. Each part's `rows` lead back to the table."""

    train: Dataset
    validation: Dataset
    test: Dataset
    transforms: list[Transform]  # the fitted steps
    scale: Scale  # of the targets
    by_chance: bool  # whether random numbers had a say, so that another run's would differ

    def inputs(self, data: Dataset) -> Array:
        """The network's inputs for other patterns."""
        return _through(self.transforms, data).x

    def targets(self, part: Dataset) -> Array:
        """What the network should answer, (patterns, outputs)."""
        return self.scale.apply(part.coded_targets())


def prepare_all(experiment: Experiment, seed: int, runs: Sequence[int]) -> list[Prepared]:
    first = prepare(experiment, seed, runs[0])
    return [first] + [
        prepare(experiment, seed, run) if first.by_chance else first for run in runs[1:]
    ]


def prepare(experiment: Experiment, seed: int, run: int) -> Prepared:
    """A slider seldom changes the data, so small tables are remembered as prepared.

    That is done only for the library's own pieces, which are known never to change.
    """
    e, data = experiment, experiment.data
    scaling = e.targets
    if scaling == "auto":
        scaling = ZScore() if _output(e) == "linear" and not data.classes else None
    columns = len(data.inputs) + sum(map(len, data.levels.values()))
    pieces = (*e.prepare, scaling, e.split)
    homes = (type(p).__module__ for p in pieces if p is not None and not isinstance(p, tuple))
    keep = len(data) * columns <= SMALL and all(home.startswith("workbook.") for home in homes)
    return (_remembered if keep else _prepare)(_Same(data), e.split, e.prepare, scaling, seed, run)


def _prepare(table: _Same, split: Any, steps: Any, scaling: Any, seed: int, run: int) -> Prepared:
    train, validation, test = (
        table.data[rows] for rows in splits.parts(split, table.data, seed, run)
    )
    rng, transforms = stream(seed, run, "prepare"), []
    untouched = rng.bit_generator.state
    for step in steps:
        if hasattr(step, "resample"):
            train = step.resample(train, rng)
        if len(train) == 0:
            raise ValueError(f"{step!r} leaves no pattern to train on. Use a milder step.")
        transforms.append(step.fit(train, rng))
        train = transforms[-1](train)
    validation, test = (_through(transforms, p) if len(p) else p for p in (validation, test))
    fixed = split is None or isinstance(split, splits.InOrder | splits.Given)
    by_chance = not fixed or rng.bit_generator.state != untouched
    return Prepared(
        _numbers(train), validation, test, transforms, _scale(scaling, train), by_chance
    )


_remembered = lru_cache(REMEMBERED)(_prepare)


class _Same:
    """A table as a key that equals only that very table."""

    def __init__(self, data: Dataset) -> None:
        self.data = data

    def __hash__(self) -> int:
        return id(self.data)

    def __eq__(self, other: Any) -> bool:
        return self.data is other.data


def network_for(experiment: Experiment, prepared: Prepared) -> Network:
    sizes = (len(prepared.train.inputs), *experiment.hidden, experiment.data.n_outputs)
    return Network(sizes, experiment.activation, _output(experiment))


def _output(experiment: Experiment) -> object:
    return experiment.output or ("sigmoid" if experiment.data.classes else "linear")


def _scale(scaling: Any, train: Dataset) -> Scale:
    if scaling is None:
        return Scale(np.zeros(train.n_outputs), np.ones(train.n_outputs))
    if train.classes:  # the codes 0 and 1, so that a class absent from training is scaled alike
        return scaling.scale(np.repeat([[0.0], [1.0]], train.n_outputs, axis=1))
    return scaling.scale(train.coded_targets())


def _through(transforms: list[Transform], data: Dataset) -> Dataset:
    for transform in transforms:
        data = transform(data)
    return _numbers(data)


def _numbers(data: Dataset) -> Dataset:
    if (gaps := np.isnan(data.x)).any():
        raise ValueError(
            f"Input {data.inputs[gaps.sum(axis=0).argmax()]!r} has gaps, and a network needs "
            "numbers. Add wb.prepare.FillMissing() to prepare."
        )
    return data
