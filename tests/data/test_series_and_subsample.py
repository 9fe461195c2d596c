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
