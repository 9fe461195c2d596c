"""A bench is one table under one recipe: the experiments that every rule starts from.

Nothing here knows a rule, so no goal or budget can be picked to suit one.
"""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np

import workbook as wb
from workbook.atlas.goals import Goals, goals_for
from workbook.atlas.tables import panel, panel_of
from workbook.atlas.traits import traits_of
from workbook.common import Array, checks
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.experiments.experiment import Experiment
from workbook.experiments.parting import SHARES, Parting, parting

RECIPES = CLASSIC, MODERN = ("classic", "modern")

# Pilots and tuning always draw on this seed. So they belong to the method that is judged, and
# another seed for the judging tests the same goals and settings on new runs.
SETUP_SEED = 10**9
PILOT_EPOCHS = {CLASSIC: 60, MODERN: 20}
LONG = {CLASSIC: 300, MODERN: 60}  # the epochs of a training "to the end"
BUDGET = {CLASSIC: 400, MODERN: 60}  # the most epochs in a race
GOAL_EPOCHS = 200  # in which the best optimizer shows how far the error can fall
FEWEST_ROWS, MOST_ROWS = 20, 2000
FEWEST_OF_A_CLASS = 10  # rows in the sample of a long table, if the class has so many


class DoesNotApply(ValueError):
    """A rule cannot be put to this table. The message says why."""


class Bench:
    """One table under one recipe, "classic" or "modern"."""

    def __init__(self, data: Dataset, recipe: str = CLASSIC) -> None:
        checks.one_of("recipe", recipe, RECIPES)
        self.recipe, self.modern = recipe, recipe == MODERN
        self._whole_table = data
        self.data, self.parting = _at_most(data, _parting_of(data), MOST_ROWS)
        self.shortened = len(self.data) < len(data)
        self.no_skill = float(self.data.coded_targets().var(axis=0).mean())  # a constant's MSE

    def under(self, recipe: str) -> Bench:
        """The same table under this recipe."""
        return self if recipe == self.recipe else Bench(self._whole_table, recipe)

    def check(self) -> None:
        """Refuse a table on which no rule could be judged."""
        self.require(len(self.data) >= FEWEST_ROWS, f"It has fewer than {FEWEST_ROWS} rows.")
        self.require(np.ptp(self.data.coded_targets(), axis=0).any(), "Its target never varies.")

    def require(self, condition: object, otherwise: str) -> None:
        """State a condition of a rule, and what to say of a table that does not meet it."""
        if not condition:
            raise DoesNotApply(otherwise)

    def require_classes(self) -> None:
        self.require(self.data.classes, "Its target is a number, and the rule is about classes.")

    def require_amounts(self) -> None:
        self.require(self.amounts, "It has no numeric input that varies.")

    @cached_property
    def amounts(self) -> dict[str, Array]:
        """The inputs that are numbers, and not all the same. NaN marks a gap."""
        found = {}
        for name, column in zip(self.data.inputs, self.data.x.T, strict=True):
            if name not in self.data.levels and len(np.unique(column[~np.isnan(column)])) > 1:
                found[name] = column
        return found

    @cached_property
    def patterns(self) -> int:
        """The size of the training part."""
        return len(splits.parts(self.base.split, self.data, SETUP_SEED, 0).train)

    def at_most(self, patterns: float) -> wb.prepare.Subsample:
        """A step that leaves no more than so many patterns to train on."""
        return wb.prepare.Subsample(min(int(patterns), self.patterns))

    def split(self, train: float, validation: float, test: float) -> splits.Split:
        """These shares: at random, by groups or in the order of time, as the table needs."""
        return self.parting.with_shares(train, validation, test)

    @cached_property
    def base(self) -> Experiment:
        """The recipe, before its rate is tuned. Both recipes have eight hidden units."""
        classic = Experiment(
            self.data,
            optimizer=wb.Descent(3.0 if self.data.classes else 0.3),
            split=self.split(0.6, 0.2, 0.2),
            epochs=PILOT_EPOCHS[self.recipe],
        )
        if not self.modern:
            return classic
        modern = classic.but(activation="relu", init=wb.init.He(), optimizer=wb.Adam(0.01))
        return modern.but(batch=32, loss=self.modern_loss)

    @property
    def modern_loss(self) -> object:
        return wb.loss.CrossEntropy() if self.data.classes else wb.loss.Squared()

    @cached_property
    def rate(self) -> float:
        """The pilot: the recipe's best rate for the training error after a short training."""
        rates = around(rate_of(self.base), 3)
        return rate_of(wb.tune(self.base, "mse", "train", rate=rates, seed=SETUP_SEED).experiment)

    @cached_property
    def goals(self) -> Goals:
        """The goals of a race. They belong to the table, so both recipes have the same."""
        classic = self.under(CLASSIC)
        return _goals(classic.base.but(epochs=GOAL_EPOCHS), self.no_skill, classic.rate)

    @cached_property
    def traits(self) -> dict[str, float]:
        """What can be known of the table before training."""
        return traits_of(self.base)

    @property
    def plain(self) -> Experiment:
        """Descent in batch, or Adam in mini-batches, at the pilot's rate and for its epochs."""
        return self.base.but(optimizer=wb.Adam(self.rate) if self.modern else wb.Descent(self.rate))

    @property
    def racing(self) -> Experiment:
        """The plain experiment, stopped at the tightest goal or when the budget is spent."""
        learns = self.goals.least_error < 0.9 * self.no_skill
        self.require(learns, "Training removes under a tenth of its error, so there is no goal.")
        return self.plain.but(stop=wb.Goal(mse=self.goals.errors[-1]), epochs=BUDGET[self.recipe])

    @property
    def to_the_end(self) -> Experiment:
        """A long training that nothing stops: by RPROP, or by Adam at a rate of 0.01."""
        start = self.base if self.modern else self.base.but(optimizer=wb.Rprop())
        return start.but(epochs=LONG[self.recipe])

    @property
    def careful(self) -> Experiment:
        """The same with early stopping, as one would train for use."""
        return self.to_the_end.but(stop=wb.EarlyStopping(10 if self.modern else 20))

    def in_batches(self, experiment: Experiment, batch: int) -> Experiment:
        """Descent in batches of this size, from a rate that suits them. Adam has its own."""
        if self.modern:
            return experiment
        rate = rounded(self.rate * min(batch / self.patterns, 1) ** 0.75)
        epochs = min(experiment.epochs, BUDGET[MODERN])
        return experiment.but(batch=batch, optimizer=wb.Descent(rate), epochs=epochs)


@lru_cache(32)
def _goals(long_training: Experiment, no_skill: float, rate: float) -> Goals:
    return goals_for(long_training, no_skill, rate, SETUP_SEED)


def rate_of(experiment: Experiment) -> float:
    """The learning rate, or 0 for an optimizer that has none."""
    return getattr(experiment.optimizer, "rate", 0.0)


def around(value: float, factor: float, steps: int = 1) -> list[float]:
    """A grid with `value` in the middle, and `steps` values on each side."""
    return [rounded(value * factor**step) for step in range(-steps, steps + 1)]


def rounded(value: float) -> float:
    return float(f"{value:.2g}")


def _parting_of(data: Dataset) -> Parting:
    """Your own table is parted as a study parts it. The panels' splits never change."""
    if panel_of(data) is None or data.origin.stated:
        return parting(data)
    return Parting(wb.InOrder() if data == panel()["sunspots"] else SHARES)


def _at_most(data: Dataset, parted: Parting, rows: int) -> tuple[Dataset, Parting]:
    """A long table is cut down, since a rule trains some hundreds of networks on it."""
    if len(data) <= rows:
        return data, parted
    kept, split = _sample(data, rows), parted.split
    if isinstance(split, wb.Grouped):
        split = wb.Grouped(np.array(list(split.groups))[kept])
    elif isinstance(split, wb.InOrder) and split.times is not None:
        split = wb.InOrder(times=np.array(list(split.times))[kept])
    return data[kept], parted._replace(split=split)


def _sample(data: Dataset, rows: int) -> Array:
    """The numbers of some rows, in the table's order."""
    order = np.random.default_rng(SETUP_SEED).permutation(len(data))
    # A few rows of each class come first, so that the sample misses no rare class.
    values = np.unique(data.t, axis=0, return_inverse=True)[1].ravel()[order]
    first = np.zeros(len(data), bool)
    if values.max() < rows / FEWEST_OF_A_CLASS / 2:
        for value in range(values.max() + 1):
            first[np.flatnonzero(values == value)[:FEWEST_OF_A_CLASS]] = True
    return np.sort(np.r_[order[first], order[~first]][:rows])
