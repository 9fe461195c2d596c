"""The meters against counts worked out on paper."""

import numpy as np
import pytest

import workbook as wb

# The 2-2-1 network, one pattern:
#   forward   each of 3 units: 3 products and 3 sums (the bias is a weight), 1 activation     21
#   backward  the miss 1; each unit's slope and δ 6; each of 9 weights' product and sum 18;
#             δ back through 2 weights 4                                                      29
#   update    each of 9 weights: times η, and subtract                                        18
FORWARD, BACKWARD, UPDATE = 21, 29, 18
XOR = wb.Experiment(wb.datasets.xor(), hidden=(2,), optimizer=wb.Descent(), split=None, epochs=3)


def bill(experiment):
    return tuple(int(count[0]) for count in vars(experiment.run(runs=2).cost).values())


@pytest.mark.parametrize(("batch", "updates"), [(None, 3), (3, 6), (1, 12)])
def test_three_epochs_of_xor(batch, updates):
    operations = 12 * (FORWARD + BACKWARD) + updates * UPDATE
    assert bill(XOR.but(batch=batch)) == (3, 12, updates, operations)


def test_two_hidden_layers():
    # 2-3-2-1 has 9 + 8 + 3 = 20 weights and 6 units, and δ goes back through 6 + 2 weights.
    forward, backward = 2 * 20 + 6, 1 + 2 * 6 + 2 * 20 + 2 * 8
    assert bill(XOR.but(hidden=(3, 2), epochs=1))[3] == 4 * (forward + backward) + 2 * 20


def test_momentum_and_decay_make_the_update_dearer():
    plain = bill(XOR)[3]
    assert bill(XOR.but(optimizer=wb.Descent(momentum=0.9)))[3] == plain + 3 * 2 * 9
    assert bill(XOR.but(decay=0.1))[3] == plain + 3 * 2 * 6  # the three biases do not decay


def test_a_swarm_pays_for_every_particle_and_never_goes_back():
    swarm = wb.Swarm(particles=5)
    assert bill(XOR.but(optimizer=swarm)) == (3, 60, 3, 60 * FORWARD + 3 * 9 * swarm.operations)


def test_error_and_gradient_at_one_point_count_once():
    def curious(weights, objective):
        while True:
            objective.error(weights), objective.gradient(weights), objective.error(weights)
            weights = weights - 0.1 * objective.gradient(weights)
            yield weights

    assert bill(XOR.but(optimizer=curious)) == bill(XOR)


def test_an_update_that_moves_nothing_is_paid_for():
    assert bill(XOR.but(init=wb.init.Zeros())) == bill(XOR)


def test_a_runs_bill_does_not_depend_on_its_neighbours():
    def careful(weights, objective):
        """A run that keeps its step has already paid for the forward pass at the new point."""
        while True:
            before, tried = objective.error(weights), weights - 30 * objective.gradient(weights)
            weights = np.where((objective.error(tried) < before)[:, None], tried, weights)
            yield weights

    task = XOR.but(optimizer=careful, epochs=6, dtype="float64")
    bills = task.run(runs=12).cost.operations
    assert len(set(bills)) > 1
    for runs in (1, 2, 3):
        assert task.run(runs).cost.operations.tolist() == bills[:runs].tolist()


def test_monitoring_is_free_and_each_meter_stops_with_its_run():
    wine = wb.Experiment(wb.datasets.wine(), batch=16, optimizer=wb.Descent(2), epochs=30)
    runs = wine.but(stop=wb.Goal(mse=0.01, on="validation")).run(runs=8)
    epochs = runs.cost.epochs
    assert epochs.min() < epochs.max()
    assert (runs.cost.presentations == 107 * epochs).all()
    assert (runs.cost.updates == 7 * epochs).all()
    assert (runs.spent("updates") == 7 * np.minimum(np.arange(31), epochs[:, None])).all()
