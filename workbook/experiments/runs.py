"""What came of training: one row for each run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from workbook.analysis import scores
from workbook.common import Array, checks, read_only
from workbook.data import classes, splits
from workbook.data.fitted import Fitted, restored
from workbook.data.new_patterns import like_table
from workbook.data.prepare.scaling import Scale
from workbook.data.prepare.step import Transform
from workbook.data.prepared import Prepared, through
from workbook.experiments import report
from workbook.experiments.description import Description, preparation_of
from workbook.experiments.picture import shown_with_picture
from workbook.fast import passes
from workbook.nn.network import Network
from workbook.training import cost
from workbook.training.monitor import Column, Record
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


class Runs:
    """Trained networks and their histories. A run that diverged scores worst, and stays in."""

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
        last = self._log.epochs[:, None]
        self.cost = cost.Cost(*(read_only(self._spent(c, last)[:, 0]) for c in cost.CURRENCIES))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickle. Version 0.1 kept no fitted steps, and knew only `Goal` to count successes."""
        e, log = state["experiment"], state["_log"]
        has_goal = state.get("has_goal", any(isinstance(rule, Goal) for rule in e.rules))
        trained = Trained(log, state.get("_fitted", []), state["_presented"], has_goal)
        columns = state.get("_columns", state["measures"])
        self.__dict__.update(state)
        Runs.__init__(self, e, state["seed"], state["network"], columns, trained)

    def __len__(self) -> int:
        return len(self.weights)

    def final(self, measure: str = "mse", part: str = "test") -> Array:
        """A measure of each run's `weights`, (runs,)."""
        values = self._scores(measure, part, self.kept_epoch[:, None])[:, 0]
        return np.where(self.diverged, scores.about(measure).worst, values)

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
        checks.one_of("measure", name, (*LOGGED, "succeeded", *cost.CURRENCIES))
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

    def outputs(self, data: Any, epoch: int | None = None, runs: Any = None) -> Array:
        """The outputs in the target's units, (runs, patterns, outputs). NaN for a diverged run.

        `data` is a `Dataset`, a DataFrame, or a table of raw inputs. With snapshots, `epoch`
        looks back. `runs` lists the runs to ask, if not all.
        """
        data = like_table(data, self.experiment.data)
        weights, runs = self.weights_at(epoch), range(len(self)) if runs is None else runs
        outputs = np.full((len(runs), len(data), self.network.sizes[-1]), np.nan)
        for row, run in enumerate(runs):
            if not self.diverged[run]:
                transforms, scale = self._steps(run)
                x = through(transforms, data).x
                outputs[row] = scale.invert(passes.predict(self.network, weights[run], x))
        return outputs

    def predict(self, data: Any, epoch: int | None = None) -> Array:
        """Each run's answers, (runs, patterns), as numbers in the data's units or as labels.

        A diverged run answers NaN, or None for a label. Several numbers add an axis.
        """
        o = self.outputs(data, epoch)
        if not self.experiment.data.classes:
            return o[..., 0] if o.shape[-1] == 1 else o
        labels = np.array(self.experiment.data.classes)[classes.chosen(o)]
        if self.diverged.any():
            return np.where(self.diverged[:, None], np.array(None), labels)
        return labels

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with one row for each run."""
        import pandas as pd

        finals = {f"{part}_{name}": self.final(name, part) for name, part in self.measures}
        fates = {"succeeded": self.succeeded, "diverged": self.diverged}
        return pd.DataFrame(finals | fates | vars(self.cost)).rename_axis("run")

    @property
    def notes(self) -> list[str]:
        """What a reader of these results should know."""
        return splits.notes(self.experiment.split, self.experiment.data)

    def __repr__(self) -> str:
        return repr(report.of_runs(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return shown_with_picture(self, report.of_runs(self), "Training curves of these runs")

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
        checks.one_of("measure", measure, LOGGED)
        checks.one_of("part", part, splits.PARTS)
        if ("mse", part) not in self._columns:
            raise ValueError(f'The split leaves no {part} part. Ask for "train", or change it.')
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
