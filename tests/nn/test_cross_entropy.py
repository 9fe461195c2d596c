import numpy as np
import pytest

import workbook as wb

LOSS = wb.loss.CrossEntropy()
WINE = wb.Experiment(wb.datasets.wine(), loss=LOSS)


@pytest.mark.parametrize(
    ("output", "outputs", "loss"),
    [("softmax", 3, LOSS), ("sigmoid", 1, LOSS), ("softmax", 3, wb.loss.Squared())],
)
def test_error_and_gradient_are_pytorchs(output, outputs, loss, optional):
    torch = optional("torch")
    network, rng = wb.Network((4, 8, outputs), "relu", output), np.random.default_rng(0)
    w, x = rng.normal(size=network.n_weights), rng.normal(size=(20, 4))
    t = np.eye(3)[rng.integers(3, size=20), :outputs]
    layers = [[torch.tensor(a, requires_grad=True) for a in layer] for layer in network.layers(w)]
    (W1, b1), (W2, b2) = layers
    net, target = (torch.tensor(x) @ W1.T + b1).relu() @ W2.T + b2, torch.tensor(t)
    if loss != LOSS:
        error = 0.5 * (net.softmax(1) - target).square().sum(1).mean()
    elif output == "softmax":
        error = torch.nn.functional.cross_entropy(net, target)
    else:
        error = torch.nn.functional.binary_cross_entropy_with_logits(net, target)
    error.backward()
    assert network.error(w, x, t, loss) == pytest.approx(error.item())
    for ours, theirs in zip(network.layers(network.gradient(w, x, t, loss)), layers, strict=True):
        assert ours[0] == pytest.approx(theirs[0].grad.numpy())
        assert ours[1] == pytest.approx(theirs[1].grad.numpy())


@pytest.mark.parametrize(("output", "error"), [("softmax", 2000), ("sigmoid", 2000)])
def test_huge_net_inputs_stay_finite_in_float32(output, error):
    network = wb.Network((1, 2), output=output)
    w, x, t = np.array([1000, 0, -1000, 0], "float32"), [[1]], [[0, 1]]
    assert network.predict(w, x).tolist() == [[1, 0]]
    assert network.error(w, x, t, LOSS) == error
    assert network.gradient(w, x, t, LOSS).tolist() == [1, 1, -1, -1]


def test_rprop_learns_wine_and_the_outputs_are_probabilities():
    runs = WINE.run()
    assert runs.network.output == "softmax" and not runs.diverged.any()
    assert runs.final("accuracy").mean() > 0.95 and np.isfinite(runs.history("loss", "test")).all()
    assert runs.outputs(WINE.data).sum(axis=-1) == pytest.approx(1)


@pytest.mark.parametrize("output", [None, "softmax"])
def test_two_classes_get_a_sigmoid(output):
    runs = WINE.but(data=wb.datasets.penguins("sex"), output=output, epochs=1).run(1)
    assert runs.network.output == "sigmoid"


def test_early_stopping_and_goals_can_follow_the_loss():
    runs = WINE.but(stop=wb.EarlyStopping(5, measure="loss")).run(8)
    assert runs.kept_epoch.tolist() == runs.history("loss", "validation").argmin(axis=1).tolist()
    assert runs.kept_epoch.tolist() != runs.history("mse", "validation").argmin(axis=1).tolist()
    reached = WINE.but(stop=wb.Goal(loss=0.05)).run(4).cost_to_goal()
    assert reached.tolist() == WINE.run(4).arrival(loss=0.05).tolist()


@pytest.mark.parametrize(
    ("changes", "cure"),
    [
        ({"data": wb.datasets.engel()}, "Squared"),
        ({"data": wb.datasets.engel(), "output": "sigmoid"}, "targets that are probabilities"),
        ({"output": "tanh"}, 'output="softmax"'),
        ({"targets": wb.prepare.MinMax(0.1, 0.9)}, "unscaled"),
        ({"activation": "softmax"}, "output layer"),
    ],
)
def test_what_is_no_probability_is_refused(changes, cure):
    with pytest.raises(ValueError, match=cure):
        WINE.but(**changes).run(1)
