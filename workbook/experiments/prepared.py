"""One run's data: split, then prepared by steps that are fitted on its training part alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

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


@dataclass(frozen=True)
class Prepared:
    """The three parts as the network sees them. Each part's `rows` lead back to the table."""

    train: Dataset
    validation: Dataset
    test: Dataset
    transforms: list[Transform]  # the fitted steps
    scale: Scale  # of the targets

    def inputs(self, data: Dataset) -> Array:
        """The network's inputs for other patterns."""
        return _through(self.transforms, data).x

    def targets(self, part: Dataset) -> Array:
        """What the network should answer, (patterns, outputs)."""
        return self.scale.apply(part.coded_targets())


def prepare(experiment: Experiment, seed: int, run: int) -> Prepared:
    data = experiment.data
    train, validation, test = (
        data[rows] for rows in splits.parts(experiment.split, data, seed, run)
    )
    rng, transforms = stream(seed, run, "prepare"), []
    for step in experiment.prepare:
        if hasattr(step, "resample"):
            train = step.resample(train, rng)
        if len(train) == 0:
            raise ValueError(f"{step!r} leaves no pattern to train on. Use a milder step.")
        transforms.append(step.fit(train, rng))
        train = transforms[-1](train)
    validation, test = (_through(transforms, p) if len(p) else p for p in (validation, test))
    return Prepared(_numbers(train), validation, test, transforms, _target_scale(experiment, train))


def network_for(experiment: Experiment, prepared: Prepared) -> Network:
    sizes = (len(prepared.train.inputs), *experiment.hidden, experiment.data.n_outputs)
    return Network(sizes, experiment.activation, _output(experiment))


def _output(experiment: Experiment) -> object:
    return experiment.output or ("sigmoid" if experiment.data.classes else "linear")


def _target_scale(experiment: Experiment, train: Dataset) -> Scale:
    scaling = experiment.targets
    if scaling == "auto":
        scaling = ZScore() if _output(experiment) == "linear" and not train.classes else None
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
