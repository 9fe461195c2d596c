import numpy as np
import pytest

import workbook as wb

NETWORK = wb.Network((100, 400, 25))


def layers(init, seed=0):
    w = init(NETWORK, np.random.default_rng(seed))
    assert w.shape == (NETWORK.n_weights,)
    return NETWORK.layers(w)


@pytest.mark.parametrize("init, value", [(wb.init.Zeros(), 0), (wb.init.Constant(-0.3), -0.3)])
def test_even_starts(init, value):
    assert all((value == W).all() and (value == b).all() for W, b in layers(init))


@pytest.mark.parametrize(
    "init, limits, biases",
    [
        (wb.init.Uniform(3), [3, 3], True),
        (wb.init.FanIn(), [1 / 10, 1 / 20], True),
        (wb.init.Glorot(), np.sqrt([6 / 500, 6 / 425]), False),
    ],
)
def test_uniform_starts_fill_their_range(init, limits, biases):
    for (W, b), limit in zip(layers(init), limits, strict=True):
        quantiles = np.quantile(W / limit, [0, 0.25, 0.5, 0.75, 1])
        np.testing.assert_allclose(quantiles, [-1, -0.5, 0, 0.5, 1], atol=0.03)
        assert max(abs(W).max(), abs(b).max()) <= limit
        assert b.any() == biases


def test_he_is_normal_with_variance_two_over_the_fan_in():
    for (W, b), fan_in in zip(layers(wb.init.He()), [100, 400], strict=True):
        z = W / np.sqrt(2 / fan_in)
        np.testing.assert_allclose(np.quantile(z, [0.025, 0.5, 0.975]), [-1.96, 0, 1.96], atol=0.08)
        assert not b.any()


@pytest.mark.parametrize("kind", [wb.init.Uniform, wb.init.FanIn, wb.init.Glorot, wb.init.He])
def test_the_generator_alone_decides(kind):
    first, again, other = (layers(kind(), seed)[0][0] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_equal_units_stay_equal_and_random_ones_do_not():
    base = wb.Experiment(wb.datasets.wine(), optimizer=wb.Descent(1), epochs=10, dtype="float64")
    for init, copies in [(wb.init.Constant(), True), (wb.init.FanIn(), False)]:
        runs = base.but(init=init).run(2)
        W, _ = runs.network.layers(runs.weights)[0]
        assert np.allclose(W, W[:, :1]) == copies and not np.allclose(W, 0.1)


def test_bad_settings_are_refused():
    with pytest.raises(ValueError, match="limit"):
        wb.init.Uniform(-1)
    with pytest.raises(ValueError, match="value"):
        wb.init.Constant(np.inf)
