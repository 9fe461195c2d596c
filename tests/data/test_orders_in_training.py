"""What holds for every presentation order once it trains a network."""

import pickle
import tracemalloc

import numpy as np
import pytest

import workbook as wb
from workbook import present

ORDERS = [
    present.Fixed(),
    present.Shuffled(),
    present.InputNoise(0.3, copies=2),
    present.BoundaryNoise(),
    present.Selective(),
    present.LargeChanges(),
    present.IncreasedComplexity(every=1),
    present.IncrementalComplexity(),
    present.IncrementalSubset(every=1),
    present.Delta(),
    present.Delta("alternating", "hamming"),
    present.RandomSample(7),
    present.ClusterSample(4, 3),
]
each_order = pytest.mark.parametrize("order", ORDERS, ids=repr)


def table(order, patterns=50):
    """Inputs, and targets of the kind that the order needs."""
    x = np.random.default_rng(0).normal(size=(patterns, 3))
    numbers = isinstance(order, present.LargeChanges)
    return x, x.sum(axis=1) if numbers else np.array(["a", "b"])[np.arange(patterns) % 2]


def experiment(order, x, t, **changes):
    base = wb.Experiment(wb.Dataset(x, t), hidden=(3,), optimizer=wb.Descent(0.1, 0.5), epochs=4)
    return base.but(presentation=order, split=wb.InOrder(), batch=8, dtype="float64").but(**changes)


@each_order
def test_the_other_parts_are_never_shown_and_change_no_weight(order):
    x, t = table(order)
    a = experiment(order, x, t).run(2, snapshots=True)
    x[30:], t[30:] = 1e6, t[0]
    b = experiment(order, x, t).run(2)
    assert np.concatenate(a.presented(1)).max() < 30
    assert np.array_equal(a.weights, b.weights)
    assert not np.array_equal(a.final("mse", "test"), b.final("mse", "test"))


@each_order
def test_the_callers_arrays_are_untouched(order):
    x, t = table(order)
    task = experiment(order, x, t, prepare=(), split=None)
    train = task.run(2).prepared(0).train
    for got in ((x, t), (task.data.x, task.data.t), (train.x, train.t)):
        assert all(map(np.array_equal, got, table(order)))


@each_order
@pytest.mark.parametrize("batch", [None, 8])
def test_costs_count_only_the_patterns_shown(order, batch):
    runs = experiment(order, *table(order), batch=batch).run(2, snapshots=True)
    sizes = np.array([[len(rows) for rows in runs.presented(run)] for run in range(2)])
    assert runs.cost.presentations.tolist() == sizes.sum(axis=1).tolist()
    assert runs.cost.updates.tolist() == np.ceil(sizes / (batch or sizes)).sum(axis=1).tolist()


@each_order
def test_an_order_is_a_value_and_a_run_depends_on_its_number_alone(order):
    assert eval(repr(order)) == order == pickle.loads(pickle.dumps(order))
    task = experiment(order, *table(order))
    assert task.run(3).weights[:2] == pytest.approx(task.run(2).weights, abs=1e-12)


@each_order
@pytest.mark.parametrize("patterns", [1, 2, 3])
def test_no_subset_comes_out_empty_on_a_few_equal_patterns(order, patterns):
    x, t = table(order)
    task = experiment(order, 0 * x, t, split=wb.Given(range(patterns), [], [10]))
    runs = task.run(2, snapshots=True)
    assert [len(rows) > 0 for rows in runs.presented(0)] == [True] * 4
    assert np.isfinite(runs.weights).all()


def test_runs_with_different_patterns_learn_as_if_alone():
    def some(train):
        yield np.arange(3 + 9 * train.run)

    x, t = table(some)
    together = experiment(some, x, t, prepare=(), split=None).run(3)
    assert together.cost.presentations.tolist() == [12, 48, 84]
    for run, n in enumerate([3, 12, 21]):
        alone = experiment(present.Fixed(), x[:n], t[:n], prepare=(), split=None).run(3)
        assert together.weights[run] == pytest.approx(alone.weights[run])


def test_changed_inputs_are_trained_on_with_their_rows_targets_and_not_scored():
    def mirrored(train):
        rows = np.arange(len(train))[::-1]
        yield present.Shown(rows, -train.data.x[rows])

    x, t = table(mirrored)
    ours = experiment(mirrored, x, t, prepare=(), split=None).run(1)
    plain = experiment(present.Fixed(), -x[::-1], t[::-1], prepare=(), split=None).run(1)
    assert ours.weights == pytest.approx(plain.weights)
    clean = np.mean((ours.network.predict(ours.weights, x)[0, :, 0] - (t == "b")) ** 2)
    assert ours.final("mse", "train") == pytest.approx([clean])


def test_an_order_sees_the_current_errors_and_pays_for_them_in_operations():
    seen = []

    def curious(train):
        while True:
            seen.append(2 * train.errors().mean())
            yield np.arange(len(train))

    a, b = (experiment(order, *table(order)).run(1) for order in (curious, present.Fixed()))
    assert seen == pytest.approx(a.history("mse", "train")[0, :-1])
    assert a.cost.presentations == b.cost.presentations
    assert a.cost.operations > b.cost.operations


def test_boundary_noise_survives_a_diverging_network():
    order = present.BoundaryNoise()
    task = experiment(order, *table(order), output="linear", optimizer=wb.Descent(1e6))
    assert task.run(2).diverged.all()


@pytest.mark.parametrize(
    ("order", "data", "words"),
    [
        (lambda train: iter([]), wb.datasets.wine, "yields nothing"),
        (lambda train: iter([[0], []]), wb.datasets.wine, "empty epoch"),
        (lambda train: iter([train.errors() < 0]), wb.datasets.wine, "empty epoch"),
        (lambda train: iter([[len(train)]]), wb.datasets.wine, "row numbers from 0"),
        (lambda train: iter([present.Shown([0], [[1.0]])]), wb.datasets.wine, "one pattern for"),
        (present.Selective(lambda data: [1, 2]), wb.datasets.wine, "one number for each"),
        (present.Selective(lambda data: data.t * np.nan), wb.datasets.engel, "NaN"),
        (present.IncreasedComplexity(), wb.datasets.engel, "Give difficulty="),
        (present.BoundaryNoise(), wb.datasets.engel, "InputNoise"),
        (present.LargeChanges(), wb.datasets.wine, "series of numbers"),
        (present.LargeChanges(), wb.datasets.engel, "InOrder"),
        (present.InputNoise(copies=10**12), wb.datasets.wine, "fewer copies"),
    ],
)
def test_an_order_that_cannot_work_says_why(order, data, words):
    with pytest.raises(ValueError, match=words):
        wb.Experiment(data(), presentation=order, epochs=2).run(1)


@pytest.mark.parametrize(
    ("order", "shown"),
    [
        (present.Delta("smallest", "euclidean"), 20_000),
        (present.Delta("alternating", "hamming"), 20_000),
        (present.ClusterSample(50, 2), 100),
        (present.Selective(), 30_000),
    ],
    ids=repr,
)
def test_20_000_patterns_need_no_table_of_all_distances(order, shown):
    task = experiment(order, *table(order, 20_000), split=None, batch=None, epochs=1)
    tracemalloc.start()
    try:
        runs = task.run(1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert runs.cost.presentations.tolist() == [shown]
    assert peak < 100e6  # all pairs would take 3.2 GB
