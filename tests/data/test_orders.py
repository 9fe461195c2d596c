"""What each presentation order yields, epoch by epoch."""

from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import chisquare, kstest

import workbook as wb
from workbook import present
from workbook.data.present import delta, distances


def training(data, outputs=None, seed=0):
    return present.Training(data, data.coded_targets(), 10, outputs, seed)


def epochs(order, data, n, **how):
    return list(islice(order(training(data, **how)), n))


def line(patterns):
    """Pattern i has the input i."""
    return wb.Dataset(np.arange(patterns, dtype=float), np.arange(patterns) % 2, task="classes")


def by_input(data):
    return data.x[:, 0]


def test_fixed_keeps_the_order_and_shuffled_changes_it():
    assert np.array_equal(epochs(present.Fixed(), line(20), 3), [range(20)])
    assert len(np.unique(epochs(present.Shuffled(), line(20), 3), axis=0)) == 3


@pytest.mark.parametrize(
    "order",
    [
        present.Fixed(),
        present.Shuffled(),
        present.IncreasedComplexity(stages=5, every=1),
        present.IncrementalSubset(stages=5, every=1),
        present.IncrementalComplexity(stages=2, parts=3),
        present.RandomSample(1000),
        *(present.Delta(a, b) for a in delta.DIFFERENCES for b in delta.DISTANCES),
    ],
    ids=repr,
)
@given(patterns=st.integers(1, 40), seed=st.integers(0, 1000))
def test_in_the_end_every_pattern_comes_exactly_once(order, patterns, seed):
    x = np.random.default_rng(seed).integers(3, size=(40, 2))  # many patterns are alike
    data = wb.Dataset(x, ["a", "b"] * 20)[:patterns]
    assert sorted(epochs(order, data, 8, seed=seed)[-1]) == list(range(patterns))


@given(patterns=st.integers(1, 40), share=st.floats(0.001, 0.999))
def test_favouring_some_patterns_leaves_none_out(patterns, share):
    series = wb.datasets.lagged(np.sin(np.arange(patterns + 1)), 1)
    for order in (present.Selective(by_input, share), present.LargeChanges(2, share)):
        assert set(epochs(order, series, 1)[0]) == set(range(patterns))


@pytest.mark.parametrize(("share", "typical"), [(0.25, 9), (0.5, 6), (0.75, 3)])
def test_selective_takes_turns_and_repeats_the_smaller_set(share, typical):
    turns = max(typical, 12 - typical)
    for rows in epochs(present.Selective(by_input, share), line(12), 3):
        assert (rows >= typical).tolist() == [False, True] * turns
        times = [turns // typical] * typical + [turns // (12 - typical)] * (12 - typical)
        assert np.bincount(rows).tolist() == times


def test_large_changes_up_and_down_come_more_often():
    data = wb.datasets.lagged([0, 0, 1, 9, 10, 11, 2, 3, 4], 1)
    for rows in epochs(present.LargeChanges(times=4, share=0.25), data, 2):
        assert np.bincount(rows).tolist() == [1, 1, 4, 1, 1, 4, 1, 1]


def test_a_hole_in_the_series_is_no_change():
    data = wb.datasets.lagged([0, 0, 5, 6, 50, 100, 101], 1)[[0, 1, 2, 4, 5]]
    assert np.bincount(epochs(present.LargeChanges(3, 0.2), data, 1)[0]).tolist() == [1, 3, 1, 1, 1]


def test_increased_complexity_adds_the_next_easiest_subset():
    order = present.IncreasedComplexity(lambda data: -by_input(data), stages=3, every=2)
    shown = [sorted(rows) for rows in epochs(order, line(12), 8)]
    assert shown == [list(range(start, 12)) for start in (8, 8, 4, 4, 0, 0, 0, 0)]


def test_incremental_subset_grows_by_random_patterns():
    shown = [set(rows) for rows in epochs(present.IncrementalSubset(4, every=1), line(40), 5)]
    assert list(map(len, shown)) == [10, 20, 30, 40, 40]
    assert all(before <= after for before, after in pairwise(shown))
    assert shown[0] != set(epochs(present.IncrementalSubset(4), line(40), 1, seed=1)[0])


def test_incremental_complexity_keeps_the_ranks_but_draws_within_them():
    order = present.IncrementalComplexity(by_input, stages=2, parts=2, every=1)
    first, second, third, fourth = map(set, epochs(order, line(40), 4))
    assert list(map(len, (first, second, third, fourth))) == [10, 20, 30, 40]
    assert first < second == set(range(20)) < third
    assert first != set(range(10)) and third != set(range(30))


def test_equally_difficult_patterns_are_not_taken_in_the_order_of_the_file():
    order = present.IncreasedComplexity(lambda data: np.zeros(len(data)))
    assert set(epochs(order, line(40), 1)[0]) != set(range(10))


@pytest.mark.parametrize("distance", ["euclidean", "hamming"])
@pytest.mark.parametrize(
    ("difference", "picks"),
    [("smallest", (min, min)), ("largest", (max, max)), ("alternating", (min, max))],
)
def test_delta_goes_to_the_nearest_or_farthest_unused_pattern(difference, picks, distance):
    data = wb.datasets.digits()[:60]
    (rows,) = epochs(present.Delta(difference, distance), data, 2)
    apart = cdist(data.x[rows], data.x[rows], distance)
    for i in range(59):
        assert apart[i, i + 1] == pytest.approx(picks[i % 2](apart[i, i + 1 :]))


def test_delta_chains_a_large_table_group_by_group(monkeypatch):
    monkeypatch.setattr(delta, "GROUP", 100)
    (rows,) = epochs(present.Delta("smallest"), line(250), 1)
    assert sorted(rows) == list(range(250))
    assert np.median(abs(np.diff(rows))) <= 3  # about 75 in a shuffle


@pytest.mark.parametrize("order", [present.Delta(), present.ClusterSample(3, 4)], ids=repr)
@pytest.mark.parametrize(("factor", "shift"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_distances_do_not_care_for_units(order, factor, shift):
    data = wb.datasets.circle(30)
    moved = data.with_inputs(data.x * factor + shift)
    assert np.array_equal(epochs(order, moved, 1), epochs(order, data, 1))


def test_a_wild_outlier_does_not_blur_the_other_distances():
    apart = distances.euclidean(np.array([[1e12], [0.0], [1.0], [3.0]]))
    assert apart[1, 3] / apart[1, 2] == pytest.approx(3)


def test_closeness_ranks_by_the_nearest_pattern_of_another_class(monkeypatch):
    monkeypatch.setattr(distances, "AT_ONCE", 1000)
    wine = wb.datasets.wine()
    gap = np.where(wine.t[:, None] != wine.t, cdist(wine.x, wine.x), np.inf).min(axis=1)
    close = present.closeness(wine)
    assert close / close.min() == pytest.approx(gap / gap.max())
    assert close.argmin() == gap.argmax()


def test_a_random_sample_is_fresh_uniform_and_without_repeats():
    shown = epochs(present.RandomSample(5), line(20), 400)
    assert {len(set(rows)) for rows in shown} == {5}
    assert chisquare(np.bincount(np.concatenate(shown), minlength=20)).pvalue > 0.01


def test_a_cluster_sample_draws_alike_from_large_and_small_clusters():
    group = np.repeat([0, 1, 2], [90, 8, 2])
    data = wb.Dataset(100 * group + np.random.default_rng(0).random(100), np.zeros(100))
    shown = epochs(present.ClusterSample(clusters=3, each=4), data, 300)
    assert all(np.bincount(group[rows]).tolist() == [4, 4, 4] for rows in shown)
    assert set(np.concatenate(shown)) == set(range(100))


def test_there_are_no_more_clusters_than_different_patterns():
    data = wb.Dataset([0.0, 0.0, 0.0, 7.0], np.zeros(4))
    (rows,) = epochs(present.ClusterSample(clusters=10, each=2), data, 1)
    assert sorted(data.x[rows, 0]) == [0, 0, 7, 7]


def test_k_means_agrees_with_scikit_learn_from_the_same_start(optional):
    x = wb.datasets.wine().x
    start = distances._spread_out(x, 4, np.random.default_rng(0))
    theirs = optional("sklearn.cluster").KMeans(4, init=start, n_init=1, tol=0).fit(x)
    ours = distances.k_means(x, 4, np.random.default_rng(0), rounds=50)
    assert ours.tolist() == theirs.labels_.tolist()


def test_input_noise_is_normal_and_new_for_every_input_copy_and_epoch():
    data = wb.datasets.circle(200)
    shown = epochs(present.InputNoise(sd=0.3, copies=3), data, 2)
    assert all(np.bincount(rows).tolist() == [3] * 200 for rows, _ in shown)
    noise = np.ravel([x - data.x[rows] for rows, x in shown])
    assert kstest(noise / 0.3, "norm").pvalue > 0.01
    assert len(np.unique(noise.round(12))) == noise.size


@pytest.mark.parametrize(
    ("labels", "outputs"),
    [
        ("abab", [[0.1], [0.45], [0.99], [0.7]]),
        ("abca", [[0.5, 0, 0], [0.9, 0.1, 0.85], [0, 0, 1], [0.1, 0.3, 0]]),
    ],
)
def test_boundary_noise_copies_what_the_network_is_least_sure_of_now(labels, outputs):
    data, o = wb.Dataset(np.arange(4.0), list(labels)), np.array(outputs)
    order = present.BoundaryNoise(sd=0.01, share=0.5)(training(data, o.copy))
    for unsure in ([1, 3], [0, 2]):
        rows, x = next(order)
        moved = abs(x - data.x[rows])[:, 0]
        assert sorted(rows[moved == 0]) == [0, 1, 2, 3]
        assert sorted(rows[moved > 0]) == unsure and moved.max() < 0.05
        o[:] = o[::-1].copy()


@pytest.mark.parametrize(
    ("order", "setting", "value"),
    [
        (present.InputNoise, "sd", -0.1),
        (present.InputNoise, "sd", np.nan),
        (present.InputNoise, "copies", 0),
        (present.BoundaryNoise, "share", 0),
        (present.Selective, "share", 1),
        (present.Selective, "difficulty", [1, 2]),
        (present.LargeChanges, "times", 1.5),
        (present.IncreasedComplexity, "stages", 0),
        (present.IncrementalComplexity, "parts", 0),
        (present.IncrementalSubset, "every", 0),
        (present.Delta, "difference", "least"),
        (present.Delta, "distance", "manhattan"),
        (present.RandomSample, "patterns", 0.5),
        (present.ClusterSample, "each", 0),
    ],
)
def test_a_bad_setting_is_refused_by_name(order, setting, value):
    with pytest.raises(ValueError, match=setting):
        order(**{setting: value})
