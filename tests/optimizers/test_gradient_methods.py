"""Step sequences: a method with a slip in its rule would often still converge."""

from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

import workbook as wb

BOWL = wb.surfaces.Ravine(1)  # its gradient is w


def rates_used(optimizer, updates):
    w = wb.surfaces.descend(BOWL, optimizer, [1, 0], updates)[:, 0]
    return -np.diff(w) / w[:-1]


@pytest.mark.parametrize(
    "ours, name, settings",
    [
        (wb.Descent(0.1), "SGD", {"lr": 0.1}),
        (wb.Descent(0.1, 0.9), "SGD", {"lr": 0.1, "momentum": 0.9}),
        (wb.Adam(), "Adam", {}),
        (wb.Adam(0.2, 0.5, 0.8, 0.01), "Adam", {"lr": 0.2, "betas": (0.5, 0.8), "eps": 0.01}),
    ],
)
def test_it_follows_pytorch_step_for_step(optional, ours, name, settings):
    torch = optional("torch")
    starts = [[-2.5], [0.3], [4.0]]
    w = torch.tensor(starts, dtype=torch.float64, requires_grad=True)
    theirs = getattr(torch.optim, name)([w], **settings)
    path = wb.surfaces.descend(wb.surfaces.TwoMinima(), ours, starts, 40)
    for update in range(1, 41):
        theirs.zero_grad()
        (-2 * (-((w + 1.5) ** 2)).exp() - (-((w - 1.5) ** 2) / 2).exp()).sum().backward()
        theirs.step()
        np.testing.assert_allclose(path[:, update], w.detach().numpy(), atol=1e-10)


def test_delta_bar_delta_compares_with_the_mean_and_not_the_last_gradient():
    # b before each update: 0, 2, 2, 0.5, −0.25, −0.625, −0.3125
    gradients = np.array([4, 2, -1, -1, -1, 0, 3.0])
    rates = [1, 1.5, 1.2, 0.96, 1.46, 1.46, 1.168]
    script = iter(gradients)
    objective = SimpleNamespace(gradient=lambda w: np.full_like(w, next(script)))
    updates = wb.DeltaBarDelta(1, kappa=0.5, phi=0.2, theta=0.5)(np.zeros((1, 1)), objective)
    np.testing.assert_allclose(np.ravel(list(islice(updates, 7))), -np.cumsum(rates * gradients))


def test_delta_bar_deltas_theta_is_the_weight_of_the_past():
    script = iter([10.0, -1.0, -1.0])  # b: 1, then 0.8, which still disagrees
    objective = SimpleNamespace(gradient=lambda w: np.full_like(w, next(script)))
    updates = wb.DeltaBarDelta(1, phi=0.5, theta=0.9)(np.zeros((1, 1)), objective)
    np.testing.assert_allclose(np.ravel(list(islice(updates, 3))), [-10, -9.5, -9.25])


def test_the_schedules():
    t = np.arange(5)
    np.testing.assert_allclose(rates_used(wb.Annealed(0.5, 2), 5), 0.5 * np.exp(-t / 2))
    np.testing.assert_allclose(rates_used(wb.Annealed(0.5, 2, "hyperbolic"), 5), 1 / (2 + t))


def test_annealing_goes_by_epochs_and_not_by_updates():
    base = wb.Experiment(wb.datasets.wave(20), batch=2, epochs=2)
    annealed, plain = (
        base.but(optimizer=optimizer).run(2, snapshots=True).weight_history
        for optimizer in (wb.Annealed(0.1, tau=1), wb.Descent(0.1))
    )
    np.testing.assert_allclose(annealed[:, 1], plain[:, 1], atol=1e-6)
    assert not np.allclose(annealed[:, 2], plain[:, 2], atol=1e-3)


def test_raise_or_lower_turns_back_when_the_error_rises():
    rates = rates_used(wb.RaiseOrLower(0.4, grow=2, shrink=0.1), 6)
    np.testing.assert_allclose(rates, [0.4, 0.8, 1.6, 3.2, 0.32, 0.64])


def test_raise_or_lower_does_not_overflow_where_nothing_moves():
    assert not wb.surfaces.descend(BOWL, wb.RaiseOrLower(grow=1e30), [0, 0], 20).any()


def test_raise_or_lower_pays_for_one_more_forward_pass_in_batch():
    base = wb.Experiment(wb.datasets.xor(), split=None, epochs=10)
    assert base.but(optimizer=wb.RaiseOrLower()).run(2).cost.presentations.tolist() == [44, 44]


def test_rate_by_fan_in_divides_each_layers_step():
    base = wb.Experiment(wb.datasets.xor(), hidden=(5,), split=None, epochs=1, dtype="float64")
    moves = []
    for optimizer in (wb.RateByFanIn(1), wb.Descent(1)):
        runs = base.but(optimizer=optimizer).run(2, snapshots=True)
        moves.append(np.diff(runs.weight_history, axis=1)[:, 0])
    np.testing.assert_allclose(moves[0] * np.repeat([2, 5], [15, 6]), moves[1], atol=1e-12)
