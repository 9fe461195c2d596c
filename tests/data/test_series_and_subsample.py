"""Patterns cut from a series, and a training part cut down to size."""

import numpy as np
import pytest

import workbook as wb


def test_a_window_holds_the_values_just_before_its_target():
    series = np.array([3.0, 1, 4, 1, 5])
    data = wb.datasets.lagged(series, 2, "price")
    assert series.tolist() == [3, 1, 4, 1, 5]
    series[:] = 0  # the patterns are no view of it
    assert (data.x.tolist(), data.t.tolist()) == ([[3, 1], [1, 4], [4, 1]], [4, 1, 5])
    assert list(data.inputs) == ["price(t−2)", "price(t−1)"]


def test_a_series_of_whole_numbers_is_not_taken_for_classes():
    assert not wb.datasets.lagged([0, 1, 0, 1, 1], 1).classes


@pytest.mark.parametrize(("series", "lags"), [([1, 2], 2), ([], 1), ([1, 2], 0), (np.eye(3), 1)])
def test_a_series_must_be_flat_and_longer_than_its_window(series, lags):
    with pytest.raises(ValueError, match="lags"):
        wb.datasets.lagged(series, lags)


def test_in_time_order_the_future_changes_no_weight():
    series = wb.datasets.sunspots(1).t[:104]
    a, b = (
        wb.Experiment(wb.datasets.lagged(values, 4), split=wb.InOrder(), epochs=3).run(2)
        for values in (series, np.append(series[:64], -series[64:]))
    )
    parts = a.prepared(1)
    assert [*parts.train.rows, *parts.validation.rows, *parts.test.rows] == list(range(100))
    assert len(parts.train) == 60 and np.array_equal(a.weights, b.weights)


def subsampled(patterns, data=None, **settings):
    steps = (wb.prepare.Subsample(patterns), wb.prepare.ZScore())
    return wb.Experiment(data or wb.datasets.wine(), prepare=steps, epochs=3, **settings).run(2)


def test_a_larger_subsample_contains_a_smaller_and_is_tested_alike():
    small, large = subsampled(10), subsampled(40)
    assert set(small.prepared(0).train.rows) < set(large.prepared(0).train.rows)
    assert np.array_equal(small.prepared(0).test.rows, large.prepared(0).test.rows)
    assert len(set(large.prepared(0).train.rows)) == 40
    assert small.cost.presentations.tolist() == [30, 30]


def test_each_run_draws_its_own_subsample_and_later_steps_see_only_that():
    first, second = map(subsampled(10, split=None).prepared, (0, 1))
    assert set(first.train.rows) != set(second.train.rows)
    assert first.train.x.mean(axis=0) == pytest.approx(0, abs=1e-9)


def test_the_test_part_changes_no_subsample():
    wave = wb.datasets.wave(50)
    other = wave.with_inputs(np.where(np.arange(50)[:, None] < 40, wave.x, 1e6))
    a, b = (subsampled(10, data, split=wb.InOrder()) for data in (wave, other))
    assert np.array_equal(a.weights, b.weights)


def test_a_subsample_cannot_be_larger_than_the_training_part():
    with pytest.raises(ValueError, match="Ask for fewer"):
        subsampled(150)


def test_lags_can_be_spaced_and_the_target_far_ahead():
    data = wb.datasets.lagged(np.arange(12), 3, "x", spacing=2, horizon=5)
    assert (data.x.tolist(), data.t.tolist()) == ([[0, 2, 4], [1, 3, 5], [2, 4, 6]], [9, 10, 11])
    assert data.inputs == ("x(t−9)", "x(t−7)", "x(t−5)")


@pytest.mark.parametrize("setting", ["spacing", "horizon"])
@pytest.mark.parametrize("value", [0, 1.5, 20])
def test_a_bad_spacing_or_horizon_is_refused_by_name(setting, value):
    with pytest.raises(ValueError, match=setting):
        wb.datasets.lagged(np.arange(12), 3, **{setting: value})


@pytest.mark.parametrize("delay", [17, 30])
def test_the_mackey_glass_series_obeys_its_equation(delay):
    x = wb.datasets.mackey_glass(500, 1, horizon=1, delay=delay).t
    t = np.arange(delay, len(x) - 2)
    slope = (8 * (x[t + 1] - x[t - 1]) - (x[t + 2] - x[t - 2])) / 12
    wanted = 0.2 * x[t - delay] / (1 + x[t - delay] ** 10) - 0.1 * x[t]
    assert slope == pytest.approx(wanted, abs=5e-4) and np.ptp(x) > 0.8


def test_mackey_glass_has_the_patterns_asked_for_and_prints_as_its_call():
    data = wb.datasets.mackey_glass()
    assert data.x.shape == (1000, 4) and data.inputs[0] == "x(t−24)"
    assert eval(repr(data)) == data
    with pytest.raises(ValueError, match="fewer patterns"):
        wb.datasets.mackey_glass(10**9)
