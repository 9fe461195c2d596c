"""A genetic algorithm whose genes are the weights."""

from collections.abc import Iterator

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.optimizers.objective import Objective


@piece("wb")
class Genetic:
    """Each update is a generation. The better half breeds, and the very best survives.

    A child takes each weight from one of two parents. With probability `mutation`, the weight
    then gets normal noise of standard deviation `step`.
    """

    members: int = 20
    mutation: float = 0.2
    step: float = 1.0

    def __post_init__(self) -> None:
        checks.whole("members", self.members, at_least=2)
        checks.number("mutation", self.mutation, at_least=0, at_most=1)
        checks.number("step", self.step, above=0)

    @property
    def operations(self) -> int:
        """For each member: a test for the parent (1), and a test and the noise (3) to mutate."""
        return 4 * self.members

    @property
    def population(self) -> int:
        return self.members

    def __call__(self, weights: Array, objective: Objective) -> Iterator[Array]:
        w = objective.starts(self.members)  # (members, runs, n_weights)
        w[0] = weights
        runs = np.arange(len(weights))
        while True:
            best_first = objective.error(w).argsort(axis=0, kind="stable")  # (members, runs)
            ranked = w[best_first, runs]
            yield ranked[0]
            # Each child draws the ranks of its two parents from the better half.
            draws = objective.uniform((2, self.members, len(runs), 1))[..., 0]
            ranks = (draws * (self.members // 2)).astype(int)
            mother, father = ranked[ranks, runs]
            coin, chance = objective.uniform((2, *w.shape))
            w = np.where(coin < 0.5, mother, father)
            mutated = w + self.step * objective.normal(w.shape)
            w = np.where(chance < self.mutation, mutated, w)
            w[0] = ranked[0]
