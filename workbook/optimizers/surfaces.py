"""Error surfaces: two that are small enough to draw, and the curvature of a real one."""

from __future__ import annotations

from itertools import islice
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.nn.losses import SQUARED, Loss
from workbook.nn.network import Network
from workbook.optimizers.objective import Objective, Optimizer

__all__ = ["Ravine", "TwoMinima", "curvatures", "descend"]


class Surface(Protocol):
    """An error as a function of a few weights."""

    @property
    def limits(self) -> tuple[tuple[float, float], ...]:
        """A (low, high) for each weight: they frame the picture, and a population's start."""

    def error(self, w: Array, /) -> Array:
        """E, from (..., n_weights) to (...)."""

    def gradient(self, w: Array, /) -> Array:
        """∂E/∂w, in the shape of w."""


@piece("wb.surfaces")
class TwoMinima:
    """E = 2.2 − 2 exp(−(w + 1.5)²) − exp(−(w − 1.5)² / 2), for one weight.

    A deep and narrow minimum near −1.5, a shallow and wide one near 1.5, and plateaus outside.
    """

    limits = ((-4.0, 6.0),)

    def error(self, w: Array) -> Array:
        return (2.2 - 2 * np.exp(-((w + 1.5) ** 2)) - np.exp(-((w - 1.5) ** 2) / 2))[..., 0]

    def gradient(self, w: Array) -> Array:
        from_deep, from_shallow = w + 1.5, w - 1.5
        deep_slope = 4 * from_deep * np.exp(-(from_deep**2))
        shallow_slope = from_shallow * np.exp(-(from_shallow**2) / 2)
        return deep_slope + shallow_slope


@piece("wb.surfaces")
class Ravine:
    """E = ½ (w₁² + λ w₂²): a gentle floor along w₁, between walls whose `steepness` is λ."""

    steepness: float = 20.0
    limits = ((-10.0, 6.0), (-3.0, 3.0))

    def __post_init__(self) -> None:
        checks.number("steepness", self.steepness, above=0)

    def error(self, w: Array) -> Array:
        return 0.5 * (w[..., 0] ** 2 + self.steepness * w[..., 1] ** 2)

    def gradient(self, w: Array) -> Array:
        return np.stack([w[..., 0], self.steepness * w[..., 1]], axis=-1)


class _OnSurface(Objective):
    """A surface as an objective. A population starts anywhere within the surface's limits."""

    def __init__(self, surface: Surface, runs: int, seed: int) -> None:
        super().__init__(seed, range(runs), np.ones(len(surface.limits)), np.dtype(float))
        self.surface = surface

    def error(self, weights: Array) -> Array:
        return self.surface.error(weights)

    def gradient(self, weights: Array) -> Array:
        return self.surface.gradient(weights)

    def draw_start(self, rng: np.random.Generator) -> Array:
        return rng.uniform(*np.transpose(self.surface.limits))


@np.errstate(all="ignore")  # a descent that overflows shows as infinity or NaN in its path
def descend(
    surface: Surface, optimizer: Optimizer, start: ArrayLike, updates: int = 50, seed: int = 0
) -> Array:
    """The weights at `start` and after each update, (updates + 1, n_weights).

    Many starts, (runs, n_weights), give (runs, updates + 1, n_weights). An update is an epoch.

    >>> descend(Ravine(1), wb.Descent(0.5), start=[-8, 2], updates=2).tolist()
    [[-8.0, 2.0], [-4.0, 1.0], [-2.0, 0.5]]
    """
    checks.whole("updates", updates, at_least=0)
    starts, n = np.array(start, float, ndmin=2), len(surface.limits)
    if starts.shape[1:] != (n,) or not starts.size:
        raise ValueError(f"The start has shape {np.shape(start)}. Give ({n},), or (runs, {n}).")
    checks.fits_in_memory(starts.nbytes * updates, "These paths", "Ask for fewer updates.")
    path = np.repeat(starts[:, None], updates + 1, axis=1)
    objective, done = _OnSurface(surface, len(starts), seed), 0
    for done, weights in enumerate(islice(optimizer(starts, objective), updates), 1):
        path[:, done] = weights
        objective.epoch[:] = done
    if done < updates:
        raise ValueError("The optimizer stopped early. Put its `yield` inside `while True:`.")
    return path if np.ndim(start) == 2 else path[0]


def curvatures(network: Network, w: Array, x: Array, t: Array, loss: Loss = SQUARED) -> Array:
    """The eigenvalues of the Hessian ∂²E/∂wᵢ∂wⱼ at one vector of weights, largest first.

    Row i of the Hessian is how the gradient changes when weight i is nudged.
    """
    w, n = np.asarray(w, float), network.n_weights
    if w.shape != (n,) or not np.isfinite(w).all():
        raise ValueError(f"Give the weights of one run that did not diverge: {n} finite numbers.")
    if n > 3000:
        raise ValueError(f"The Hessian of {n:,} weights takes too long. Use 3,000 or fewer.")
    nudge = 1e-5
    hessian = np.empty((n, n))
    for i, step in enumerate(nudge * np.eye(n)):
        ahead, behind = network.gradient(np.stack([w + step, w - step]), x, t, loss)
        hessian[i] = (ahead - behind) / (2 * nudge)
    return np.linalg.eigvalsh(hessian)[::-1]
