"""Activation functions, each beside its slope. `out` is an array to write the result into."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece


@piece("wb")
class Activation:
    """A function o = f(net) with its slope f′(net), as in `Activation(np.sin, np.cos)`.

    With `of="output"`, `slope` is given o in place of net, which is often cheaper.
    """

    function: Callable[..., Array]
    slope: Callable[..., Any]
    of: str = "net"

    def __post_init__(self) -> None:
        checks.one_of("argument of a slope", self.of, ("net", "output"))


def sigmoid(net: Array, out: Array | None = None) -> Array:
    """σ(net) = 1 / (1 + e^−net) = ½ + ½ tanh(net / 2). The second form cannot overflow."""
    o = np.tanh(np.multiply(net, 0.5, out=out), out=out)
    o *= 0.5
    o += 0.5
    return o


def sigmoid_slope(o: Array, out: Array | None = None) -> Array:
    """σ′ = o (1 − o)"""
    return np.multiply(o, np.subtract(1, o, out=out), out=out)


def tanh_slope(o: Array, out: Array | None = None) -> Array:
    """tanh′ = 1 − o²"""
    return np.subtract(1, np.square(o, out=out), out=out)


def relu(net: Array, out: Array | None = None) -> Array:
    """max(net, 0)"""
    return np.maximum(net, 0, out=out)


def relu_slope(o: Array, out: Array | None = None) -> Array:
    """1 where the unit is on, and 0 where it is off."""
    return np.sign(o, out=out)


def linear_slope(o: Array, out: Array | None = None) -> float:
    """The slope of o = net."""
    return 1.0


NAMED = {
    "sigmoid": Activation(sigmoid, sigmoid_slope, of="output"),
    "tanh": Activation(np.tanh, tanh_slope, of="output"),
    "linear": Activation(np.positive, linear_slope, of="output"),
    "relu": Activation(relu, relu_slope, of="output"),
}


def resolve(activation: Any) -> Activation:
    """The `Activation` that a name, or a pair of a function and its slope, stands for."""
    if isinstance(activation, Activation):
        return activation
    if isinstance(activation, tuple) and len(activation) == 2:
        return Activation(*activation)
    if callable(activation):
        raise ValueError("An activation needs its slope too. Give wb.Activation(function, slope).")
    checks.one_of("activation", activation, NAMED)
    return NAMED[activation]
