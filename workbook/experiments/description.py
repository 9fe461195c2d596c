"""Checks on the settings of an experiment, and what follows from them.

`experiment.py` says what each setting means, and gives its default.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbook.common import checks
from workbook.common.guesses import advice_for, no_attribute
from workbook.common.pieces import name_of, settle
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.prepare import ZScore
from workbook.data.prepare.scaling import Scaling
from workbook.data.prepare.step import Step
from workbook.data.prepared import Prepared
from workbook.data.present.training import Order
from workbook.experiments.parting.ways import with_what_was_stated
from workbook.experiments.settings import with_settings
from workbook.guards.steps import CheckedPreparation
from workbook.nn.activations import LINEAR, SOFTMAX, ActivationLike, resolve
from workbook.nn.init import Initializer
from workbook.nn.losses import AnyLoss, CrossEntropy
from workbook.nn.network import Network
from workbook.optimizers.objective import Optimizer
from workbook.training.stopping import StoppingRule


@dataclass(frozen=True, repr=False)
class Description:
    """What the modules that `Experiment` calls may know of it: its settings, but not `run`."""

    data: Dataset
    _: KW_ONLY
    hidden: Sequence[int]
    activation: ActivationLike
    output: ActivationLike | None
    init: Initializer
    optimizer: Optimizer
    split: splits.Split
    batch: int | None
    epochs: int
    stop: StoppingRule | Sequence[StoppingRule] | None
    loss: AnyLoss
    decay: float
    prepare: Sequence[Step]
    targets: Scaling | str | None
    presentation: Order | None
    dtype: str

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
        settle(self, split=with_what_was_stated(self.split, self.data))

    def but(self, **changes: object) -> Self:
        """The same experiment with some settings changed: its own, or a piece's, such as `rate`."""
        if "data" in changes:  # the groups or times of the old table do not fit the new one
            changes = {"split": as_given(self)["split"], **changes}
        return with_settings(self, changes)

    if not TYPE_CHECKING:  # a type checker would take any attribute for granted

        def __getattr__(self, name: str) -> object:
            raise no_attribute("An Experiment", name)

    @property
    def rules(self) -> tuple[StoppingRule, ...]:
        """The stopping rules, however many."""
        return _several(self.stop)


def as_given(e: Description) -> dict[str, Any]:
    """The settings by name. Shares stay shares, even if the table's groups or time have a say."""
    settings = {field.name: getattr(e, field.name) for field in fields(e)}
    return settings | {"split": getattr(e.split, "made_from_shares", e.split)}


def output_of(e: Description) -> ActivationLike:
    """The activation of the outputs."""
    if e.output and not (resolve(e.output) == SOFTMAX and len(e.data.classes) == 2):
        return e.output
    if not e.data.classes:
        return "linear"
    # Two classes share one output, whose sigmoid is their softmax.
    return "softmax" if isinstance(e.loss, CrossEntropy) and e.data.n_outputs > 1 else "sigmoid"


def preparation_of(e: Description) -> CheckedPreparation:
    """How each run's data is split and prepared."""
    scaling = e.targets
    if isinstance(scaling, str):  # "auto"
        scaling = ZScore() if output_of(e) == "linear" and not e.data.classes else None
    return CheckedPreparation(e.data, e.split, tuple(e.prepare), scaling)


def network_for(e: Description, prepared: Prepared) -> Network:
    """The network that fits one run's prepared data."""
    sizes = (len(prepared.train.inputs), *e.hidden, e.data.n_outputs)
    return Network(sizes, e.activation, output_of(e))


def _several(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple | list | np.ndarray):
        return tuple(value)
    return () if value is None else (value,)


def _check_numbers(e: Description) -> None:
    if not isinstance(e.data, Dataset):
        raise ValueError("data must be a Dataset. Make one with wb.Dataset(X, y) or wb.read_table.")
    if len(e.data.classes) == 1:
        raise ValueError(f"Every target is {e.data.classes[0]!r}. Give two classes or more.")
    for size in e.hidden:
        checks.whole("The size of a hidden layer", size)
    checks.whole("batch", 1 if e.batch is None else e.batch)
    checks.whole("epochs", e.epochs, at_least=0)
    checks.number("decay", e.decay, at_least=0)
    checks.one_of("dtype", e.dtype, ("float32", "float64"))


def _check_pieces(e: Description) -> None:
    for name in (e.activation, e.output):
        if name in ("logistic", "identity"):
            raise ValueError(f"Unknown activation {name!r}. {advice_for(name)}")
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
            _refuse_other_libraries(name, value, example)
            if isinstance(value, type):
                raise ValueError(f"{name} got the class {value.__name__}. Add () to make one.")
            if not hasattr(value, method):
                advice = advice_for(value, f"Give a piece such as {example}.")
                raise ValueError(f"{name} cannot be {name_of(value)}. {advice}")


def _refuse_other_libraries(setting: str, value: object, example: str) -> None:
    """Their pieces may have methods with the names that ours have, but they mean other things."""
    kind = value if isinstance(value, type) else type(value)
    if kind.__module__.split(".")[0] in ("sklearn", "torch", "keras"):
        advice = advice_for(kind.__name__, f"Give a piece such as {example}.")
        raise ValueError(f"{setting} cannot take the {kind.__name__} of another library. {advice}")
