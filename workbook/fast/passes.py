"""The twin of `nn/backpropagation.py` that the fast engine runs.

- Signals are (runs, units, patterns), so that NumPy's inner loops go along the long axis.
- Every layer's input ends in a row of ones, so the bias is just the last column of a matrix.
- Arrays are made once and written into, which keeps them in the processor's cache.
- Measuring the error after one epoch is the very pass that the next epoch begins with, so the
  last forward pass is remembered. So is the last gradient, for runs that have all come to rest.
- Where all runs see the same inputs, their first layers are one large matrix.
"""

from functools import lru_cache, partial

import numpy as np

from workbook.common import Array
from workbook.fast.activations import instruction_set, twin_of
from workbook.fast.saturation import Lookout, held_back, loses_slopes, precise_slope
from workbook.fast.stack import Stack, flat, room
from workbook.nn.activations import Activation
from workbook.nn.losses import AnyLoss, CrossEntropy, Squared, pattern_errors
from workbook.nn.network import Network

WORTH_JOINING = 1000  # numbers in the inputs that the runs share
FEW, LONG = 4, 100  # rows of a matrix, and the length of each


class Passes:
    """A network's passes for a block of runs. Weights are (runs, n_weights)."""

    def __init__(self, network: Network, loss: AnyLoss, runs: int, dtype: np.dtype) -> None:
        self.loss, self.lookout = loss, Lookout(runs)
        # There is a workspace for each of the last few numbers of patterns.
        self._workspace = lru_cache(5)(partial(Workspace, network, runs, dtype))

    def forward(self, weights: Array, patterns: Stack) -> "LayerArrays":
        """The output layer. The next pass overwrites it."""
        return self._workspace(patterns.x.shape[-1]).forward(weights, patterns.x)

    def error(self, weights: Array, batch: Stack) -> Array:
        """As `Network.error`."""
        last = self.forward(weights, batch)
        return batch.mean(pattern_errors(self.loss, last.f, batch.t.mT, last.net.mT, last.o.mT))

    def gradient(self, weights: Array, batch: Stack) -> Array:
        """As `Network.gradient`."""
        patterns = batch.x.shape[-1]
        workspace = self._workspace(patterns)
        last = workspace.forward(weights, batch.x)
        lookout = self.lookout if self.lookout.is_due() else None
        if lookout or workspace.gradient_is_for is not batch:
            self._set_output_delta(last, batch, lookout)
            workspace.backward(lookout)
            workspace.gradient_is_for = batch
        if patterns == 1:  # on-line learning, where a copy is quicker than a division by 1
            return workspace.gradient.copy()
        if batch.real is None:
            return workspace.gradient / workspace.patterns
        return workspace.gradient / batch.sizes[:, None].astype(last.o.dtype)

    def _set_output_delta(self, last: "LayerArrays", batch: Stack, lookout: Lookout | None) -> None:
        if isinstance(self.loss, CrossEntropy):
            np.subtract(last.o, batch.t, last.pull)
            last.delta[...] = last.pull
        else:
            if type(self.loss) is Squared:
                np.subtract(last.o, batch.t, last.pull)
            else:
                last.pull.mT[...] = self.loss.slope(np.copy(batch.t.mT), np.copy(last.o.mT))
            last.from_pull()
        if lookout:
            if batch.real is not None:
                np.copyto(last.pull, 0, where=~batch.real)
            if last.loses_slopes and not isinstance(self.loss, CrossEntropy):
                last.restore_lost_slopes(lookout)
        if batch.real is not None:
            np.copyto(last.delta, 0, where=~batch.real)


class LayerArrays:
    """The arrays of one layer, each (runs, units, patterns)."""

    def __init__(self, f: Activation, matrix: Array, gradient: Array, spare: Array, last: bool):
        runs, units, patterns = len(matrix), matrix.shape[1], spare.shape[-1]
        self.f, self.twin = f, twin_of(f, matrix.dtype)
        self.matrix, self.gradient = matrix, gradient  # (runs, units, inputs + 1)
        self.back = matrix[..., :-1].mT  # Wᵀ
        self.signal = room(runs, units + 1, patterns, matrix.dtype)  # for the next layer
        self.o = self.signal[:, :-1]
        self.delta = room(runs, units, patterns, matrix.dtype)
        # A twin's slope needs only o, which may then take the place of a hidden layer's net input.
        self.net = self.o if self.twin and not last else np.empty_like(self.delta)
        # Then nobody needs net itself, so the twin's gain can go into the weights beforehand.
        self.gain = self.twin.gain if self.twin and not last else 1
        self.net_by_unit, self.o_by_unit = self.net.swapaxes(0, 1), self.o.swapaxes(0, 1)
        self._net, self._o, self._delta = flat(self.net), flat(self.o), flat(self.delta)
        self._spare = flat(spare)[: self._delta.size]
        self.loses_slopes = loses_slopes(f, matrix.dtype)
        self.bias_gradient = gradient[..., -1]  # (runs, units)
        if last:
            self.pull = room(runs, units, patterns, matrix.dtype)  # ∂E/∂o
            self._pull = flat(self.pull)

    def activate(self) -> None:
        """o = f(net)"""
        if not self.twin:
            self.o.mT[...] = self.f.forward(self.net.mT)
        elif self.gain == self.twin.gain:
            self.twin.forward(self._net, self._o)
        else:
            self.twin.forward(np.multiply(self._net, self.twin.gain, self._o), self._o)

    def through_slope(self) -> None:
        """A hidden layer's δ ← δ · f′(net)."""
        if self.twin:
            self.twin.backward(self._delta, self._o, self._spare, self._delta)
        else:
            self.delta.mT[...] = self.f.backward(self.delta.mT, self.net.mT, self.o.mT)

    def from_pull(self) -> None:
        """The output layer's δ = ∂E/∂o · f′(net)."""
        if self.twin:
            self.twin.backward(self._pull, self._o, self._delta, self._delta)
        else:
            self.delta.mT[...] = self.f.backward(self.pull.mT, self.net.mT, self.o.mT)

    def restore_lost_slopes(self, lookout: Lookout) -> None:
        """Work δ out in float64 for the outputs that miss their target, and yet have δ = 0."""
        (lost,) = ((self._delta == 0) & (self._pull != 0)).nonzero()
        if len(lost):
            runs, _, patterns = self.delta.shape
            run = lost // patterns % runs
            lost, run = lost[lookout.suspects[run]], run[lookout.suspects[run]]
            self._delta[lost] = self._pull[lost] * precise_slope(self.f, self._net[lost])
            lookout.found[run[self._delta[lost] != 0]] = True  # float64 saturates too, in the end


class Workspace:
    """Room for passing a fixed number of patterns through all the runs."""

    def __init__(self, network: Network, runs: int, dtype: np.dtype, patterns: int) -> None:
        self.patterns = np.array(patterns, dtype)
        self.weights, self.gradient = np.empty((2, runs, network.n_weights), dtype)
        matrices, gradients = network.matrices(self.weights), network.matrices(self.gradient)
        spare = room(runs, max(network.sizes[1:]), patterns, dtype)
        self.layers = [
            LayerArrays(f, matrices[i], gradients[i], spare, last=i == len(matrices) - 1)
            for i, f in enumerate(network.activations)
        ]
        self.gains, self.gained = np.ones((2, runs, network.n_weights), dtype)
        for layer, gains in zip(self.layers, network.matrices(self.gains), strict=True):
            gains[...] = layer.gain
        self.forward_matrices = network.matrices(self.gained)  # the weights times their gains
        self.x = np.empty(0)
        self.shared: Array | None = None  # the inputs as (patterns, inputs + 1), if worth joining
        self.gradient_is_for: Stack | None = None  # the batch, until the weights change
        self.point = b""  # the bytes of the last weights: the quickest thing to compare

    def forward(self, weights: Array, x: Array) -> LayerArrays:
        point = weights.tobytes()
        if x is self.x and point == self.point:
            return self.layers[-1]
        if x is not self.x:
            joining = len(x) == 1 < len(weights) and x.size >= WORTH_JOINING
            self.x, self.shared = x, x[0].T.copy() if joining else None
        self.point, self.weights[...], self.gradient_is_for = point, weights, None
        np.multiply(self.weights, self.gains, self.gained)

        layer, matrices = self.layers[0], self.forward_matrices
        if self.shared is None:
            np.matmul(matrices[0], x, layer.net)
        else:
            np.matmul(_joined(matrices[0]), x[0], _joined(layer.net))
        layer.activate()
        for i in range(1, len(matrices)):
            below, layer = layer, self.layers[i]
            np.matmul(matrices[i], below.signal, layer.net)
            layer.activate()
        return layer

    def backward(self, lookout: Lookout | None) -> None:
        """From the output layer's δ to ∂E/∂w, summed over the patterns."""
        layers = self.layers
        self._set_gradient(len(layers) - 1)
        for i in range(len(layers) - 2, -1, -1):
            layer, above = layers[i], layers[i + 1]
            _product(above.back, above.delta, layer.delta)
            layer.through_slope()
            self._set_gradient(i)
            if lookout and layer.loses_slopes:
                runs, units = held_back(layer.bias_gradient, layers[-1].pull, lookout.suspects)
                if len(runs):
                    lookout.found[self._work_out_again(i, runs, units)] = True

    def _set_gradient(self, i: int) -> None:
        """δ·inputᵀ for layer i."""
        layer = self.layers[i]
        if i > 0:
            _product(layer.delta, self.layers[i - 1].signal.mT, layer.gradient)
        elif self.shared is None:
            _product(layer.delta, self.x.mT, layer.gradient)
        else:
            by_unit = layer.gradient.swapaxes(0, 1)
            by_unit[...] = (_joined(layer.delta) @ self.shared).reshape(by_unit.shape)

    def _work_out_again(self, i: int, runs: Array, units: Array) -> Array:
        """Redo some units of layer i with slopes in float64. Give the runs where a sign changed."""
        layer, above = self.layers[i], self.layers[i + 1]
        inputs = self.layers[i - 1].signal if i > 0 else self.x
        x = inputs[runs] if len(inputs) > 1 else inputs
        net, pull = layer.matrix[runs] @ x, above.back[runs] @ above.delta[runs]
        delta, gradient = layer.delta[runs], layer.gradient[runs]  # these are copies
        delta[units] = pull[units] * precise_slope(layer.f, net[units])
        again = np.where(units[..., None], delta @ x.mT, gradient)
        layer.delta[runs], layer.gradient[runs] = delta, again
        return runs[(np.sign(again) != np.sign(gradient)).any(axis=(1, 2))]


def output_layer(network: Network, w: Array, x: Array) -> tuple[Array, Array]:
    """The last of `Network.signals`, (net, o), for one vector of weights and many patterns."""
    signal = x.T
    for (W, b), f in zip(network.layers(w), network.activations, strict=True):
        net = W @ signal + b[:, None]
        signal = f.forward(net.T[None])[0].T
    return net.T, signal.T


def _product(a: Array, b: Array, out: Array) -> None:
    """a @ b, in the way that is fastest for its shape."""
    summed = a.shape[-1]
    if summed == 1:  # one output or one pattern
        np.multiply(a, b, out)
    elif summed < LONG or min(out.shape[1:]) > FEW or instruction_set() != "AVX2":
        np.matmul(a, b, out)
    elif out.shape[1] <= FEW:  # with AVX2, BLAS is slow to set up a product for so few rows
        np.matmul(b.mT[:, None], a[..., None], out[..., None])  # so take them one by one
    else:
        _product(b.mT, a.mT, out.mT)


def _joined(array: Array) -> Array:
    """(runs, units, any) as (units · runs, any). For a signal that is a view, and costs nothing."""
    return array.swapaxes(0, 1).reshape(-1, array.shape[-1])
