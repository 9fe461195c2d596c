import numpy as np
import pytest

import workbook as wb
from workbook.nn.activations import sigmoid

ACTIVATIONS = ["sigmoid", "tanh", "linear", "relu", wb.Activation(np.sin, np.cos)]


def problem(network, runs=3, patterns=7):
    rng = np.random.default_rng(0)
    w = rng.normal(size=(runs, network.n_weights))
    return w, *(rng.normal(size=(patterns, network.sizes[end])) for end in (0, -1))


@pytest.mark.parametrize("sizes", [(3, 2), (3, 4, 1), (1, 4, 1, 2), (2, 3, 3, 3, 2)])
@pytest.mark.parametrize("activation", ACTIVATIONS, ids=str)
def test_gradient_agrees_with_finite_differences(sizes, activation):
    network = wb.Network(sizes, activation, activation)
    w, x, t = problem(network)

    def error(w):
        return 0.5 * ((t - network.predict(w, x)) ** 2).sum(axis=-1).mean(axis=-1)

    nudges = 1e-6 * np.eye(network.n_weights)
    slopes = [(error(w + nudge) - error(w - nudge)) / 2e-6 for nudge in nudges]
    assert network.gradient(w, x, t) == pytest.approx(np.transpose(slopes), rel=1e-5, abs=1e-7)


def test_layers_are_views_that_give_the_prediction():
    network = wb.Network((10, 5, 10), activation="tanh", output="linear")
    w, x, _ = problem(network)
    (W1, b1), (W2, b2) = network.layers(w[0])
    assert network.n_weights == 115
    assert (W1.shape, b2.shape, network.layers(w)[0][0].shape) == ((5, 10), (10,), (3, 5, 10))
    assert np.shares_memory(W1, w) and np.shares_memory(b2, w)
    assert network.predict(w[0], x) == pytest.approx(np.tanh(x @ W1.T + b1) @ W2.T + b2)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_stack_is_its_rows_and_keeps_its_dtype(dtype):
    network = wb.Network((3, 4, 2))
    w, x, t = problem(network)
    w = w.astype(dtype)
    for method in (lambda w: network.predict(w, x), lambda w: network.gradient(w, x, t)):
        assert method(w).dtype == dtype
        assert method(w)[1] == pytest.approx(method(w[1]), rel=1e-5)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_sigmoid_of_huge_inputs(dtype):
    assert sigmoid(np.array([800, -800], dtype)).tolist() == [1, 0]


def test_wrong_shapes_are_named():
    network = wb.Network((3, 2))
    w, x, t = problem(network)
    with pytest.raises(ValueError, match=r"needs \(patterns, 3\)"):
        network.predict(w, x.T)
    with pytest.raises(ValueError, match=r"needs \(8,\)"):
        network.predict(w[:, 1:], x)
    with pytest.raises(ValueError, match="t has shape"):
        network.gradient(w, x, t[1:])
