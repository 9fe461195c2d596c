"""What came of training: one row for each run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbook.common import Array, checks
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.experiments.loop import Trained
from workbook.experiments.measures import WORST
from workbook.experiments.monitor import Record
from workbook.experiments.prepared import Prepared, prepare
from workbook.nn.network import Network
from workbook.training import cost
from workbook.training.stopping import Goal

if TYPE_CHECKING:
    import pandas as pd

    from workbook.experiments.experiment import Experiment


class Runs:
    """Trained networks and their histories. A run that diverged scores worst, and stays in."""

    def __init__(
        self,
        experiment: Experiment,
        seed: int,
        network: Network,
        columns: list[tuple[str, str]],
        blocks: Sequence[Trained],
    ) -> None:
        self.experiment, self.seed, self.network = experiment, seed, network
        self.measures = columns  # the (measure, part) pairs that were recorded
        self._log = Record(*map(_joined, zip(*(record for record, _ in blocks), strict=True)))
        self.weights: Array = self._log.weights  # (runs, n_weights)
        self.kept_epoch: Array = self._log.kept_epoch  # (runs,): the epoch of those weights
        self.succeeded: Array = self._log.succeeded  # (runs,)
        self.diverged: Array = self._log.diverged  # (runs,)
        self._presented = [rows for _, presented in blocks for rows in presented or ()]
        last = self._log.epochs[:, None]
        self.cost = cost.Cost(*(self._spent(name, last)[:, 0] for name in cost.CURRENCIES))

    def __len__(self) -> int:
        return len(self.weights)

    def final(self, measure: str = "mse", part: str = "test") -> Array:
        """A measure of each run's `weights`, (runs,)."""
        scores = self._scores(measure, part, self.kept_epoch[:, None])[:, 0]
        return np.where(self.diverged, WORST[measure], scores)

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
        checks.one_of("measure", name, (*WORST, "succeeded", *cost.CURRENCIES))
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
        return self._presented[run]

    def prepared(self, run: int = 0) -> Prepared:
        """One run's `train`, `validation` and `test` parts, as its network saw them."""
        return prepare(self.experiment, self.seed, range(len(self))[run])

    def outputs(self, data: Any, epoch: int | None = None, runs: Any = None) -> Array:
        """The outputs in the target's units, (runs, patterns, outputs). NaN for a diverged run.

        `data` is a `Dataset`, or a table of raw inputs. With snapshots, `epoch` looks back.
        `runs` lists the runs to ask, if not all.
        """
        table = self.experiment.data
        if not isinstance(data, Dataset):
            x = np.asarray(data, float)
            x = x[None] if x.ndim == 1 and len(table.inputs) > 1 else x
            data = Dataset(x, np.zeros(len(x)), inputs=table.inputs, levels=table.levels)
        data = data.like(table)
        weights, runs = self.weights_at(epoch), range(len(self)) if runs is None else runs
        outputs = np.full((len(runs), len(data), table.n_outputs), np.nan)
        for row, run in enumerate(runs):
            if not self.diverged[run]:
                prepared = self.prepared(run)
                o = self.network.predict(weights[run].astype(float), prepared.inputs(data))
                outputs[row] = prepared.scale.invert(o)
        return outputs

    def predict(self, data: Any, epoch: int | None = None) -> Array:
        """Each run's answers, (runs, patterns), as numbers in the data's units or as labels.

        A diverged run answers NaN, or None for a label. Several numbers add an axis.
        """
        o, classes = self.outputs(data, epoch), np.array(self.experiment.data.classes)
        if not classes.size:
            return o[..., 0] if o.shape[-1] == 1 else o
        labels = classes[o.argmax(axis=-1) if o.shape[-1] > 1 else (o[..., 0] > 0.5).astype(int)]
        return (
            np.where(self.diverged[:, None], np.array(None), labels)
            if self.diverged.any()
            else labels
        )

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
        from workbook.experiments.report import of_runs

        return repr(of_runs(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from workbook import plots
        from workbook.experiments.report import of_runs

        return plots.overview(self).under(of_runs(self), "Training curves of these runs")

    def _every_epoch(self) -> Array:
        return np.minimum(np.arange(self.experiment.epochs + 1), self._log.epochs[:, None])

    def _scores(self, measure: str, part: str, epochs: Array) -> Array:
        checks.one_of("measure", measure, WORST)
        checks.one_of("part", part, splits.PARTS)
        if (measure, part) not in self.measures:
            if ("mse", part) not in self.measures:
                raise ValueError(f'The split leaves no {part} part. Ask for "train", or change it.')
            why = "classes as targets" if measure == "accuracy" else "wb.Goal(max_error=...)"
            raise ValueError(f'{measure} is measured only with {why}. Ask for "mse".')
        log = self._log.scores[..., self.measures.index((measure, part))]
        scores = np.take_along_axis(log, epochs, axis=1)
        lost = self.diverged[:, None] & (epochs == self._log.epochs[:, None])
        return np.where(lost | np.isnan(scores), WORST[measure], scores)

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


def _joined(blocks: Sequence[Array]) -> Array:
    """The blocks' arrays end to end. Logs are first padded to the longest."""
    if blocks[0].ndim == 3:
        rows = max(block.shape[1] for block in blocks)
        blocks = [
            np.pad(b, [(0, 0), (0, rows - b.shape[1]), (0, 0)]) if b.shape[1] < rows else b
            for b in blocks
        ]
    return np.concatenate(blocks)
