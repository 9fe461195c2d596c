import numpy as np
import pytest
from scipy import special

import workbook as wb
from workbook.nn.losses import Capped, Huber, Squared

each_loss = pytest.mark.parametrize("loss", [Squared(), Huber(0.7), Capped(0.7)], ids=repr)
T, OUT = np.random.default_rng(0).normal(size=(2, 50, 2))


@each_loss
def test_the_slope_is_the_derivative_of_the_value(loss):
    slopes = (loss.value(T, OUT + 1e-6) - loss.value(T, OUT - 1e-6)) / 2e-6
    assert loss.slope(T, OUT) == pytest.approx(slopes, abs=1e-6)


def test_hubers_loss_is_scipys():
    assert Huber(0.7).value(T, OUT) == pytest.approx(special.huber(0.7, T - OUT))


def test_the_capped_loss_is_squared_up_to_epsilon_and_then_constant():
    o = np.array([-1e200, -2, 1, 2, 3])
    assert Capped(2).value(0, o).tolist() == [2, 2, 0.5, 2, 2]
    assert Capped(2).slope(0, o).tolist() == [0, -2, 1, 2, 0]


@pytest.mark.parametrize("kind", [Huber, Capped])
@pytest.mark.parametrize("epsilon", [1, 0.5, np.float64(0.5)], ids=repr)
def test_a_loss_keeps_the_dtype(kind, epsilon):
    t, o = T.astype("float32"), OUT.astype("float32")
    assert kind(epsilon).value(t, o).dtype == kind(epsilon).slope(t, o).dtype == "float32"


def test_a_line_fitted_with_hubers_loss_is_scikit_learns(optional):
    data = wb.datasets.stackloss()
    x = wb.prepare.ZScore().fit(data)(data).x
    oracle = optional("sklearn.linear_model").HuberRegressor(alpha=0, tol=1e-9).fit(x, data.t)
    loss = Huber(oracle.epsilon * oracle.scale_)
    task = wb.Experiment(data, hidden=(), loss=loss, split=None, targets=None, epochs=300)
    assert task.run(runs=1).predict(data)[0] == pytest.approx(oracle.predict(x), abs=0.01)


def test_the_capped_loss_stalls_when_every_miss_starts_beyond_epsilon():
    curve = wb.datasets.wave(20)
    task = wb.Experiment(wb.Dataset(curve.x, curve.t + 10), targets=None, split=None, epochs=5)
    start = task.but(epochs=0).run(runs=2).weights
    assert np.array_equal(task.but(loss=Capped(1)).run(runs=2).weights, start)
    assert (task.but(loss=Huber(1)).run(runs=2).weights != start).all()


@pytest.mark.parametrize("kind", [Huber, Capped])
@pytest.mark.parametrize("epsilon", [0, -1, np.nan, "1"])
def test_a_bad_epsilon_is_refused(kind, epsilon):
    with pytest.raises(ValueError, match="epsilon cannot be"):
        kind(epsilon)
