"""An experiment: everything that decides how a network is trained, as one frozen value."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import KW_ONLY, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbook.common import checks
from workbook.common.pieces import piece, settle
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.prepare import DEFAULT
from workbook.experiments.blocks import train
from workbook.experiments.runs import Runs
from workbook.nn.activations import resolve
from workbook.nn.init import FanIn
from workbook.nn.losses import SQUARED
from workbook.optimizers.rprop import Rprop

if TYPE_CHECKING:
    from workbook.experiments.comparison import Comparison


@piece("wb")
class Experiment:
    """A way to train networks on `data`. It prints as the code that makes it.

    - `hidden`: the sizes of the hidden layers; `()` for none
    - `activation`, `output`: of the hidden and the output units. By default the outputs are
      sigmoid for classes and linear for numbers
    - `init`, `optimizer`, `loss`: the pieces that start, move and judge the weights
    - `split`: the shares for training, validation and test, a split such as `wb.KFold(5)`,
      or None to train on everything
    - `batch`: patterns to an update. None is all of them, and 1 is on-line learning
    - `epochs`: the most that a run is trained
    - `stop`: a stopping rule, or several
    - `decay`: λ in the penalty ½ λ Σ w² on all weights but the biases
    - `prepare`: the steps that prepare the inputs, fitted on each run's training part
    - `targets`: a scaling for the targets, or None. "auto" z-scores numbers for a linear output
    - `presentation`: the order of the patterns. By default, batches are shuffled each epoch
    """

    data: Dataset
    _: KW_ONLY
    hidden: Any = (8,)
    activation: Any = "tanh"
    output: Any = None
    init: Any = FanIn()
    optimizer: Any = Rprop()
    split: Any = (0.6, 0.2, 0.2)
    batch: int | None = None
    epochs: int = 100
    stop: Any = None
    loss: Any = SQUARED
    decay: float = 0.0
    prepare: Any = DEFAULT
    targets: Any = "auto"
    presentation: Any = None
    dtype: Any = "float32"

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
        _check(self)

    @property
    def rules(self) -> tuple[Any, ...]:
        """The stopping rules, however many."""
        return _several(self.stop)

    def but(self, **changes: Any) -> Experiment:
        """The same experiment with some settings changed."""
        for name in changes:
            checks.one_of("setting", name, [field.name for field in fields(self)])
        return replace(self, **changes)

    def run(
        self,
        runs: int = 30,
        seed: int = 0,
        *,
        snapshots: bool = False,
        executor: Executor | None = None,
    ) -> Runs:
        """Train `runs` independent networks, each with its own split and its own start.

        `snapshots=True` also keeps every epoch's weights and presented patterns.
        """
        return train([self], runs, seed, snapshots, executor)[0]

    def compare(
        self,
        *,
        runs: int = 30,
        seed: int = 0,
        snapshots: bool = False,
        executor: Executor | None = None,
        **varied: Any,
    ) -> Comparison:
        """Run one rival for each value of a setting, given as a list or as {label: value}.

        Several settings make a grid, whose labels are tuples.
        """
        from workbook.experiments.rivals import vary

        return vary(self, varied, runs, seed, snapshots, executor)


def _several(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple | list | np.ndarray):
        return tuple(value)
    return () if value is None else (value,)


def _check(e: Experiment) -> None:
    if not isinstance(e.data, Dataset):
        raise ValueError("data must be a Dataset. Make one with wb.Dataset(x, t) or wb.read_table.")
    if len(e.data.classes) == 1:
        raise ValueError(f"Every target is {e.data.classes[0]!r}. Give two classes or more.")
    for size in e.hidden:
        checks.whole("The size of a hidden layer", size)
    resolve(e.activation), resolve(e.output or "linear")
    checks.whole("batch", 1 if e.batch is None else e.batch)
    checks.whole("epochs", e.epochs, at_least=0)
    checks.number("decay", e.decay, at_least=0)
    checks.one_of("dtype", e.dtype, ("float32", "float64"))
    scalings = () if e.targets in ("auto", None) else (e.targets,)
    for name, given, method, example in [
        ("init", [e.init], "__call__", "wb.init.FanIn()"),
        ("optimizer", [e.optimizer], "__call__", "wb.Rprop()"),
        ("loss", [e.loss], "slope", "wb.loss.Huber()"),
        ("stop", e.rules, "__call__", "wb.EarlyStopping()"),
        ("prepare", e.prepare, "fit", "wb.prepare.ZScore()"),
        ("targets", scalings, "scale", "wb.prepare.MinMax(0.1, 0.9)"),
        ("presentation", _several(e.presentation), "__call__", "wb.present.Shuffled()"),
    ]:
        for value in given:
            if isinstance(value, type):
                raise ValueError(f"{name} got the class {value.__name__}. Add () to make one.")
            if not hasattr(value, method):
                raise ValueError(f"{name} cannot be {value!r}. Give a piece such as {example}.")
