"""A sound first look at a table: networks beside two baselines, on the same 30 splits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from workbook.common import Array, checks
from workbook.common.table import Table
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.prepare import DEFAULT
from workbook.experiments.comparison import Comparison, compare
from workbook.experiments.experiment import Experiment
from workbook.experiments.report import label_of
from workbook.own_data import study_report
from workbook.training.stopping import EarlyStopping

LEAST_PATTERNS = 10
MOST_NUMBERS = 10_000_000  # patterns × (inputs after coding + outputs)
FILES = ("figure.png", "results.csv", "report.txt")


def study(
    data: Dataset,
    *,
    hidden: Sequence[Any] = (4, 16),
    runs: int = 30,
    seed: int = 0,
    epochs: int = 200,
    decay: float = 0.0,
    prepare: Any = DEFAULT,
) -> Study:
    """Train a linear model and a network of each size in `hidden`, with early stopping.

    Each run keeps the size that does best on its own validation part. A choice made across
    runs would peek, because one run's validation patterns are another's test patterns.
    `decay` is for the networks, and `prepare` for the linear model too.
    """
    base = Experiment(data, epochs=epochs, prepare=prepare, stop=EarlyStopping(patience=20))
    checks.whole("epochs", epochs)
    _check(data)
    sizes = hidden if isinstance(hidden, tuple | list | range | np.ndarray) else [hidden]
    networks = [base.but(hidden=size, decay=decay) for size in sizes]
    if not networks or not all(network.hidden for network in networks):
        raise ValueError("hidden lists the sizes of network to try, as in hidden=[4, 16].")
    rivals = {f"{label_of(e.hidden).replace(', ', '-')} hidden": e for e in networks}
    return Study(compare({"linear": base.but(hidden=()), **rivals}, runs, seed))


class Study:
    """What came of a study. Display it for the tables, the figure and the sentence."""

    def __init__(self, rivals: Comparison) -> None:
        self.rivals = rivals  # "linear", and then each size of network
        self.data, self.seed = rivals["linear"].experiment.data, rivals["linear"].seed
        sizes = list(rivals)[1:]
        errors = [rivals[size].final("mse", "validation") for size in sizes]
        self.chosen = [sizes[i] for i in np.argmin(errors, axis=0)]  # by each run

    @cached_property
    def tested(self) -> tuple[Array, dict[str, Array]]:
        """Each run's test targets, and each model's answers to them: (runs, test patterns).

        Classes are given by their position in `data.classes`.
        """
        data, split = self.data, self.rivals["linear"].experiment.split
        t = np.searchsorted(data.classes, data.t) if data.classes else data.t
        targets, guesses, linear, network = [], [], [], []
        for run, size in enumerate(self.chosen):
            train, _, test = splits.parts(split, data, self.seed, run)
            guess = np.bincount(t[train]).argmax() if data.classes else t[train].mean()
            targets.append(t[test])
            guesses.append(np.full(len(test), guess))
            linear.append(self._answers("linear", run, data[test]))
            network.append(self._answers(size, run, data[test]))
        answers = {"no skill": guesses, "linear": linear, "network": network}
        return np.array(targets), {model: np.array(rows) for model, rows in answers.items()}

    @cached_property
    def scores(self) -> dict[str, dict[str, Array]]:
        """`scores[measure][model]` has each run's score on its test part. The main one is first.

        A run with no test pattern of a class has NaN as its recall of that class.
        """
        t, answers = self.tested
        each = {model: _scores(t, o, self.data.classes) for model, o in answers.items()}
        return {name: {model: each[model][name] for model in each} for name in each["network"]}

    @property
    def sentence(self) -> str:
        """The method and the result, in words for a lab report."""
        return study_report.sentence(self)

    def predict(self, new: Dataset) -> Array:
        """The answers of each run's chosen network, (runs, patterns), as `Runs.predict` gives."""
        answers = {size: self.rivals[size].predict(new) for size in set(self.chosen)}
        return np.array([answers[size][run] for run, size in enumerate(self.chosen)])

    def predictions(self, new: Dataset) -> Table:
        """One answer for each new pattern, and how far the networks agree on it."""
        return study_report.predictions(self, new)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the figure, the results table and the report. Nothing is overwritten."""
        from workbook.own_data.study_figure import study_figure
        from workbook.plots.figure import export

        check_free(folder)
        contents = (
            export(study_figure(self), "png"),
            study_report.as_csv(self).encode("utf-8-sig"),  # the mark tells Excel that it is UTF-8
            f"{self!r}\n".encode(),
        )
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, content in zip(FILES, contents, strict=True):
            with Path(folder, name).open("xb") as file:
                file.write(content)

    def __repr__(self) -> str:
        return repr(study_report.table(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from workbook.own_data.study_figure import study_figure

        description = "Test results of the network and of the two baselines"
        return study_figure(self).under(study_report.table(self), description)

    def _answers(self, rival: str, run: int, patterns: Dataset) -> Array:
        o = self.rivals[rival].outputs(patterns, runs=[run])[0]
        if not self.data.classes:
            return np.where(np.isnan(o[:, 0]), np.inf, o[:, 0])
        answers = o.argmax(axis=1) if o.shape[1] > 1 else o[:, 0] > 0.5
        return np.where(np.isnan(o[:, 0]), -1, answers)  # a diverged run is always wrong


def check_free(folder: str | PathLike[str]) -> None:
    """Refuse a folder in which saving would overwrite something."""
    taken = [path for name in FILES if (path := Path(folder, name)).exists() or path.is_symlink()]
    if taken or Path(folder).is_file():
        raise ValueError(f"{taken[0] if taken else folder} exists already. Name another folder.")


def coded_inputs(data: Dataset) -> int:
    """The inputs that a network gets: one for each number, and one for each level."""
    return len(data.inputs) + sum(len(levels) - 1 for levels in data.levels.values())


@np.errstate(invalid="ignore", over="ignore")
def _scores(t: Array, o: Array, classes: tuple[Any, ...]) -> dict[str, Array]:
    if not classes:
        return {"RMSE": np.sqrt(np.mean((t - o) ** 2, axis=1)), "MAE": abs(t - o).mean(axis=1)}
    recalls = {
        f"recall of {label}": ((t == c) & (o == c)).sum(axis=1) / (t == c).sum(axis=1)
        for c, label in enumerate(classes)
    }
    balanced = np.nanmean(list(recalls.values()), axis=0)
    return {"accuracy": (t == o).mean(axis=1), "balanced accuracy": balanced, **recalls}


def _check(data: Dataset) -> None:
    if data.t.ndim > 1:
        raise ValueError("A study predicts one target. Give t one column.")
    if len(data) < max(LEAST_PATTERNS, 2 * len(data.classes)):
        raise ValueError(
            f"Too few rows for a study: there are {len(data)}. It needs {LEAST_PATTERNS}, "
            "and twice as many as there are classes."
        )
    if (size := len(data) * (coded_inputs(data) + data.n_outputs)) > MOST_NUMBERS:
        raise ValueError(
            f"{len(data):,} patterns with {coded_inputs(data):,} inputs after coding make "
            f"{size:,} numbers, and a study's limit is {MOST_NUMBERS:,}. "
            "Take a sample of the rows, or leave out the inputs with many levels."
        )
    if not data.classes and not 1e-100 < np.ptp(data.t / 2) < 1e100:
        raise ValueError("The target is constant, or too large or small to square. Rescale it.")
