"""Losses: what it costs to answer o when the target is t."""

from typing import Protocol

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece, settle
from workbook.nn.activations import SIGMOID, SOFTMAX, Activation

__all__ = ["Capped", "CrossEntropy", "Huber", "Squared"]


class Loss(Protocol):
    """Both methods take arrays of (..., patterns, outputs), and give one of the same shape.

    A loss may leave out `value`, unless an optimizer or a stopping rule asks for the loss itself.
    """

    def value(self, t: Array, o: Array) -> Array:
        """E"""

    def slope(self, t: Array, o: Array) -> Array:
        """∂E/∂o"""


@piece("wb.loss")
class Squared:
    """E = ½ (t − o)²

    >>> wb.loss.Squared().value(t=np.array([[3.0]]), o=np.array([[1.0]])).tolist()
    [[2.0]]
    """

    def value(self, t: Array, o: Array) -> Array:
        return 0.5 * (t - o) ** 2

    def slope(self, t: Array, o: Array) -> Array:
        return o - t


@piece("wb.loss")
class Huber:
    """Squared up to ε and linear beyond, so that no pattern pulls harder than ε (Huber 1964).

    ε is in the units that the network is trained in: after the targets are scaled.

    >>> wb.loss.Huber(0.5).slope(t=np.array([[0.0, 0.0]]), o=np.array([[0.25, 9.0]])).tolist()
    [[0.25, 0.5]]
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


@piece("wb.loss")
class CrossEntropy:
    """E = −log(the probability that the network gives to the right answer).

    It needs softmax or sigmoid outputs, and is worked out together with them from the net input.
    Computed apart, ∂E/∂o = −t/o and f′ would give ∞ · 0 as soon as an output rounds to zero.

    >>> task = wb.Experiment(wb.datasets.wine(), loss=wb.loss.CrossEntropy(), epochs=5)
    >>> task.run(runs=2).network.output
    'softmax'
    """

    def of_net(self, t: Array, net: Array, f: Activation) -> Array:
        """Softmax: −t log o. Sigmoid: −t log o − (1 − t) log(1 − o). Both are computed from net."""
        if f == SOFTMAX:
            shifted = net - net.max(axis=-1, keepdims=True)
            return t * (np.log(np.exp(shifted).sum(axis=-1, keepdims=True)) - shifted)
        return np.maximum(net, 0) - t * net + np.log1p(np.exp(-np.abs(net)))

    def check(self, t: Array, f: Activation) -> None:
        """Refuse outputs and targets that are not probabilities."""
        if f not in (SIGMOID, SOFTMAX):
            raise ValueError(
                'Cross-entropy needs outputs that are probabilities. Give output="softmax" or '
                '"sigmoid" for classes, or keep wb.loss.Squared() for numbers.'
            )
        if t.min() < 0 or t.max() > 1 or (f == SOFTMAX and not np.allclose(t.sum(axis=-1), 1)):
            raise ValueError(
                "Cross-entropy needs targets that are probabilities: from 0 to 1, and with a sum "
                "of 1 for a softmax. Leave class targets unscaled, or use wb.loss.Squared()."
            )


AnyLoss = Loss | CrossEntropy
SQUARED = Squared()


def pattern_errors(loss: AnyLoss, f: Activation, t: Array, net: Array, o: Array) -> Array:
    """Each pattern's E, summed over the outputs. A loss gets copies, so it can damage nothing."""
    if isinstance(loss, CrossEntropy):
        return loss.of_net(t, net, f).sum(axis=-1)
    return loss.value(np.copy(t), np.copy(o)).sum(axis=-1)


def output_delta(loss: AnyLoss, f: Activation, t: Array, net: Array, o: Array) -> Array:
    """δ = ∂E/∂net at the outputs. With cross-entropy f′ cancels, and o − t is all that is left."""
    if isinstance(loss, CrossEntropy):
        return o - t
    return f.backward(loss.slope(np.copy(t), np.copy(o)), net, o)
