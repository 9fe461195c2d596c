"""Goals, arrivals, and the encoder results of Fahlman (1988), report CMU-CS-88-162."""

import numpy as np
import pytest

import workbook as wb


def sigmoid(net):
    return 0.5 + 0.5 * np.tanh(net / 2)


class IgnoringSmallErrors:
    """His simulator takes an output within 0.1 of its target as right."""

    def value(self, t, o):
        return 0.5 * np.maximum(abs(t - o), 0.1) ** 2

    def slope(self, t, o):
        return (o - t) * (abs(t - o) >= 0.1)


ENCODER = wb.Experiment(
    wb.datasets.encoder(10),
    hidden=(5,),
    activation="sigmoid",
    init=wb.init.Uniform(1.0),
    split=None,
    prepare=(),
    epochs=600,
    stop=wb.Goal(max_error=0.4),
)
LIFTED = wb.Activation(sigmoid, lambda o: o * (1 - o) + 0.1, of="output")
CURED = ENCODER.but(activation=LIFTED, output=LIFTED)


@pytest.mark.parametrize(
    ("network", "his_rate", "momentum", "published"),
    [(ENCODER, 1.7, 0, 129), (CURED, 1.5, 0, 75), (CURED, 0.9, 0.4, 74)],
    ids=["backprop", "+0.1", "+0.1 and momentum"],
)
def test_fahlmans_rows(network, his_rate, momentum, published):
    descent = wb.Descent(10 * his_rate, momentum)  # he sums over ten patterns, and we average
    runs = network.but(optimizer=descent, loss=IgnoringSmallErrors()).run(runs=200)
    assert runs.succeeded.all()
    assert runs.cost.epochs.mean() == pytest.approx(published, rel=0.15)


def test_epochs_are_counted_as_a_plain_loop_counts_them():
    def epochs(W, b, V, c):
        for epoch in range(600):
            h = sigmoid(W.T + b)  # the patterns are the rows of the identity
            o = sigmoid(h @ V.T + c)
            if abs(o - np.eye(10)).max() <= 0.4:
                return epoch
            delta = (o - np.eye(10)) * (o * (1 - o) + 0.1)
            hidden = delta @ V * (h * (1 - h) + 0.1)
            V, c = V - 1.5 * delta.T @ h, c - 1.5 * delta.sum(axis=0)
            W, b = W - 1.5 * hidden.T, b - 1.5 * hidden.sum(axis=0)

    runs = CURED.but(optimizer=wb.Descent(15), dtype="float64").run(runs=10, snapshots=True)
    starts = map(runs.network.layers, runs.weights_at(0))
    assert runs.cost.epochs.tolist() == [epochs(*first, *second) for first, second in starts]


WINE = wb.Experiment(wb.datasets.wine(), epochs=25)


@pytest.mark.parametrize("part", ["train", "validation"])
@pytest.mark.parametrize("level", [{"mse": 0.005}, {"accuracy": 1.0}])
def test_a_goal_stops_a_run_where_its_history_first_meets_it(part, level):
    stopped = WINE.but(stop=wb.Goal(**level, on=part)).run(runs=10)
    arrival = WINE.run(runs=10).arrival(**level, part=part, currency="operations")
    assert stopped.cost_to_goal("operations").tolist() == arrival.tolist()
    assert stopped.succeeded.any()


def test_the_test_part_can_be_read_but_cannot_stop_a_run():
    runs = WINE.run(runs=20)
    reached = runs.history("mse", "test").min(axis=1) <= 0.005
    assert 0 < reached.sum() < 20
    assert np.isfinite(runs.arrival(mse=0.005, part="test")).tolist() == reached.tolist()
    with pytest.raises(ValueError, match="choose the weights.*arrival"):
        wb.Goal(mse=0.005, on="test")


def test_a_goal_met_at_the_start_costs_nothing():
    runs = WINE.but(stop=wb.Goal(mse=1)).run(runs=3)
    assert runs.succeeded.all() and not runs.cost_to_goal("operations").any()
