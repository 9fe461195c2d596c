"""Activation functions, each beside its slope."""

from collections.abc import Callable

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece


@piece("wb")
class Activation:
    """A function o = f(net) with its slope f′(net), as in `Activation(np.sin, np.cos)`.

    Both take an array of (..., patterns, units), and treat each entry on its own.
    With `of="output"`, `slope` is given o in place of net, which is often cheaper.

    >>> wb.Activation(np.sin, np.cos).forward(np.zeros((1, 2))).tolist()
    [[0.0, 0.0]]
    """

    function: Callable[[Array], Array]
    slope: Callable[[Array], Array | float]
    of: str = "net"

    def __post_init__(self) -> None:
        checks.one_of("argument of a slope", self.of, ("net", "output"))

    def forward(self, net: Array) -> Array:
        """o = f(net). The function gets a copy, so it cannot damage `net`."""
        return np.asarray(self.function(np.copy(net)), net.dtype)

    def backward(self, pull: Array, net: Array, o: Array) -> Array:
        """The chain rule, from `pull` = ∂E/∂o to δ = ∂E/∂net = ∂E/∂o · f′(net)."""
        slope = self.slope(np.copy(o if self.of == "output" else net))
        return np.asarray(pull * slope, o.dtype)


class Softmax(Activation):
    """The softmax. Each output depends on every net input, so its chain rule has a sum in it."""

    def backward(self, pull: Array, net: Array, o: Array) -> Array:
        """δₖ = oₖ (∂E/∂oₖ − Σⱼ oⱼ ∂E/∂oⱼ)"""
        return o * (pull - (o * pull).sum(axis=-1, keepdims=True))


def sigmoid(net: Array) -> Array:
    """σ(net) = 1 / (1 + e^−net) = ½ + ½ tanh(net / 2). The second form cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * net)


def sigmoid_slope(o: Array) -> Array:
    """σ′ = o (1 − o)"""
    return o * (1 - o)


def tanh_slope(o: Array) -> Array:
    """tanh′ = 1 − o²"""
    return 1 - o**2


def relu(net: Array) -> Array:
    """max(net, 0)"""
    return np.maximum(net, 0)


def relu_slope(o: Array) -> Array:
    """1 where the unit is on, and 0 where it is off."""
    return np.sign(o)


def linear_slope(o: Array) -> float:
    """The slope of o = net."""
    return 1.0


def softmax(net: Array) -> Array:
    """oₖ = e^netₖ / Σⱼ e^netⱼ. We first subtract the largest net, so that nothing overflows."""
    powers = np.exp(net - net.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


SIGMOID = Activation(sigmoid, sigmoid_slope, of="output")
TANH = Activation(np.tanh, tanh_slope, of="output")
LINEAR = Activation(np.positive, linear_slope, of="output")  # np.positive(net) is +net
RELU = Activation(relu, relu_slope, of="output")
# ∂oₖ/∂netₖ = oₖ (1 − oₖ), as for the sigmoid. `Softmax.backward` does not use this slope.
SOFTMAX = Softmax(softmax, sigmoid_slope, of="output")
NAMED = {"sigmoid": SIGMOID, "tanh": TANH, "linear": LINEAR, "relu": RELU, "softmax": SOFTMAX}

# What a setting may hold: a name, an Activation, or a pair of a function and its slope.
ActivationLike = str | Activation | tuple[Callable[[Array], Array], Callable[[Array], Array]]


def resolve(activation: ActivationLike) -> Activation:
    """The `Activation` that a setting stands for."""
    if isinstance(activation, Activation):
        return activation
    if isinstance(activation, tuple) and len(activation) == 2:
        return Activation(*activation)
    if callable(activation):
        raise ValueError("An activation needs its slope too. Give wb.Activation(function, slope).")
    checks.one_of("activation", activation, NAMED)
    return NAMED[activation]
