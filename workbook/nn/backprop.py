"""The forward and the backward pass, for any number of networks at once.

The speed tricks of the passes all live here:

- Signals are laid out (runs, units, patterns), so that one `matmul` serves a whole layer
  of every run, and NumPy's inner loops go along the long axis.
- In memory the units come first, so a layer without its row of ones is still one piece.
- Every layer's input ends in a row of ones, so the bias is just the last column of a matrix.
- Arrays are made once and written into, which keeps them in the processor's cache.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbook.common import Array
from workbook.nn.activations import NAMED, Activation


class Backprop:
    """Room for passing `patterns` patterns through networks with weights of one shape."""

    def __init__(
        self, sizes: Sequence[int], activations: Sequence[Activation], like: Array, patterns: int
    ) -> None:
        def room(units: int) -> Array:
            return ones((*like.shape[:-1], units, patterns), like.dtype)

        self.activations = activations
        self.weights, self.gradient = np.empty_like(like, order="C"), np.empty_like(like, order="C")
        self.matrices = matrices(self.weights, sizes)
        self.gradients = matrices(self.gradient, sizes)
        self.hidden = [room(units + 1) for units in sizes[1:-1]]
        self.outputs = [signal[..., :-1, :] for signal in self.hidden] + [room(sizes[-1])]
        self.deltas = [room(units) for units in sizes[1:-1]]
        self.slopes = [room(units) for units in sizes[1:]]
        # A named activation overwrites its net input, which its slope does not need.
        self.nets = [
            o if f in NAMED.values() else np.empty_like(o)
            for f, o in zip(activations, self.outputs, strict=True)
        ]
        self.x: Array | None = None
        self.point = b""  # the bytes of the last weights: the quickest thing to compare

    def forward(self, weights: Array, x: Array) -> Array:
        """net = W·input and o = f(net), layer by layer. Returns the last layer's o."""
        # Measuring the error after one epoch is the very pass that the next epoch begins with.
        point = weights.tobytes()
        if x is self.x and point == self.point:
            return self.outputs[-1]
        self.x, self.point, self.weights[...] = x, point, weights
        for layer, signal in enumerate([x, *self.hidden]):
            f, net, o = self.activations[layer], self.nets[layer], self.outputs[layer]
            np.matmul(self.matrices[layer], signal, out=net)
            if net is o:
                f.function(net, out=o)
            else:
                o[...] = f.function(net)
        return self.outputs[-1]

    def backward(self, delta: Array) -> Array:
        """From ∂E/∂o of the last forward pass to ∂E/∂w, summed over the patterns.

        Going back through the layers: δ ← δ · f′(net), ∂E/∂W = δ·inputᵀ, δ ← Wᵀ·δ.
        """
        assert self.x is not None
        for layer, signal in reversed(list(enumerate([self.x, *self.hidden]))):
            f, net, o = self.activations[layer], self.nets[layer], self.outputs[layer]
            if net is o:
                delta *= f.slope(o, out=self.slopes[layer])
            else:
                delta *= f.slope(o if f.of == "output" else net)
            product(delta, signal.mT, out=self.gradients[layer])
            if layer > 0:
                delta = product(self.matrices[layer][..., :-1].mT, delta, self.deltas[layer - 1])
        return self.gradient


def matrices(weights: Array, sizes: Sequence[int]) -> list[Array]:
    """Flat weights as one view for each layer, shaped (..., out, in + 1)."""
    views, start = [], 0
    for n_in, n_out in pairwise(sizes):
        end = start + n_out * (n_in + 1)
        views.append(weights[..., start:end].reshape(*weights.shape[:-1], n_out, n_in + 1))
        start = end
    return views


def ones(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """An array of shape (..., units, patterns) that has its units first in memory."""
    return np.moveaxis(np.ones((shape[-2], *shape[:-2], shape[-1]), dtype), 0, -2)


def with_ones(x: Array, dtype: np.dtype) -> Array:
    """Patterns in rows, (..., patterns, inputs), as the signal (..., inputs + 1, patterns)."""
    signal = np.ones((*x.shape[:-2], x.shape[-1] + 1, x.shape[-2]), dtype)
    signal[..., :-1, :] = x.mT
    return signal


def product(a: Array, b: Array, out: Array) -> Array:
    """a @ b. With one output or one pattern nothing is summed, and multiplying is faster."""
    return np.multiply(a, b, out=out) if a.shape[-1] == 1 else np.matmul(a, b, out=out)
