"""A feed-forward network: its shape and its functions. It holds no weights."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece, settle
from workbook.nn.activations import Activation, resolve
from workbook.nn.backprop import Backprop, matrices, with_ones
from workbook.nn.losses import SQUARED, Loss


@piece("wb")
class Network:
    """Layers of `sizes` units, from the inputs to the outputs.

    Every method takes one vector of weights, (n_weights,), or a stack, (runs, n_weights).
    `x` is (patterns, inputs), or one such table for each run.
    """

    sizes: tuple[int, ...]
    activation: Any = "sigmoid"
    output: Any = "sigmoid"

    def __post_init__(self) -> None:
        if np.ndim(self.sizes) != 1 or len(self.sizes) < 2:
            raise ValueError("A network needs inputs and outputs. Give sizes such as (2, 3, 1).")
        for size in self.sizes:
            checks.whole("The size of a layer", size)
        settle(self, sizes=tuple(map(int, self.sizes)))
        resolve(self.activation), resolve(self.output)

    @property
    def n_weights(self) -> int:
        """The number of weights, biases included."""
        return sum(n_out * (n_in + 1) for n_in, n_out in pairwise(self.sizes))

    @property
    def activations(self) -> list[Activation]:
        """The activation of each layer after the inputs."""
        return [resolve(self.activation)] * (len(self.sizes) - 2) + [resolve(self.output)]

    @cached_property
    def fan_in(self) -> Array:
        """For each weight, how many inputs its unit has, not counting the bias."""
        layers = pairwise(self.sizes)
        return np.concatenate([np.full(n_out * (n_in + 1), n_in) for n_in, n_out in layers])

    @cached_property
    def is_bias(self) -> Array:
        """For each weight, whether it is a bias."""
        marks = np.zeros(self.n_weights, bool)
        for _, b in self.layers(marks):
            b[...] = True
        return marks

    def layers(self, w: Array) -> list[tuple[Array, Array]]:
        """Views (W, b) into `w` for each layer, shaped (..., out, in) and (..., out)."""
        return [(m[..., :-1], m[..., -1]) for m in matrices(self._checked(w), self.sizes)]

    def predict(self, w: Array, x: Array) -> Array:
        """The outputs, (..., patterns, outputs)."""
        return self._forward(w, x).outputs[-1].mT

    def signals(self, w: Array, x: Array) -> list[tuple[Array, Array]]:
        """The net inputs and the outputs of each layer, both (..., patterns, units)."""
        passes = self._forward(w, x)
        layers = zip(passes.matrices, [passes.x, *passes.hidden], passes.outputs, strict=True)
        return [((matrix @ signal).mT, o.mT) for matrix, signal, o in layers]

    def error(self, w: Array, x: Array, t: Array, loss: Loss = SQUARED) -> Array:
        """The loss, summed over the outputs and averaged over the patterns."""
        o = self._forward(w, x).outputs[-1]
        return loss.value(self._targets(t, o), o).sum(axis=-2).mean(axis=-1)

    def gradient(self, w: Array, x: Array, t: Array, loss: Loss = SQUARED) -> Array:
        """∂E/∂w by backpropagation, in the shape of `w`."""
        passes = self._forward(w, x)
        o = passes.outputs[-1]
        return passes.backward(loss.slope(self._targets(t, o), o) / o.shape[-1])

    def _forward(self, w: Array, x: Array) -> Backprop:
        w, x = self._checked(w), np.asarray(x)
        w = w if w.dtype.kind == "f" else w.astype(float)
        if x.ndim < 2 or x.shape[-1] != self.sizes[0]:
            raise ValueError(
                f"x has shape {x.shape}. This network needs (patterns, {self.sizes[0]}): "
                "a row for each pattern, a column for each input."
            )
        passes = Backprop(self.sizes, self.activations, w, x.shape[-2])
        passes.forward(w, with_ones(x, w.dtype))
        return passes

    def _checked(self, w: Array) -> Array:
        if np.shape(w)[-1:] != (self.n_weights,):
            raise ValueError(
                f"The weights have shape {np.shape(w)}. This network needs "
                f"({self.n_weights},) or (runs, {self.n_weights})."
            )
        return np.asarray(w)

    def _targets(self, t: Array, o: Array) -> Array:
        table = np.asarray(t, o.dtype)
        table = table[:, None] if table.ndim == 1 else table
        if table.shape[-2:] != o.mT.shape[-2:]:
            raise ValueError(
                f"t has shape {np.shape(t)}. Give {o.mT.shape[-2:]}: a row for each pattern "
                "of x, a column for each output."
            )
        return table.mT
