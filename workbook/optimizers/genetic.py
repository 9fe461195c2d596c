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

    def __call__(self, weights: Array, objective: Objective) -> Iterator[Array]:
        w = objective.starts(self.members)  # (members, runs, n_weights)
        w[0], runs = weights, np.arange(len(weights))
        while True:
            ranked = w[objective.error(w).argsort(axis=0, kind="stable"), runs]
            yield ranked[0]
            ranks = objective.uniform((2, *w.shape[:2], 1))[..., 0] * (self.members // 2)
            mother, father = ranked[ranks.astype(int), runs]
            coin, chance = objective.uniform((2, *w.shape))
            w = np.where(coin < 0.5, mother, father)
            w += (chance < self.mutation) * objective.normal(w.shape) * self.step
            w[0] = ranked[0]
