"""An experiment: everything that decides how a network is trained, as one frozen value.

To follow `run` to a weight update, read this file, then `training/loop.py`,
`training/objective.py`, `nn/backpropagation.py` and `optimizers/descent.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from workbook.common.pieces import piece
from workbook.data.fitted import kept
from workbook.experiments.comparison import Comparison
from workbook.experiments.description import Description, network_for, preparation_of
from workbook.experiments.launch import launch
from workbook.experiments.rivals import rivals_of
from workbook.experiments.runs import Runs, Trained
from workbook.fast.preparing import prepare_all
from workbook.training.feed import Feed
from workbook.training.guards import guarded
from workbook.training.loop import train
from workbook.training.monitor import Monitor
from workbook.training.objective import NetworkObjective


@piece("wb")
class Experiment(Description):
    """A way to train networks on `data`. It prints as the code that makes it.

    - `hidden`: the sizes of the hidden layers; `()` for none
    - `activation`, `output`: of the hidden and the output units. By default the outputs are
      linear for numbers, and for classes sigmoid, or softmax with the cross-entropy loss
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
        # `launch` checks that they fit in memory, and hands them to `train_runs` in blocks.
        return launch(train_runs, [self], runs, seed, snapshots, executor)[0]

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

        A setting may be a piece's, such as `rate`. Several make a grid, whose labels are tuples.
        """
        race = compare(rivals_of(self, varied), runs, seed, snapshots=snapshots, executor=executor)
        return Comparison(race, tuple(varied))


@np.errstate(all="ignore")  # a run that overflows is flagged as diverged, not warned about
def train_runs(
    e: Description, seed: int, runs: Sequence[int], snapshots: bool, report: Callable[[float], None]
) -> Trained:
    """Set up the parts of the loop for the runs with these numbers, and train them together."""
    preparation = preparation_of(e)
    prepared = prepare_all(preparation, seed, runs)  # each run's own split, filled and scaled
    fitted = {data: kept(data, preparation) for data in set(prepared)}
    network = network_for(e, prepared[0])

    objective = NetworkObjective(network, e.init, e.loss, e.decay, seed, runs, np.dtype(e.dtype))
    monitor = Monitor(objective, prepared, e.rules, e.epochs, snapshots)
    feed = Feed(e.presentation, e.batch, e.data, monitor)
    optimizer = guarded(e.optimizer, after_each_update=lambda: report(monitor.share_done()))

    record = train(objective.first_weights(), optimizer, objective, feed, monitor)
    has_goal = monitor.reached is not None
    return Trained(record, [fitted[data] for data in prepared], feed.presented, has_goal)


def compare(
    experiments: Mapping[Any, Experiment],
    runs: int = 30,
    seed: int = 0,
    *,
    snapshots: bool = False,
    executor: Executor | None = None,
) -> Comparison:
    """Run rivals that differ in several settings at once, given as {label: experiment}."""
    rivals = list(experiments.values()) if isinstance(experiments, Mapping) else []
    if not rivals or not all(isinstance(rival, Experiment) for rival in rivals):
        raise ValueError('Give the rivals by label, as in {"small": one, "large": other}.')
    results = launch(train_runs, rivals, runs, seed, snapshots, executor)
    return Comparison(dict(zip(experiments, results, strict=True)))
