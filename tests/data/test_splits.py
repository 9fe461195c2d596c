import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbook as wb
from workbook.data.splits import bundles, notes, parts

WINE = wb.datasets.wine()
NUMBERS = wb.datasets.wave(50)
SHARES = st.sampled_from([(0.6, 0.2, 0.2), (0.8, 0.0, 0.2), (0.5, 0.5, 0.0), (0.1, 0.1, 0.8)])
CLASS_SIZES = st.lists(st.integers(1, 25), min_size=2, max_size=5)


def classes_of(sizes):
    t = np.repeat(range(len(sizes)), sizes)
    return wb.Dataset(np.arange(len(t)), t, task="classes")


def lists(split, data=NUMBERS, seed=0, run=0):
    return [rows.tolist() for rows in parts(split, data, seed, run)]


@given(CLASS_SIZES, SHARES, st.integers(0, 2))
def test_every_row_is_in_one_part_and_every_class_trains(sizes, shares, run):
    data = classes_of(sizes)
    train, validation, test = lists(shares, data, run=run)
    assert sorted(train + validation + test) == list(range(len(data)))
    assert set(data.t[train]) == set(data.classes)


@pytest.mark.parametrize("run", range(3))
def test_each_part_has_its_share_of_each_class(run):
    shares = (0.6, 0.2, 0.2)
    for rows, share in zip(lists(shares, WINE, run=run), shares, strict=True):
        assert len(rows) == pytest.approx(share * len(WINE), abs=1)
        for label in WINE.classes:
            wanted = share * np.sum(WINE.t == label)
            assert np.sum(WINE.t[rows] == label) == pytest.approx(wanted, abs=1.5)


def test_a_class_of_one_trains_and_gets_a_note():
    data = wb.Dataset(np.arange(21), ["a"] * 10 + ["b"] * 10 + ["rare"])
    assert all(20 in lists((0.2, 0.4, 0.4), data, run=run)[0] for run in range(20))
    assert "'rare'" in wb.Experiment(data, epochs=0).run(1).notes[0]
    assert notes((0.6, 0.2, 0.2), WINE) == notes(None, data) == []


def test_a_split_depends_on_the_seed_and_the_run():
    first, again, next_run, next_seed = (
        lists((0.6, 0.2, 0.2), seed=seed, run=run) for seed, run in [(0, 0), (0, 0), (0, 1), (1, 0)]
    )
    assert first == again and first != next_run != next_seed != first


@pytest.mark.parametrize("data", [WINE, NUMBERS], ids=["classes", "numbers"])
def test_giving_up_the_validation_part_keeps_the_test_part(data):
    train, validation, test = lists((0.6, 0.2, 0.2), data)
    assert lists((0.8, 0.0, 0.2), data) == [train + validation, [], test]


def test_fixed_splits_give_the_rows_asked_for():
    ten = NUMBERS[:10]
    assert lists(None, ten) == [list(range(10)), [], []]
    assert lists(wb.InOrder(), ten, run=3) == [[0, 1, 2, 3, 4, 5], [6, 7], [8, 9]]
    assert wb.InOrder((0.5, 0.1, 0.4)) == wb.InOrder(0.5, 0.1, 0.4)
    assert lists(wb.Given(np.arange(10) < 3, test=[9, 7]), ten) == [[0, 1, 2], [], [9, 7]]


def test_a_function_is_a_split():
    def odd_and_even(data, seed, run):
        return range(run, len(data), 2), [], range(1 - run, len(data), 2)

    runs = wb.Experiment(NUMBERS[:6], split=odd_and_even, epochs=0).run(2)
    assert [runs.prepared(run).test.rows.tolist() for run in (0, 1)] == [[1, 3, 5], [0, 2, 4]]


@given(CLASS_SIZES, st.integers(2, 12), st.sampled_from([0, 0.25]))
def test_folds_test_every_row_once_and_are_as_even_as_can_be(sizes, k, validation):
    data = classes_of(sizes)
    k = min(k, len(data))
    folds = [lists(wb.KFold(k, validation), data, run=run) for run in range(k, 2 * k)]
    everything = list(range(len(data)))
    assert all(sorted(sum(fold, [])) == everything for fold in folds)
    assert sorted(row for _, _, test in folds for row in test) == everything
    counts = np.array([np.bincount(data.t[test], minlength=len(sizes)) for _, _, test in folds])
    assert np.ptp(counts, axis=0).max() <= 1 and np.ptp(counts.sum(axis=1)) <= 1


def test_folds_are_dealt_anew_and_can_hold_back_a_validation_part():
    deals = [
        {frozenset(lists(wb.KFold(5), run=run)[2]) for run in range(start, start + 5)}
        for start in (0, 5)
    ]
    assert not deals[0] & deals[1]
    assert list(map(len, lists(wb.KFold(5, validation=0.25)))) == [30, 10, 10]


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: wb.Experiment(WINE, split=(0.8, 0.2)), "three shares"),
        (lambda: wb.Experiment(WINE, split=0.8), "three shares"),
        (lambda: wb.Experiment(WINE, split=(0, 0.5, 0.5)), "training share"),
        (lambda: wb.Experiment(WINE, split=(1.2, -0.2, 0)), "share of the split"),
        (lambda: wb.InOrder(0.8, 0.2), "sums to 1.2"),
        (lambda: wb.KFold(1), "2 or more"),
        (lambda: wb.KFold(5, validation=1), "validation"),
        (lambda: lists(wb.KFold(51)), "smaller k"),
        (lambda: wb.Given([0, 1], test=[1]), "Row 1 is in two parts"),
        (lambda: wb.Given([], test=[1]), "training part is empty"),
        (lambda: wb.Given([0.5]), "row numbers"),
        (lambda: wb.Given([-1]), "row numbers"),
        (lambda: lists(wb.Given([0], test=[50])), "no row 50.*0 to 49"),
    ],
)
def test_a_bad_split_is_refused_in_words(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()


def repeated(x, times=4):
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.repeat(np.arange(len(x)), times))
    return wb.Dataset(x[rows], rng.integers(2, size=len(x))[rows]), rows


NOISE = np.random.default_rng(1).normal(size=(60, 30))


@pytest.mark.parametrize("split", [(0.6, 0.2, 0.2), wb.KFold(5, validation=0.25)])
@pytest.mark.parametrize(
    "x",
    [NOISE[:, :1], NOISE[:, :3].round(1), NOISE > 0, np.where(NOISE > 1, np.nan, NOISE)],
    ids=["one input", "rounded", "many tick boxes", "gaps"],
)
def test_copies_stay_in_one_part(split, x):
    data, original = repeated(x)
    for run in range(5):
        found = lists(split, data, run=run)
        assert sorted(sum(found, [])) == list(range(240))
        assert [len(set(original[rows])) for rows in found] == [36, 12, 12]


def test_natural_repeats_are_not_copies():
    rng = np.random.default_rng(0)
    ages = wb.Dataset(rng.integers(20, 70, 300), rng.integers(2, size=300))
    doses = wb.Dataset(np.repeat([0.1, 1, 10], 20), rng.normal(size=60))
    for data in (wb.datasets.house_votes(), repeated(NOISE[:, :4] > 0)[0], ages, doses):
        assert bundles((0.6, 0.2, 0.2), data).tolist() == list(range(len(data)))


def test_samples_that_were_measured_twice_stay_together():
    data = wb.Dataset(np.repeat(NOISE[:30], 2, axis=0), NOISE[:, 0])
    assert data.copies.tolist() == np.repeat(range(30), 2).tolist()
    assert data[::2].copies.tolist() == list(range(30))


def test_a_few_copies_leave_the_sizes_of_the_parts_alone():
    data = wb.datasets.concrete()
    assert data.copies.max() + 1 == 1005
    for run in range(10):
        assert list(map(len, lists((0.6, 0.2, 0.2), data, run=run))) == [618, 206, 206]


def test_leave_one_out_tests_each_row_once_and_never_trains_on_its_copy():
    data, original = repeated(NOISE[:10], times=2)
    folds = [lists(wb.KFold(20), data, run=run) for run in range(20)]
    assert sorted(row for _, _, test in folds for row in test) == list(range(20))
    assert all(original[test[0]] not in original[train] for train, _, test in folds)


@given(st.lists(st.integers(1, 30), min_size=3, max_size=12), SHARES, st.integers(0, 2))
def test_groups_stay_whole_and_fill_every_part(sizes, shares, run):
    groups = np.repeat([f"person {i}" for i in range(len(sizes))], sizes)
    data = wb.datasets.wave(len(groups))
    found = lists(wb.Grouped(groups, *shares), data, run=run)
    assert sorted(sum(found, [])) == list(range(len(data)))
    assert sum(len(set(groups[rows])) for rows in found) == len(sizes)
    if max(sizes) > 1:
        assert [bool(rows) for rows in found] == [share > 0 for share in shares]


def test_a_grouped_split_is_saved(tmp_path):
    split = wb.Grouped(np.arange(50) // 5, 0.6, 0.2, 0.2)
    wb.Experiment(NUMBERS, split=split, epochs=1).run(2).save(tmp_path / "a.runs")
    assert wb.load(tmp_path / "a.runs").experiment.split == split


def test_bad_groups_are_refused_in_words():
    for groups, words in [("abc", "label for each"), ([1, np.nan], "Row 1"), ([1, 2], "3 groups")]:
        with pytest.raises(ValueError, match=words):
            wb.Grouped(groups)
    with pytest.raises(ValueError, match="3 group labels for 50"):
        lists(wb.Grouped([1, 2, 3]))
