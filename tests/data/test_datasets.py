"""Punched gaps, lagged windows and the made-up problems."""

import numpy as np
import pytest

import workbook as wb
from workbook.data.datasets import circle, lagged, penguins, spirals, wave, wine, with_gaps


@pytest.mark.parametrize("share", [0, 0.25, 1])
@pytest.mark.parametrize("by_value", [False, True])
def test_the_share_of_known_values_becomes_gaps_and_nothing_else_changes(share, by_value):
    data = penguins()
    before = data.x.copy()
    gappy = with_gaps(data, share, by_value=by_value)
    known, left = ~np.isnan(before), ~np.isnan(gappy.x)
    assert np.array_equal((known & ~left).sum(axis=0), np.round(share * known.sum(axis=0)))
    assert np.array_equal(gappy.x[left], before[left]) and np.array_equal(gappy.t, data.t)
    np.testing.assert_array_equal(data.x, before)


def test_gaps_by_value_take_the_largest_of_the_named_input():
    gappy = with_gaps(wine(), 0.3, "alcohol", by_value=True)
    gaps = np.isnan(gappy.x[:, 0])
    assert wine().x[gaps, 0].min() >= wine().x[~gaps, 0].max()
    assert gappy.gappy == {"alcohol"}


def test_random_gaps_follow_the_seed_and_neither_the_value_nor_each_other():
    data = wb.Dataset(np.tile(np.arange(4000), (2, 1)).T, np.zeros(4000))
    gaps = np.isnan(with_gaps(data, 0.5).x)
    correlations = np.corrcoef([*gaps.T, data.x[:, 0]])[np.triu_indices(3, 1)]
    assert np.abs(correlations).max() < 0.06
    assert with_gaps(data, 0.5) == with_gaps(data, 0.5) != with_gaps(data, 0.5, seed=1)


def test_a_table_with_gaps_prints_as_the_call_that_makes_it():
    gappy = with_gaps(wine(), 0.2, ["alcohol", "ash"], by_value=True, seed=2)
    assert eval(repr(gappy)) == gappy


def test_lagged_windows_end_just_before_their_target():
    data = lagged([1, 2, 3, 4, 5], 2)
    assert (data.x.tolist(), data.t.tolist()) == ([[1, 2], [2, 3], [3, 4]], [3, 4, 5])
    assert data.inputs == ("value(t−2)", "value(t−1)")


def test_the_spirals_are_wielands():
    data = spirals()
    assert data.x[[0, 8, 96]] == pytest.approx(np.array([[0, 6.5], [6, 0], [0, 0.5]]), abs=1e-12)
    assert np.array_equal(data.x[data.t == 0], -data.x[data.t == 1])


def test_the_circle_halves_the_square_and_the_wave_has_its_noise():
    assert np.mean(circle(10_000).t == "inside") == pytest.approx(0.5, abs=0.02)
    data = wave(10_000, noise=0.3, periods=2)
    assert np.std(data.t - np.sin(2 * np.pi * data.x[:, 0])) == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: with_gaps(wine(), 30), "share cannot be"),
        (lambda: with_gaps(wine(), 0.1, "taste"), "Unknown input 'taste'"),
        (lambda: lagged([1, 2], 2), "fewer lags"),
        (lambda: penguins("age"), "Unknown target 'age'"),
        (lambda: circle(0), "patterns cannot be"),
        (lambda: circle(seed=-1), "seed cannot be"),
        (lambda: wave(periods=np.nan), "periods cannot be"),
        (lambda: wave(10**12), "fewer patterns"),
    ],
)
def test_bad_input_is_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
