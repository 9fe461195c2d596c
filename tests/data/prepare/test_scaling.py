"""Scalings of columns, of targets and of rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import workbook as wb
from workbook.data.prepare import Centre, MinMax, Quartiles, UnitLength, UnitVariance, ZAxis, ZScore

SCALINGS = [ZScore(), MinMax(), MinMax(-1, 1), Centre(), UnitVariance(), Quartiles()]
each_scaling = pytest.mark.parametrize("scaling", SCALINGS, ids=repr)

# Whole numbers give ties, constant columns and zero vectors. The unit makes them huge or tiny.
tables = arrays(int, st.tuples(st.integers(1, 8), st.integers(1, 4)), elements=st.integers(-99, 99))
units = st.sampled_from([1e-300, 1e-9, 0.1, 1.0, 1e9, 1e300])


def table(x):
    return wb.Dataset(x, np.zeros(len(x)))


def through(step, train, new=None):
    return step.fit(table(train))(table(train if new is None else new)).x


@pytest.mark.parametrize("name", ["wine", "digits", "breast_cancer"])
@pytest.mark.parametrize(
    ("step", "theirs", "settings"),
    [
        (ZScore(), "StandardScaler", {}),
        (Centre(), "StandardScaler", {"with_std": False}),
        (UnitVariance(), "StandardScaler", {"with_mean": False}),
        (MinMax(-1, 3), "MinMaxScaler", {"feature_range": (-1, 3)}),
        (Quartiles(), "RobustScaler", {}),
        (UnitLength(), "Normalizer", {}),
    ],
    ids=repr,
)
def test_agrees_with_scikit_learn(optional, name, step, theirs, settings):
    x = getattr(wb.datasets, name)().x
    oracle = getattr(optional("sklearn.preprocessing"), theirs)(**settings).fit(x[::2])
    np.testing.assert_allclose(through(step, x[::2], x), oracle.transform(x), atol=1e-10)


@pytest.mark.parametrize(
    ("step", "theirs"),
    [(ZScore(), "StandardScaler"), (MinMax(), "MinMaxScaler"), (Quartiles(), "RobustScaler")],
    ids=repr,
)
def test_gaps_are_skipped_as_in_scikit_learn_and_levels_are_left_alone(optional, step, theirs):
    data = wb.datasets.penguins()
    x = step.fit(data)(data).x
    oracle = getattr(optional("sklearn.preprocessing"), theirs)()
    np.testing.assert_allclose(x[:, 1:5], oracle.fit_transform(data.x[:, 1:5]), atol=1e-10)
    np.testing.assert_array_equal(x[:, [0, 5]], data.x[:, [0, 5]])


@pytest.mark.parametrize("value", [0.1, 0.0, 1e-300, -1e300])
@pytest.mark.parametrize(
    ("step", "result"), [(ZScore(), 0), (Centre(), 0), (Quartiles(), 0), (MinMax(-1, 1), -1)]
)
def test_a_constant_column_stays_constant(step, result, value):
    assert through(step, [value] * 3).tolist() == [[result]] * 3


@pytest.mark.parametrize("unit", [1e-9, 1e-300, 1e300])
@pytest.mark.parametrize("step", [ZScore(), MinMax(), UnitVariance(), Quartiles()], ids=repr)
def test_the_unit_of_a_column_does_not_matter(step, unit):
    assert through(step, unit * np.arange(1, 4)) == pytest.approx(through(step, [1, 2, 3]))


def test_a_small_spread_on_a_large_offset_is_kept():
    assert through(ZScore(), 1e15 + np.arange(3)) == pytest.approx(through(ZScore(), [1, 2, 3]))


def test_an_unseen_value_may_leave_the_range():
    assert through(MinMax(), [10, 20], [5, 40]).ravel().tolist() == [-0.5, 3]


@each_scaling
@given(tables, units)
def test_a_scaling_and_its_inverse_give_the_data_back(scaling, whole, unit):
    x = whole * unit
    scale = scaling.scale(x)
    np.testing.assert_allclose(scale.invert(scale.apply(x)) / unit, whole, atol=1e-10)


@each_scaling
def test_scaled_targets_come_back_in_their_own_units(scaling):
    data = wb.datasets.engel()
    runs = wb.Experiment(data, targets=scaling, split=None, epochs=5, dtype="float64").run(runs=1)
    seen = runs.prepared(0)
    t, o = seen.targets(data), runs.network.predict(runs.weights[0], seen.train.x)
    assert t == pytest.approx(through(scaling, data.t))
    c1, c2 = np.polyfit(data.t, t[:, 0], 1)
    assert runs.predict(data)[0] == pytest.approx((o[:, 0] - c2) / c1)
    assert np.mean((t - o) ** 2) == pytest.approx(c1**2 * runs.final("mse", "train")[0])


@pytest.mark.parametrize("data", [wb.datasets.xor(), wb.datasets.wine()], ids=repr)
@pytest.mark.parametrize(("output", "low", "high"), [("sigmoid", 0.1, 0.9), ("tanh", -1, 1)])
def test_class_targets_are_moved_and_labels_still_come_back(data, output, low, high):
    runs = wb.Experiment(data, output=output, targets=MinMax(low, high), split=None).run(runs=3)
    assert runs.prepared(0).targets(data) == pytest.approx(
        np.where(data.coded_targets(), high, low)
    )
    assert (runs.predict(data) == data.t).mean() > 0.98


def test_a_constant_target_is_learnt():
    data = wb.Dataset(np.arange(9), np.full(9, 0.1))
    assert wb.Experiment(data, split=None).run(runs=2).predict(data) == pytest.approx(0.1, abs=0.01)


def test_unit_length_merges_what_z_axis_keeps_apart():
    x = [[-1, 1, 2, 3], [-3, 3, 6, 9], [0, 0, 0, 1]]
    unit, lifted = through(UnitLength(), x), through(ZAxis(), x)
    assert unit[0] == pytest.approx(unit[1])
    scaled = np.array([1 / 3, -1 / 3, -1 / 3, -1 / 2])  # the first pattern, in [−1, 1]
    assert lifted[0] == pytest.approx([*scaled / 2, np.sqrt(1 - scaled @ scaled / 4)])
    assert lifted[1] == pytest.approx([-0.5, 0.5, 0.5, 0.5, 0], abs=1e-7)


@given(tables, units)
def test_unit_length_is_one_but_for_a_zero_vector(whole, unit):
    lengths = np.linalg.norm(through(UnitLength(), whole * unit), axis=1)
    assert lengths == pytest.approx(whole.any(axis=1).astype(float))


@given(tables, units)
def test_z_axis_patterns_have_length_one_and_stay_distinct(whole, unit):
    lifted = through(ZAxis(), whole * unit)
    assert np.linalg.norm(lifted, axis=1) == pytest.approx(1)
    apart = np.abs(lifted[:, None] - lifted).max(axis=-1) > 1e-4
    assert np.array_equal(apart, (whole[:, None] != whole).any(axis=-1))


@pytest.mark.parametrize("far", [10, 1e200])
def test_z_axis_shortens_an_unseen_pattern_that_is_too_long(far):
    lifted = through(ZAxis(), [[-1, -1], [1, 1]], [[3 * far, -4 * far]])
    assert lifted[0] == pytest.approx([0.6, -0.8, 0])


@pytest.mark.parametrize("step", [ZScore(), MinMax(), Quartiles(), Centre()], ids=repr)
@pytest.mark.parametrize("size", [1, 1e-200, 1e200])
def test_a_column_that_differs_only_by_rounding_is_constant(step, size):
    column = size * np.array([0.1 + 0.2, 0.3, 0.3])
    assert through(step, column).ravel().tolist() == [0, 0, 0]
