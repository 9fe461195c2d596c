"""Quickprop and scaled conjugate gradient, against their papers."""

import numpy as np
import pytest

import workbook as wb
from workbook.optimizers.surfaces import descend


class Quadratic:
    """E = ½ wᵀHw, for a randomly turned H with the given eigenvalues."""

    def __init__(self, eigenvalues):
        n = len(eigenvalues)
        turn, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(n, n)))
        self.hessian, self.limits = turn * eigenvalues @ turn.T, ((-1, 1),) * n

    def error(self, w):
        return 0.5 * (w * self.gradient(w)).sum(axis=-1)

    def gradient(self, w):
        return w @ self.hessian


class Scripted:
    """Gives the gradients that it was told to, wherever the weight is."""

    limits = ((-1, 1),)

    def __init__(self, *gradients):
        self.gradients = iter(gradients)

    def gradient(self, w):
        return np.full_like(w, next(self.gradients))


@pytest.mark.parametrize(
    ("gradients", "second_move"),
    [
        ((4, 1), -2 / 3 - 0.5),  # flatter: the parabola's bottom, and descent
        ((4, -4), 1),  # overshot: half way back, with no descent
        ((4, 3), -3.5 - 1.5),  # hardly flatter: the longest move
        ((4, 4), -3.5 - 2),
        ((4, 6), -3.5 - 3),  # steeper: the parabola has a top, which is no place to go
        ((0, 2), -1),
        ((4, 0), 0),
    ],
)
def test_quickprops_moves(gradients, second_move):
    path = descend(Scripted(*gradients), wb.Quickprop(0.5), [0], updates=2)
    assert np.diff(path[:, 0]) == pytest.approx([-0.5 * gradients[0], second_move])


class IgnoringSmallErrors:
    """Fahlman's simulator takes an output within 0.1 of its target as right."""

    def value(self, t, o):
        return 0.5 * np.maximum(abs(t - o), 0.1) ** 2

    def slope(self, t, o):
        return np.where(abs(t - o) < 0.1, 0, o - t)


def test_quickprop_takes_about_as_long_on_the_encoder_as_fahlman_reports():
    lifted = wb.Activation(
        lambda net: 0.5 + 0.5 * np.tanh(net / 2), lambda o: o * (1 - o) + 0.1, of="output"
    )
    # He sums over ten patterns and we average: hence ten times his rate, and a tenth of his decay.
    runs = wb.Experiment(
        wb.datasets.encoder(10),
        hidden=(5,),
        activation=lifted,
        output=lifted,
        init=wb.init.Uniform(2.0),
        optimizer=wb.Quickprop(10 * 1.5, max_growth=1.75),
        loss=IgnoringSmallErrors(),
        decay=1e-4 / 10,
        split=None,
        prepare=(),
        epochs=300,
        stop=wb.Goal(max_error=0.4),
    ).run(runs=200)
    print(
        runs.succeeded.mean(),
        runs.cost.epochs.mean(),
        runs.cost.epochs.std(),
        runs.cost.epochs.max(),
    )
    assert runs.succeeded.mean() >= 0.98
    assert runs.cost.epochs.mean() == pytest.approx(22.1, rel=0.25)


@pytest.mark.parametrize("n", [2, 5, 10, 30])
def test_conjugate_gradient_solves_a_quadratic_in_about_n_updates(n):
    bowl = Quadratic(np.linspace(1, 100, n))
    errors = bowl.error(descend(bowl, wb.ScaledConjugateGradient(), np.ones(n), updates=n + 1))
    assert errors[-1] < 1e-9 * errors[0]


@pytest.mark.parametrize("start", [-4, -2.6, 0, 0.1, 3.5, 6])
def test_conjugate_gradient_never_climbs_even_where_the_curvature_is_negative(start):
    surface = wb.surfaces.TwoMinima()
    path = descend(surface, wb.ScaledConjugateGradient(), [start], updates=100)
    assert (np.diff(surface.error(path)) <= 0).all()
    assert abs(surface.gradient(path[-1])) < 1e-4


def test_conjugate_gradient_rests_at_the_bottom():
    path = descend(wb.surfaces.Ravine(), wb.ScaledConjugateGradient(), [[0, 0], [3, 1]], 500)
    assert path[:, -1] == pytest.approx(0, abs=1e-30)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_conjugate_gradient_trains_a_network_at_two_gradients_an_update(dtype):
    wine = wb.Experiment(wb.datasets.wine(), epochs=20, dtype=dtype)
    race = wine.compare(optimizer={"scg": wb.ScaledConjugateGradient(), "gd": wb.Descent()}, runs=5)
    assert (race["scg"].final("mse", "train") < 0.01).all()
    dearer = race["scg"].cost.operations / race["gd"].cost.operations
    assert (dearer > 1.5).all() and (dearer < 2.2).all()
