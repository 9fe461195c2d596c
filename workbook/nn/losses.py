"""Losses. Each has an elementwise `value(t, o)` and `slope(t, o)`, which is ∂E/∂o."""

from typing import Protocol

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece, settle

__all__ = ["Capped", "Huber", "Squared"]


class Loss(Protocol):
    def value(self, t: Array, o: Array) -> Array: ...

    def slope(self, t: Array, o: Array) -> Array: ...


@piece("wb.loss")
class Squared:
    """E = ½ (t − o)²"""

    def value(self, t: Array, o: Array) -> Array:
        return 0.5 * (t - o) ** 2

    def slope(self, t: Array, o: Array) -> Array:
        return o - t


@piece("wb.loss")
class Huber:
    """Squared up to ε and linear beyond, so that no pattern pulls harder than ε (Huber 1964).

    ε is in the units that the network is trained in: after the targets are scaled.
    """

    epsilon: float = 1.0

    def __post_init__(self) -> None:
        checks.number("epsilon", self.epsilon, above=0)
        settle(self, epsilon=float(self.epsilon))  # a NumPy number would widen float32

    def value(self, t: Array, o: Array) -> Array:
        miss = np.abs(t - o)
        inside = np.minimum(miss, self.epsilon)
        return 0.5 * inside**2 + self.epsilon * (miss - inside)

    def slope(self, t: Array, o: Array) -> Array:
        return np.clip(o - t, -self.epsilon, self.epsilon)


@piece("wb.loss")
class Capped:
    """Squared up to ε and constant beyond, so that a pattern missed by more does not pull at all.

    ε is in the units that the network is trained in: after the targets are scaled.
    """

    epsilon: float = 1.0

    def __post_init__(self) -> None:
        checks.number("epsilon", self.epsilon, above=0)
        settle(self, epsilon=float(self.epsilon))  # a NumPy number would widen float32

    def value(self, t: Array, o: Array) -> Array:
        return 0.5 * np.minimum(np.abs(t - o), self.epsilon) ** 2

    def slope(self, t: Array, o: Array) -> Array:
        return np.where(np.abs(t - o) <= self.epsilon, o - t, 0)


SQUARED = Squared()
