"""What came of training: one row for each run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from workbook.analysis import new_rows, scores
from workbook.common import Array, checks, read_only
from workbook.common.guesses import no_attribute
from workbook.common.pieces import settle
from workbook.common.table import Table
from workbook.data import classes, splits
from workbook.data.dataset import Dataset
from workbook.data.new_patterns import NewRows, like_table
from workbook.data.prepare.scaling import Scale
from workbook.data.prepare.step import Transform
from workbook.data.prepared import Prepared, through
from workbook.experiments import report
from workbook.experiments.answering import Answering, Answers
from workbook.experiments.description import Description, as_given, preparation_of
from workbook.experiments.fitted import Fitted, kept, restored
from workbook.experiments.model import Model, best_run
from workbook.experiments.picture import shown_with_picture
from workbook.fast import passes
from workbook.guards.trust import is_trusted
from workbook.nn.activations import resolve
from workbook.nn.losses import pattern_errors
from workbook.nn.network import Network
from workbook.training import cost
from workbook.training.measures import Column
from workbook.training.monitor import Record
from workbook.training.stopping import Goal

if TYPE_CHECKING:
    import pandas as pd

LOGGED = ("mse", "max_error", "accuracy", "loss")  # the measures that have a history


class Trained(NamedTuple):
    """What training leaves of some runs."""

    record: Record
    fitted: list[Fitted]  # each run's split and fitted steps
    presented: list[list[Array]]  # with snapshots: the rows of each epoch of each run
    has_goal: bool  # whether a stopping rule counted successes


class Runs(Answering):
    """Trained networks and their histories. A run that diverged scores worst, and stays in.

    `Experiment.run` gives them. Display them for a table and their curves.

    >>> runs = wb.Experiment(wb.datasets.wine(), epochs=20).run(runs=5)
    >>> runs.final("accuracy", "test").shape, runs.history("mse", "train").shape
    ((5,), (5, 21))
    >>> runs.best().predict(wb.datasets.wine()).shape  # one model; so is runs[3]
    (178,)
    """

    def __init__(
        self,
        experiment: Description,
        seed: int,
        network: Network,
        columns: list[Column],
        trained: Trained,
    ) -> None:
        self.experiment, self.seed, self.network = experiment, seed, network
        self._columns = columns  # the (measure, part) pairs that were recorded
        self.measures = [c for c in columns if c[0] != "loss"]  # and those that tables show
        self._log = Record(*map(read_only, trained.record))  # a result never changes
        self._fitted, self._presented = trained.fitted, trained.presented
        self.has_goal = trained.has_goal
        self.weights = self._log.weights  # (runs, n_weights)
        self.kept_epoch = self._log.kept_epoch  # (runs,): the epoch of those weights
        self.succeeded = self._log.succeeded  # (runs,)
        self.diverged = self._log.diverged  # (runs,)
        self._finals: dict[Column, Array] = {}  # those that were worked out after training
        self._saved_answers: dict[str, Sequence[Answers]] = {}  # see `saved_values`
        self._scored: dict[Column, new_rows.Scored] = {}
        last = self._log.epochs[:, None]
        self.cost = cost.Cost(*(read_only(self._spent(c, last)[:, 0]) for c in cost.CURRENCIES))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickle. Version 0.1 kept no fitted steps, and knew only `Goal` to count successes."""
        e, log = state["experiment"], state["_log"]
        if not state.get("_fitted"):
            # Its splits must be dealt again as they were then, when copies were not kept together.
            table = e.data._but(copies=np.arange(len(e.data)), _code=e.data._code)
            settle(e := copy(e), data=table)
        has_goal = state.get("has_goal", any(isinstance(rule, Goal) for rule in e.rules))
        trained = Trained(log, state.get("_fitted", []), state["_presented"], has_goal)
        columns = state.get("_columns", state["measures"])
        self.__dict__.update(state)
        Runs.__init__(self, e, state["seed"], state["network"], columns, trained)
        self._saved_answers = state.get("_saved_answers", {})

    def __getitem__(self, run: int) -> Model:
        """One run's network with its preparation, which takes raw rows."""
        if not isinstance(run, Integral):
            raise TypeError(f"Give one run's number, as in runs[0], not {run!r}.")
        if not -len(self) <= run < len(self):
            raise IndexError(f"There is no run {run}. Choose from 0 to {len(self) - 1}.")
        run = range(len(self))[run]
        transforms, scale = self._steps(run)
        columns = self.experiment.data.without_values()
        weights, diverged = read_only(self.weights[run].copy()), bool(self.diverged[run])
        return Model(columns, tuple(transforms), self.network, weights, scale, run, diverged)

    def best(self, measure: str = "mse", part: str = "validation") -> Model:
        """The model of the run with the best score. The test part may not choose it.

        For the score to expect of the model, report `interval`, not this one run's score.
        """
        return self[best_run(self, measure, part)]

    def final(self, measure: str = "mse", part: str = "test") -> Array:
        """A measure of each run's `weights`, (runs,)."""
        self._need_measure(measure, part)
        about = scores.MEASURES[measure]
        if about.formula is None:
            values = self._scores(measure, part, self.kept_epoch[:, None])[:, 0]
        else:
            if (measure, part) not in self._finals:
                self._finals[measure, part] = self.score(about.formula, part)
            values = self._finals[measure, part]
        return np.where(self.diverged | np.isnan(values), about.worst, values)

    def history(self, measure: str = "mse", part: str = "train") -> Array:
        """A measure after each epoch, (runs, epochs + 1). A stopped run repeats its last value."""
        return self._scores(measure, part, self._every_epoch())

    def spent(self, currency: str = "epochs") -> Array:
        """What each run had spent after each epoch, (runs, epochs + 1)."""
        return self._spent(currency, self._every_epoch())

    def cost_to_goal(self, currency: str = "epochs") -> Array:
        """What each run spent to succeed, (runs,). For a run that failed, infinity."""
        checks.one_of("currency", currency, cost.CURRENCIES)
        return np.where(self.succeeded, getattr(self.cost, currency), np.inf)

    def arrival(self, *, part: str = "train", currency: str = "epochs", **level: float) -> Array:
        """What each run had spent when it first met a level such as `mse=0.01`, or infinity.

        This reads the history, so it works on the test part too. A diverged run never arrives.
        """
        goal = Goal(**level)  # type: ignore[arg-type]
        met = goal.met_by(self.history(goal.needs[0], part))
        spent = self._spent(currency, np.minimum(met.argmax(axis=1), self._log.epochs)[:, None])
        return np.where(met.any(axis=1) & ~self.diverged, spent[:, 0], np.inf)

    def measure(self, name: str, part: str = "test") -> Array:
        """Any one number for each run: a final measure, "succeeded", or a cost to the goal."""
        checks.one_of("measure", name, (*scores.MEASURES, "succeeded", *cost.CURRENCIES))
        if name in cost.CURRENCIES:
            return self.cost_to_goal(name)
        return self.succeeded if name == "succeeded" else self.final(name, part)

    @property
    def weight_history(self) -> Array:
        """The weights after each epoch, (runs, epochs + 1, n_weights). Needs snapshots."""
        self._need_snapshots()
        return self._log.snapshots[np.arange(len(self))[:, None], self._every_epoch()]

    def weights_at(self, epoch: int | None) -> Array:
        """The weights after one epoch, which needs snapshots. For None, `weights`."""
        if epoch is None:
            return self.weights
        self._need_snapshots()
        epochs = np.minimum(range(self.experiment.epochs + 1)[epoch], self._log.epochs)
        return self._log.snapshots[np.arange(len(self)), epochs]

    def presented(self, run: int = 0) -> list[Array]:
        """For each epoch of one run, the table's rows in the order shown. Needs snapshots."""
        self._need_snapshots()
        return list(self._presented[run])

    def prepared(self, run: int = 0) -> Prepared:
        """One run's `train`, `validation` and `test` parts, as its network saw them."""
        run, preparation = range(len(self))[run], preparation_of(self.experiment)
        if not self._fitted:
            return preparation.prepare(self.seed, run)
        return restored(self._fitted[run], preparation, self.seed, run)

    def outputs(
        self, data: NewRows, epoch: int | None = None, runs: Sequence[int] | None = None
    ) -> Array:
        """The outputs in the target's units, (runs, patterns, outputs). NaN for a diverged run.

        `data` is a `Dataset`, a DataFrame, or a table of raw inputs. With snapshots, `epoch`
        looks back. `runs` lists the runs to ask, if not all.
        """
        return self._output_layer(data, epoch, runs)[1]

    def predict(
        self, data: NewRows, epoch: int | None = None, runs: Sequence[int] | None = None
    ) -> Array:
        """Each run's answers, (runs, patterns), as numbers in the data's units or as labels.

        A diverged run answers NaN, or None for a label. Several numbers add an axis.
        """
        answers = self._as_targets(*self._output_layer(data, epoch, runs))
        if self.experiment.data.classes and self.diverged.any():
            diverged = self.diverged if runs is None else self.diverged[list(runs)]
            return np.where(diverged[:, None], np.array(None), answers)
        return answers

    def table(self, *measures: str, part: str | None = None, sd: bool = False) -> Table:
        """Each measure's mean on each part. `sd=True` adds the standard deviation of the runs."""
        return report.of_networks(self, self.network, self.cost, measures, part, sd)

    def saved_values(self) -> dict[str, object]:
        """All that a file keeps of these runs. `saving.py` makes runs of it again."""
        e, answers = self.experiment, dict(self._saved_answers)
        named = all(isinstance(f, str) for f in (self.network.activation, self.network.output))
        if preparation_of(e).own_pieces or not named or not is_trusted(e.loss):
            # The file cannot hold your code, so it holds the answers that measures need.
            for part in dict.fromkeys(part for _, part in self._columns):
                with suppress(ValueError):  # a step that has changed must not cost all the rest
                    answers[part] = self._answers(part)
            for measure, part in self._columns:
                if part != "train" and self._compares_outputs(measure):
                    with suppress(ValueError):
                        answers[f"{part} {measure}"] = self._answers_for(measure, part)
        fitted = self._fitted or [
            kept(self.prepared(i), preparation_of(e)) for i in range(len(self))
        ]
        return {
            "experiment": as_given(e),
            "seed": self.seed,
            "inputs": self.network.sizes[0],
            "columns": self._columns,
            "record": self._log._asdict(),
            "has_goal": self.has_goal,
            "fitted": [each.__getstate__() for each in fitted],
            "presented": self._presented,
            "answers": answers,
        }

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with one row for each run."""
        import pandas as pd

        finals = {f"{part}_{name}": self.final(name, part) for name, part in self.measures}
        fates = {"succeeded": self.succeeded, "diverged": self.diverged}
        return pd.DataFrame(finals | fates | vars(self.cost)).rename_axis("run")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return shown_with_picture(self, self.table(), "Training curves of these runs")

    if not TYPE_CHECKING:  # a type checker would take any attribute for granted

        def __getattr__(self, name: str) -> object:
            raise no_attribute("Runs", name)

    def _answers(self, part: str) -> Sequence[Answers]:
        self._need_part(part)
        if part in self._saved_answers:
            return self._saved_answers[part]
        answers: list[Answers] = [None for _ in range(len(self))]
        for run in np.flatnonzero(~self.diverged).tolist():
            patterns, scale, net, o = self._on_part(run, part)
            answers[run] = patterns.t, self._as_targets(net, scale.invert(o))
        return answers

    def _answers_for(self, measure: str, part: str) -> Sequence[Answers]:
        """The pairs that a measure compares. For "loss" they are 0 and each pattern's loss."""
        if not self._compares_outputs(measure):
            return self._answers(part)
        if f"{part} {measure}" in self._saved_answers:
            return self._saved_answers[f"{part} {measure}"]
        answers: list[Answers] = [None for _ in range(len(self))]
        for run in np.flatnonzero(~self.diverged).tolist():
            patterns, scale, net, o = self._on_part(run, part)
            if measure == "loss":
                loss, f = self.experiment.loss, resolve(self.network.output)
                errors = pattern_errors(loss, f, scale.apply(patterns.coded_targets()), net, o)
                answers[run] = np.zeros(len(errors)), errors
            else:
                answers[run] = patterns.coded_targets(), scale.invert(o)
        return answers

    def _on_part(self, run: int, part: str) -> tuple[Dataset, Scale, Array, Array]:
        """One part as a run saw it, the scale of its targets, and the output units' net and o."""
        if part == "train" or preparation_of(self.experiment).own_pieces:
            prepared = self.prepared(run)
            patterns, scale = getattr(prepared, part), prepared.scale
        else:  # much quicker, since the training part is not prepared again
            transforms, scale = self._steps(run)
            patterns = through(transforms, self.experiment.data[getattr(self._parts(run), part)])
        return patterns, scale, *passes.output_layer(self.network, self.weights[run], patterns.x)

    def _compares_outputs(self, measure: str) -> bool:
        return measure == "loss" or (measure == "mse" and bool(self.experiment.data.classes))

    def _parts(self, run: int) -> splits.Parts:
        if self._fitted:
            return self._fitted[run].parts
        return splits.parts(self.experiment.split, self.experiment.data, self.seed, run)

    def _need_measure(self, measure: str, part: str) -> None:
        checks.one_of("measure", measure, scores.MEASURES)
        about = scores.MEASURES[measure]
        if about.formula is None:
            self._scores(measure, part, self.kept_epoch[:, None])
        elif about.task != self.experiment.data.task:
            other = "f1" if self.experiment.data.classes else "mae"
            raise ValueError(f'{measure} needs {about.task} as targets. Ask for "{other}".')

    def _output_layer(
        self, new: NewRows, epoch: int | None, runs: Sequence[int] | None
    ) -> tuple[Array, Array]:
        """The net inputs of the output units, and their outputs in the target's units."""
        data = like_table(new, self.experiment.data)
        weights, runs = self.weights_at(epoch), range(len(self)) if runs is None else runs
        nets, outputs = np.full((2, len(runs), len(data), self.network.sizes[-1]), np.nan)
        for row, run in enumerate(runs):
            if not self.diverged[run]:
                transforms, scale = self._steps(run)
                x = through(transforms, data).x
                nets[row], o = passes.output_layer(self.network, weights[run], x)
                outputs[row] = scale.invert(o)
        return nets, outputs

    def _as_targets(self, net: Array, o: Array) -> Array:
        """Outputs as labels, or as numbers in the shape that the table's targets have."""
        if self.experiment.data.classes:
            return np.array(self.experiment.data.classes)[classes.chosen(o, net)]
        return o[..., 0] if o.shape[-1] == 1 else o

    def _steps(self, run: int) -> tuple[Sequence[Transform], Scale]:
        """A run's fitted steps. Those of your own are first held against their fingerprint."""
        fitted = self._fitted[run] if self._fitted else None
        if fitted and fitted.fingerprint is None and fitted.transforms is not None and fitted.scale:
            return fitted.transforms, fitted.scale
        prepared = self.prepared(run)
        return prepared.transforms, prepared.scale

    def _every_epoch(self) -> Array:
        return np.minimum(np.arange(self.experiment.epochs + 1), self._log.epochs[:, None])

    def _scores(self, measure: str, part: str, epochs: Array) -> Array:
        if measure in scores.MEASURES and measure not in LOGGED:
            raise ValueError(f'{measure} has no history. Ask for final("{measure}").')
        checks.one_of("measure", measure, LOGGED)
        self._need_part(part)
        if (measure, part) not in self._columns:
            needs = {"accuracy": "classes as targets", "max_error": "wb.Goal(max_error=...)"}
            why = needs.get(measure, "a loss that has a `value`, since version 0.2")
            raise ValueError(f'{measure} is measured only with {why}. Ask for "mse".')
        log = self._log.scores[..., self._columns.index((measure, part))]
        values = np.take_along_axis(log, epochs, axis=1)
        lost = self.diverged[:, None] & (epochs == self._log.epochs[:, None])
        return np.where(lost | np.isnan(values), scores.about(measure).worst, values)

    def _spent(self, currency: str, epochs: Array) -> Array:
        checks.one_of("currency", currency, cost.CURRENCIES)
        if currency == "epochs":
            return epochs
        counts = self._log.counts[np.arange(len(self))[:, None], epochs]
        if currency == "operations":
            e = self.experiment
            return cost.operations(counts, self.network, e.optimizer, e.decay)
        return counts[..., 0 if currency == "presentations" else 2]

    def _need_part(self, part: str) -> None:
        checks.one_of("part", part, splits.PARTS)
        if ("mse", part) not in self._columns:
            raise ValueError(f'The split leaves no {part} part. Ask for "train", or change it.')

    def _need_snapshots(self) -> None:
        if not self._log.snapshots.size:
            raise ValueError("These runs kept no snapshots. Train with run(snapshots=True).")


def joined(blocks: Sequence[Trained]) -> Trained:
    """Blocks of runs as one."""
    return Trained(
        Record(*map(_end_to_end, zip(*(block.record for block in blocks), strict=True))),
        [fitted for block in blocks for fitted in block.fitted],
        [rows for block in blocks for rows in block.presented],
        any(block.has_goal for block in blocks),
    )


def _end_to_end(blocks: Sequence[Array]) -> Array:
    """The blocks' arrays end to end. Logs are first padded to the longest."""
    if blocks[0].ndim == 3:
        rows = max(block.shape[1] for block in blocks)
        blocks = [
            np.pad(b, [(0, 0), (0, rows - b.shape[1]), (0, 0)]) if b.shape[1] < rows else b
            for b in blocks
        ]
    return np.concatenate(blocks)
