"""The settings of an experiment, with their checks. `experiment.py` says what each means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, fields, replace
from typing import Any, Self

import numpy as np

from workbook.common import checks
from workbook.common.pieces import name_of, piece, settle
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.prepare import DEFAULT, ZScore
from workbook.data.prepare.scaling import Scaling
from workbook.data.prepare.step import Step
from workbook.data.prepared import Preparation, Prepared
from workbook.data.present.training import Order
from workbook.nn.activations import LINEAR, SOFTMAX, ActivationLike, resolve
from workbook.nn.init import FanIn, Initializer
from workbook.nn.losses import SQUARED, AnyLoss, CrossEntropy
from workbook.nn.network import Network
from workbook.optimizers.objective import Optimizer
from workbook.optimizers.rprop import Rprop
from workbook.training.stopping import Rule


@piece("wb")
class Description:
    data: Dataset
    _: KW_ONLY
    hidden: Sequence[int] = (8,)
    activation: ActivationLike = "tanh"
    output: ActivationLike | None = None
    init: Initializer = FanIn()
    optimizer: Optimizer = Rprop()
    split: splits.Split = (0.6, 0.2, 0.2)
    batch: int | None = None
    epochs: int = 100
    stop: Rule | Sequence[Rule] | None = None
    loss: AnyLoss = SQUARED
    decay: float = 0.0
    prepare: Sequence[Step] = DEFAULT
    targets: Scaling | str | None = "auto"
    presentation: Order | None = None
    dtype: str = "float32"

    def __post_init__(self) -> None:
        settle(
            self,
            hidden=_several(self.hidden),
            prepare=_several(self.prepare),
            split=splits.checked(self.split),
            stop=tuple(self.stop) if isinstance(self.stop, list) else self.stop,
            targets=None if self.targets == () else self.targets,
            dtype=getattr(self.dtype, "__name__", str(self.dtype)),
        )
        _check_numbers(self)
        _check_pieces(self)

    def but(self, **changes: Any) -> Self:
        """The same experiment with some settings changed."""
        for name in changes:
            checks.one_of("setting", name, [field.name for field in fields(self)])
        return replace(self, **changes)

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The stopping rules, however many."""
        return _several(self.stop)


def output_of(e: Description) -> ActivationLike:
    """The activation of the outputs."""
    if e.output and not (resolve(e.output) == SOFTMAX and len(e.data.classes) == 2):
        return e.output
    if not e.data.classes:
        return "linear"
    # Two classes share one output, whose sigmoid is their softmax.
    return "softmax" if isinstance(e.loss, CrossEntropy) and e.data.n_outputs > 1 else "sigmoid"


def preparation_of(e: Description) -> Preparation:
    scaling = e.targets
    if isinstance(scaling, str):  # "auto"
        scaling = ZScore() if output_of(e) == "linear" and not e.data.classes else None
    return Preparation(e.data, e.split, tuple(e.prepare), scaling)


def network_for(e: Description, prepared: Prepared) -> Network:
    sizes = (len(prepared.train.inputs), *e.hidden, e.data.n_outputs)
    return Network(sizes, e.activation, output_of(e))


def _several(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple | list | np.ndarray):
        return tuple(value)
    return () if value is None else (value,)


def _check_numbers(e: Description) -> None:
    if not isinstance(e.data, Dataset):
        raise ValueError("data must be a Dataset. Make one with wb.Dataset(x, t) or wb.read_table.")
    if len(e.data.classes) == 1:
        raise ValueError(f"Every target is {e.data.classes[0]!r}. Give two classes or more.")
    for size in e.hidden:
        checks.whole("The size of a hidden layer", size)
    checks.whole("batch", 1 if e.batch is None else e.batch)
    checks.whole("epochs", e.epochs, at_least=0)
    checks.number("decay", e.decay, at_least=0)
    checks.one_of("dtype", e.dtype, ("float32", "float64"))


def _check_pieces(e: Description) -> None:
    resolve(e.activation)
    resolve(e.output or LINEAR)
    if isinstance(e.presentation, list | tuple) and e.presentation:
        raise ValueError(
            "presentation takes one order, not a list. To try several, use "
            "compare(presentation=[...]); to join them, write one generator that does both."
        )
    scalings = () if e.targets in ("auto", None) else (e.targets,)
    losses = () if isinstance(e.loss, CrossEntropy) else (e.loss,)
    wanted: list[tuple[str, Sequence[object], str, str]] = [
        ("init", [e.init], "__call__", "wb.init.FanIn()"),
        ("optimizer", [e.optimizer], "__call__", "wb.Rprop()"),
        ("loss", losses, "slope", "wb.loss.Huber()"),
        ("stop", e.rules, "__call__", "wb.EarlyStopping()"),
        ("prepare", e.prepare, "fit", "wb.prepare.ZScore()"),
        ("targets", scalings, "scale", "wb.prepare.MinMax(0.1, 0.9)"),
        ("presentation", _several(e.presentation), "__call__", "wb.present.Shuffled()"),
    ]
    for name, given, method, example in wanted:
        for value in given:
            if isinstance(value, type):
                raise ValueError(f"{name} got the class {value.__name__}. Add () to make one.")
            if not hasattr(value, method):
                raise ValueError(
                    f"{name} cannot be {name_of(value)}. Give a piece such as {example}."
                )
