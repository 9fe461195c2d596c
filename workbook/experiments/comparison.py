"""Rivals trained on the same seeds, and so on the same splits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from workbook.common import Array
from workbook.common.table import Table
from workbook.experiments.blocks import train
from workbook.experiments.experiment import Experiment
from workbook.experiments.picture import shown_with_picture
from workbook.experiments.runs import Runs

if TYPE_CHECKING:
    import pandas as pd

    from workbook.experiments.differences import Differences


class Comparison(Mapping[Any, Runs]):
    """`Runs` by label. Run i of every rival had the same split, so their results are paired."""

    def __init__(self, rivals: Mapping[Any, Runs], fields: tuple[str, ...] = ("rival",)) -> None:
        self._rivals, self.fields = dict(rivals), fields

    def __getitem__(self, label: Any) -> Runs:
        if _frozen(label) not in self._rivals:
            raise KeyError(f"There is no rival {label!r}. Choose from {list(self._rivals)}.")
        return self._rivals[_frozen(label)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rivals)

    def __len__(self) -> int:
        return len(self._rivals)

    def measure(self, name: str, part: str = "test") -> dict[Any, Array]:
        """`Runs.measure` for each rival."""
        return {label: runs.measure(name, part) for label, runs in self.items()}

    def best(self, measure: str = "mse", part: str = "validation") -> Any:
        """The label with the best median, and among equals the fewest failures and the best mean.

        Choose on validation data, and judge the choice on other runs.
        """
        sign = -1.0 if measure in ("accuracy", "succeeded") else 1.0

        def badness(label: Any) -> tuple[float, ...]:
            values = sign * self[label].measure(measure, part)
            finite = np.isfinite(values)
            return float(np.median(values)), -finite.sum(), values[finite].sum()

        return min(self, key=badness)

    def differences(
        self,
        measure: str = "mse",
        part: str = "test",
        *,
        against: Any = ...,
        ranks: bool | None = None,
    ) -> Differences:
        """Each rival's paired difference from one of them, and a sentence on who won.

        - `against`: that one's label. By default it is the leader on this measure
        - `ranks`: whether to compare by the sign test. By default that is done when results
          are skewed or runs have diverged. Infinite results always are
        """
        from workbook.experiments.differences import Differences

        return Differences(self, measure, part, _frozen(against), ranks)

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with one row for each run of each rival."""
        import pandas as pd

        from workbook.experiments.report import label_of

        frames = []
        for label, runs in self.items():
            labels = label if len(self.fields) > 1 else (label,)
            plain = [x if isinstance(x, str | int | float) else label_of(x) for x in labels]
            # A varied setting may share its name with a result, as "epochs" does.
            frame = runs.to_frame().reset_index()
            names = [f"{name}_setting" if name in frame else name for name in self.fields]
            frames.append(frame.assign(**dict(zip(names, plain, strict=True)))[[*names, *frame]])
        return pd.concat(frames, ignore_index=True)

    def _table(self) -> Table:
        from workbook.experiments.report import columns_of, of_rivals

        paired = len(self) > 1 and len({len(runs) for runs in self.values()}) == 1
        verdict = self.differences(*columns_of(self)[-1]).sentence if paired else ""
        return of_rivals(self, ", ".join(self.fields), verdict)

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return shown_with_picture(self, self._table(), "Training curves of these rivals")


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
            values = {_frozen(value): value for value in values}
        except TypeError:
            raise ValueError(
                f"These values of {name} cannot be their own labels. Give {{label: value}}."
            ) from None
    if not isinstance(values, Mapping) or not values:
        raise ValueError(f"Give {name} as a list of values to try, or as {{label: value}}.")
    return values


def _frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return value.item() if isinstance(value, np.generic) else value
