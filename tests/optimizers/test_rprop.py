from itertools import islice

import numpy as np
import pytest

import workbook as wb


class Scripted:
    """Gives the gradient and the error that are listed for each update."""

    def __init__(self, gradients, errors):
        self.gradients, self.errors, self.update = gradients, errors, -1

    def gradient(self, w):
        self.update += 1
        return np.full_like(w, self.gradients[self.update])

    def error(self, w):
        return np.full(w.shape[:-1], self.errors[self.update])


def moves(optimizer, gradients, errors=None, dtype=float):
    start = np.zeros((1, 1), dtype)
    path = islice(optimizer(start, Scripted(gradients, errors)), len(gradients))
    return np.diff(np.ravel([start, *path])).tolist()


@pytest.mark.parametrize(
    ("variant", "errors", "expected"),
    [
        ("rprop+", None, [-0.5, -0.6, 0.6, 0.3, 0.36]),
        ("rprop-", None, [-0.5, -0.6, 0.3, 0.36, 0.432]),
        ("irprop+", [5, 4, 6, 3, 2], [-0.5, -0.6, 0.6, 0.3, 0.36]),
        ("irprop+", [5, 4, 3, 2, 1], [-0.5, -0.6, 0, 0.3, 0.36]),
        ("irprop-", None, [-0.5, -0.6, 0, 0.3, 0.36]),
    ],
)
def test_step_sequence(variant, errors, expected):
    assert moves(wb.Rprop(variant, 0.5), [3, 2, -4, -1, -1], errors) == pytest.approx(expected)


def test_gradients_whose_product_underflows_still_agree():
    assert moves(wb.Rprop(), [1e-30] * 2, dtype="float32") == pytest.approx([-0.1, -0.12])


def test_a_zero_gradient_moves_nothing_and_keeps_the_step():
    assert moves(wb.Rprop(), [1, 0, 1]) == pytest.approx([-0.1, 0, -0.1])


def test_steps_stay_within_their_bounds():
    assert moves(wb.Rprop(), [1] * 60)[-1] == pytest.approx(-50)
    assert moves(wb.Rprop("rprop-"), [1, -1] * 30)[-1] == pytest.approx(1e-6)


@pytest.mark.parametrize("name", ["irprop-", "momentum"])
def test_a_whole_training_follows_pytorch(optional, name):
    torch = optional("torch")
    ours = wb.Rprop("irprop-") if name == "irprop-" else wb.Descent(0.5, 0.9)
    experiment = wb.Experiment(wb.datasets.wine(), optimizer=ours, epochs=15, dtype="float64")
    runs = experiment.run(2, snapshots=True)
    train, history = runs.prepared(1).train, runs.weight_history[1]
    layers = [
        [torch.tensor(a, requires_grad=True) for a in L] for L in runs.network.layers(history[0])
    ]
    (W1, b1), (W2, b2) = layers
    theirs = torch.optim.Rprop([W1, b1, W2, b2], lr=0.1)
    if name == "momentum":
        theirs = torch.optim.SGD([W1, b1, W2, b2], lr=0.5, momentum=0.9)
    x, t = torch.tensor(train.x), torch.tensor(train.coded_targets())
    for weights in history[1:]:
        theirs.zero_grad()
        (0.5 * (t - ((x @ W1.T + b1).tanh() @ W2.T + b2).sigmoid()) ** 2).sum(1).mean().backward()
        theirs.step()
        for (W, b), (V, c) in zip(runs.network.layers(weights), layers, strict=True):
            assert np.allclose(W, V.detach().numpy()) and np.allclose(b, c.detach().numpy())
