"""What holds for each preparation step, present and future."""

import pickle

import numpy as np
import pytest

import workbook as wb
from workbook.data import prepare

ARGUMENTS = {"Subsample": (2,)}
STEPS = [
    getattr(prepare, name)(*ARGUMENTS.get(name, ()))
    for name in prepare.__all__
    if name != "DEFAULT"
]
SCALINGS = [step for step in STEPS if hasattr(step, "scale")]
each_step = pytest.mark.parametrize("step", STEPS, ids=repr)

AWKWARD = {
    "constant": [0.1] * 6,
    "zeros": [0.0] * 6,
    "tiny": np.arange(1, 7) * 1e-300,
    "subnormal": np.arange(1, 7) * 5e-324,
    "huge": np.arange(1, 7) * 2e307,
    "huge on both sides": np.arange(-3, 3) * 5e307,
    "empty": [np.nan] * 6,
    "one value": [np.nan] * 5 + [4.0],
}


def fitted(step, train):
    """The training part that the step leaves, and the step fitted to it."""
    rng = np.random.default_rng(0)
    train = step.resample(train, rng) if hasattr(step, "resample") else train
    return train, step.fit(train, rng)


def with_another_test_part(data, rows):
    x, t = data.x.copy(), data.t.copy()
    for column, name in enumerate(data.inputs):
        x[rows, column] = 0 if name in data.levels else 1000 * x[rows, column] - 5
    x[rows[0], data.inputs.index("sex")] = np.nan
    t[rows] = -1000 * t[rows]
    return wb.Dataset(x, t, inputs=data.inputs, levels=data.levels)


@pytest.mark.parametrize(
    "setting",
    [{"prepare": (step, *prepare.DEFAULT)} for step in STEPS]
    + [{"targets": scaling} for scaling in SCALINGS]
    + [{"presentation": wb.present.BimodalRemoval(every=1)}],
    ids=str,
)
def test_the_test_part_changes_no_fitted_step_and_no_weight(setting):
    data = wb.datasets.penguins("body_mass_g")
    base = wb.Experiment(data, hidden=(2,), epochs=4, **setting)
    first = base.run(runs=1)
    second = base.but(data=with_another_test_part(data, first.prepared(0).test.rows)).run(runs=1)
    a, b = first.prepared(0), second.prepared(0)
    assert first.final("mse", "test") != second.final("mse", "test")
    assert np.array_equal(a.inputs(data), b.inputs(data))
    assert np.array_equal(a.targets(data), b.targets(data))
    assert np.array_equal(first.weights, second.weights)


@each_step
def test_a_fitted_step_keeps_every_row_and_treats_each_on_its_own(step):
    data = wb.datasets.penguins()
    _, transform = fitted(step, data[::2])
    whole = transform(data)
    assert np.array_equal(whole.rows, data.rows) and np.array_equal(whole.t, data.t)
    for rows in ([0], [3], [8, 300], []):
        part = transform(data[rows])
        assert part.inputs == whole.inputs
        np.testing.assert_array_equal(part.x, whole.x[rows])


@each_step
def test_only_the_training_part_loses_patterns_and_all_runs_get_the_same_columns(step):
    data = wb.datasets.penguins("body_mass_g")
    base = wb.Experiment(data, hidden=(), epochs=1)
    plain, runs = base.run(runs=3), base.but(prepare=(step, *prepare.DEFAULT)).run(runs=3)
    for run in range(3):
        before, after = plain.prepared(run), runs.prepared(run)
        assert set(after.train.rows) <= set(before.train.rows)
        assert np.array_equal(after.validation.rows, before.validation.rows)
        assert np.array_equal(after.test.rows, before.test.rows)
        assert after.train.inputs == runs.prepared(0).train.inputs


@each_step
def test_the_callers_arrays_are_left_alone(step):
    penguins = wb.datasets.penguins()
    x = penguins.x.copy()
    data = penguins.with_inputs(x)  # shares the memory of x
    train, transform = fitted(step, data)
    transform(train), transform(data)
    np.testing.assert_array_equal(x, penguins.x)
    assert x.flags.writeable


@each_step
@pytest.mark.parametrize("column", AWKWARD)
def test_an_awkward_column_gives_no_warning_no_infinity_and_no_new_gap(step, column):
    data = wb.Dataset(np.column_stack([AWKWARD[column], range(6)]), np.arange(6.0))
    train, transform = fitted(step, data)
    x = transform(data).x
    assert len(train) > 0 and x.shape[1] >= 2
    assert np.isfinite(x[~np.isnan(data.x[:, 0]), 0]).all() and np.isfinite(x[:, 1:]).all()


@each_step
def test_an_input_that_is_empty_in_training_stays_and_no_nan_reaches_the_network(step):
    x = np.column_stack([range(8), [np.nan] * 6 + [1, 2], [np.nan] * 6 + [0, 1]])
    data = wb.Dataset(x, np.arange(8.0), inputs=["a", "b", "c"], levels={"c": ["u", "v"]})
    split = wb.Given(range(6), test=[6, 7])
    runs = wb.Experiment(data, prepare=(step, *prepare.DEFAULT), split=split, epochs=2).run(runs=2)
    assert "b" in runs.prepared(0).train.inputs
    assert np.isfinite(runs.predict(data)).all()


@each_step
def test_new_rows_are_matched_by_name(step):
    data = wb.datasets.penguins()
    base = wb.Experiment(data, prepare=(step, *prepare.DEFAULT), epochs=0)
    seen = base.run(runs=1).prepared(0)
    mirrored = wb.Dataset(data.x[:, ::-1], data.t, inputs=data.inputs[::-1], levels=data.levels)
    np.testing.assert_allclose(seen.inputs(mirrored), seen.inputs(data), atol=1e-9)


@each_step
def test_a_step_is_a_value(step):
    assert eval(repr(step)) == pickle.loads(pickle.dumps(step)) == step


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: prepare.MinMax(1, 1), "high"),
        (lambda: prepare.MinMax(np.nan, 1), "low"),
        (lambda: prepare.DropByZScore(0), "limit"),
        (lambda: prepare.DropByFences(-1), "k"),
    ],
)
def test_bad_settings_are_refused(make, cause):
    with pytest.raises(ValueError, match=f"{cause} cannot be"):
        make()
