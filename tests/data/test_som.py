import numpy as np
import pytest

import workbook as wb
from workbook.data import som


def scaled_wines(share):
    data = wb.datasets.with_gaps(wb.datasets.wine(), share)
    return wb.prepare.ZScore().fit(data)(data).x.copy()


@pytest.mark.parametrize("share", [0, 0.4])
def test_the_best_matching_neuron_is_nearest_by_scikit_learns_distance(metrics, share):
    x, codebook = scaled_wines(share), np.random.default_rng(0).normal(size=(4, 4, 13))
    distances = metrics.pairwise.nan_euclidean_distances
    nearest = distances(x, codebook.reshape(16, 13)).argmin(axis=1)
    assert np.array_equal(som.best_matching(codebook, x), nearest)


def test_a_gap_is_not_read_as_zero():
    codebook = np.array([[0.0, 0.0], [1.0, 100.0]])
    assert som.best_matching(codebook, [[0.9, np.nan], [0.9, 0]]).tolist() == [1, 0]


def test_one_neuron_learns_the_mean_of_the_known_values():
    x = scaled_wines(0.3) + 5
    assert som.train(x, side=1)[0, 0] == pytest.approx(np.nanmean(x, axis=0))


@pytest.mark.parametrize("share", [0, 0.5])
def test_the_map_sorts_the_wines_and_neighbours_are_alike(share):
    x, kind = scaled_wines(share), wb.datasets.wine().t
    codebook = som.train(x)
    neuron = som.best_matching(codebook, x)
    assert sum(np.bincount(kind[neuron == n]).max() for n in set(neuron)) > 0.85 * len(x)
    vectors = codebook.reshape(36, 13)
    any_two = np.linalg.norm(vectors[:, None] - vectors, axis=-1).mean()
    for axis in (0, 1):
        assert np.linalg.norm(np.diff(codebook, axis=axis), axis=-1).mean() < 0.6 * any_two


def test_empty_rows_and_columns_do_no_harm_and_x_is_left_alone():
    x = scaled_wines(0.1)
    x[0] = x[:, 0] = np.nan
    before = x.copy()
    codebook = som.train(x, side=3, epochs=3)
    assert np.isfinite(codebook).all() and som.best_matching(codebook, x)[0] == 0
    np.testing.assert_array_equal(x, before)


def test_the_seed_decides_the_map():
    first, again, other = (som.train(scaled_wines(0), 3, 2, seed) for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: som.train([1, 2, 3]), "Give a table"),
        (lambda: som.train([[1.0]], side=0), "side cannot be"),
        (lambda: som.train([[1e200]]), "too large to square"),
        (lambda: som.train([[1.0]], side=10**5), "smaller side"),
        (lambda: som.best_matching(np.zeros((2, 2, 3)), [[1, 2]]), r"\(patterns, 3\)"),
    ],
)
def test_bad_input_is_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
