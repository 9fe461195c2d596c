import numpy as np
import pytest

import workbook as wb
from workbook.optimizers.surfaces import Ravine, TwoMinima, curvatures, descend


@pytest.mark.parametrize("surface", [TwoMinima(), Ravine(7)], ids=repr)
def test_the_gradient_is_the_errors_slope(surface):
    n = len(surface.limits)
    w = np.random.default_rng(0).uniform(-4, 4, (20, n))
    slopes = [(surface.error(w + e) - surface.error(w - e)) / 2e-6 for e in 1e-6 * np.eye(n)]
    np.testing.assert_allclose(surface.gradient(w), np.transpose(slopes), atol=1e-6)


def test_the_four_fates_on_the_curve():
    def path(rate, start=-2.5):
        return descend(TwoMinima(), wb.Descent(rate), [start], 200)[:, 0]

    good, bad = pytest.approx(-1.5, abs=0.02), pytest.approx(1.5, abs=0.02)
    assert path(0.02)[20] < -1.7 and path(0.02)[-1] == good
    assert (abs(np.diff(path(0.8)[-20:])) > 0.5).all() and path(0.8).max() < 0
    assert path(1.8)[-1] == bad
    assert path(0.15, 3.0)[-1] == bad and path(0.15, -3.0)[-1] == good


@pytest.mark.parametrize("steepness", [0.2, 3, 20])
def test_descent_converges_just_under_the_limit_and_diverges_just_over(steepness):
    ravine, limit = Ravine(steepness), 2 / max(steepness, 1)
    under, over = (descend(ravine, wb.Descent(k * limit), [1, 1], 600)[-1] for k in (0.99, 1.01))
    assert ravine.error(under) < 1e-8 and ravine.error(over) > 1e8


def test_a_linear_network_obeys_the_limit_from_its_hessian():
    base = wb.Experiment(wb.datasets.stackloss(), hidden=(), split=None, epochs=700)
    run = base.but(epochs=0).run(1)
    data = run.prepared(0)
    largest = curvatures(run.network, run.weights[0], data.train.x, data.targets(data.train))[0]
    under, over = (base.but(optimizer=wb.Descent(k / largest)).run(3) for k in (1.97, 2.03))
    best = base.run(3).final("mse", "train")
    np.testing.assert_allclose(under.final("mse", "train"), best, rtol=1e-3)
    assert over.diverged.all()


def test_curvatures_agree_with_pytorch(optional):
    torch, rng = optional("torch"), np.random.default_rng(0)
    network = wb.Network((2, 3, 1), "tanh", "sigmoid")
    w, x, t = rng.normal(size=13), rng.normal(size=(7, 2)), rng.random((7, 1))
    (W, b), (V, c) = network.layers(np.arange(13))

    def error(w):
        o = ((torch.tensor(x) @ w[W].T + w[b]).tanh() @ w[V].T + w[c]).sigmoid()
        return 0.5 * ((torch.tensor(t) - o) ** 2).mean()

    hessian = torch.autograd.functional.hessian(error, torch.tensor(w)).numpy()
    wanted = np.linalg.eigvalsh(hessian)[::-1]
    np.testing.assert_allclose(curvatures(network, w, x, t), wanted, atol=1e-8)


def test_one_start_or_many():
    one = descend(Ravine(), wb.Swarm(), [1, 2], 5, seed=4)
    many = descend(Ravine(), wb.Swarm(), [[1, 2], [3, 4]], 5, seed=4)
    assert many.shape == (2, 6, 2) and one[0].tolist() == [1, 2]
    np.testing.assert_array_equal(one, many[0])
    assert not np.array_equal(one, descend(Ravine(), wb.Swarm(), [1, 2], 5, seed=5))


def test_an_optimizer_that_works_in_place_leaves_its_whole_path():
    def in_place(weights, objective):
        while True:
            weights -= 1
            yield weights

    start = np.array([3.0])
    assert descend(TwoMinima(), in_place, start, 2).ravel().tolist() == [3, 2, 1]
    assert start == 3


def test_overflow_gives_no_warning():
    assert not np.isfinite(descend(Ravine(), wb.Descent(1e6), [1, 1], 100)[-1]).any()


def test_refusals():
    with pytest.raises(ValueError, match=r"Give \(2,\)"):
        descend(Ravine(), wb.Descent(), [1, 2, 3])
    with pytest.raises(ValueError, match="while True"):
        descend(Ravine(), lambda weights, objective: iter([weights]), [1, 2])
    with pytest.raises(ValueError, match="fewer updates"):
        descend(Ravine(), wb.Descent(), [1, 2], 10**12)
    with pytest.raises(ValueError, match="one run"):
        curvatures(wb.Network((1, 1)), np.zeros((3, 2)), [[0.0]], [0.0])
    with pytest.raises(ValueError, match="3,000"):
        curvatures(wb.Network((3000, 1)), np.zeros(3001), np.zeros((1, 3000)), [0.0])
