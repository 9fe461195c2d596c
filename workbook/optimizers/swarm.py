"""Particle swarm optimization (Kennedy and Eberhart 1995)."""

from collections.abc import Iterator

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.optimizers.objective import Objective


@piece("wb")
class Swarm:
    """Particles fly through weight space, pulled to their own best place and to the swarm's.

    v ← inertia · v + own · r₁ (own best − w) + social · r₂ (swarm's best − w), then w ← w + v,
    with r₁ and r₂ random in [0, 1). It remembers errors, so it wants batch learning.
    """

    particles: int = 20
    inertia: float = 0.72
    own: float = 1.49
    social: float = 1.49

    def __post_init__(self) -> None:
        checks.whole("particles", self.particles, at_least=2)
        checks.number("inertia", self.inertia, at_least=0, at_most=1)
        checks.number("own", self.own, at_least=0)
        checks.number("social", self.social, at_least=0)

    @property
    def operations(self) -> int:
        """For each particle: inertia (1), two pulls (8) and the move (1)."""
        return 10 * self.particles

    @property
    def population(self) -> int:
        return self.particles

    def __call__(self, weights: Array, objective: Objective) -> Iterator[Array]:
        w = objective.starts(self.particles)  # (particles, runs, n_weights)
        w[0] = weights
        runs = np.arange(len(weights))
        v = np.zeros_like(w)
        best = w.copy()  # each particle's best place so far
        least = np.full(w.shape[:2], np.inf)  # and its error there
        while True:
            error = objective.error(w)
            better = error < least
            best[better], least[better] = w[better], error[better]
            leader = best[least.argmin(axis=0), runs]
            yield leader
            r1, r2 = objective.uniform((2, *w.shape))
            v = self.inertia * v + self.own * r1 * (best - w) + self.social * r2 * (leader - w)
            w = w + v
