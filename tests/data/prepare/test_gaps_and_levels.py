import numpy as np
import pytest

import workbook as wb
from workbook.data.prepare import AsNumber, DropMissing, FillMissing, FlagMissing, OneHot

PENGUINS = wb.datasets.penguins()
NUMBERS, WORDS = [1, 2, 3, 4], [0, 5]


def colours(codes, levels):
    return wb.Dataset(codes, np.zeros(len(codes)), inputs=["c"], levels={"c": levels})


@pytest.mark.parametrize(("columns", "strategy"), [(NUMBERS, "mean"), (WORDS, "most_frequent")])
def test_filling_agrees_with_scikit_learn(optional, columns, strategy):
    data = wb.datasets.with_gaps(PENGUINS, 0.2)
    oracle = optional("sklearn.impute").SimpleImputer(strategy=strategy).fit(data.x[::2, columns])
    ours = FillMissing().fit(data[::2])(data)
    np.testing.assert_allclose(ours.x[:, columns], oracle.transform(data.x[:, columns]))


def test_flags_agree_with_scikit_learn(optional):
    data = wb.datasets.with_gaps(wb.datasets.wine(), 0.2, wb.datasets.wine().inputs[2:5])
    oracle = optional("sklearn.impute").SimpleImputer(add_indicator=True).fit(data.x[::2])
    ours = FlagMissing().fit(data[::2])(data)
    np.testing.assert_allclose(ours.x, oracle.transform(data.x))
    assert ours.inputs[13:] == tuple(f"{name} missing" for name in data.inputs[2:5])


def test_codings_agree_with_scikit_learn(optional):
    data, oracles = DropMissing().resample(PENGUINS), optional("sklearn.preprocessing")
    names = ["island", "sex"]
    words = np.column_stack(
        [np.array(data.levels[n])[data.x[:, data.inputs.index(n)].astype(int)] for n in names]
    )
    hot = OneHot().fit(data)(data)
    assert hot.inputs[:4] == ("island=Biscoe", "island=Dream", "island=Torgersen", "bill_length_mm")
    expected = oracles.OneHotEncoder(sparse_output=False).fit_transform(words)
    assert np.array_equal(hot.x[:, [0, 1, 2, 7, 8]], expected)
    assert np.array_equal(hot.x[:, 3:7], data.x[:, NUMBERS])
    number = AsNumber().fit(data)(data)
    assert np.array_equal(number.x[:, WORDS], oracles.OrdinalEncoder().fit_transform(words))
    assert hot.levels == number.levels == {}


def test_dropping_keeps_the_complete_patterns_and_fills_the_others_from_them():
    data = wb.Dataset([[1, 10], [3, 30], [100, np.nan], [np.nan, 5]], np.zeros(4))
    train = DropMissing().resample(data)
    assert train.rows.tolist() == [0, 1]
    assert DropMissing().fit(train)(data).x[2:].tolist() == [[100, 20], [2, 5]]


def test_dropping_every_pattern_is_refused():
    data = wb.Dataset([[1, np.nan], [np.nan, 2]], [0, 1])
    with pytest.raises(ValueError, match="leaves no pattern"):
        wb.Experiment(data, prepare=DropMissing(), split=None).run(runs=1)


def test_a_gap_that_no_step_treats_is_refused():
    with pytest.raises(ValueError, match=r"'sex.*FillMissing"):
        wb.Experiment(PENGUINS, prepare=OneHot()).run(runs=1)


@pytest.mark.parametrize("value", [0.1, 1.7e308, 5e-324])
def test_a_constant_column_is_still_constant_when_filled(value):
    data = wb.Dataset([value] * 7 + [np.nan], np.zeros(8))
    assert FillMissing().fit(data)(data).x[-1] == value


def test_the_whole_table_settles_which_inputs_get_a_flag():
    data = wb.Dataset([[1, 5], [3, 6], [np.nan, 7]], np.zeros(3))
    flag = FlagMissing().fit(data[:2])
    assert flag(data).x.tolist() == [[1, 5, 0], [3, 6, 0], [2, 7, 1]]
    assert flag(wb.Dataset([[0, np.nan]], [0.0])).x.tolist() == [[0, 5.5, 0]]


def test_a_gap_in_a_nominal_input_survives_coding_and_can_still_be_flagged():
    data = colours([0, 1, np.nan], ["blue", "red"])
    hot = OneHot().fit(data)(data)
    assert FlagMissing().fit(hot)(hot).x[2].tolist() == [0.5, 0.5, 1, 1]


@pytest.mark.parametrize("coding", [OneHot(), AsNumber()], ids=repr)
def test_a_level_that_training_never_saw_collides_with_none(coding):
    data = colours([0, 1, 0, 1, 2], ["blue", "red", "rare"])
    steps, split = [FillMissing(), coding, wb.prepare.ZScore()], wb.Given(range(4), test=[4])
    seen = wb.Experiment(data, prepare=steps, split=split, epochs=0).run(runs=1).prepared(0)
    new = seen.inputs(colours([0, 1, 2, 3], ["teal", "rare", "red", "blue"]))
    assert np.isfinite(new).all() and len(np.unique(new, axis=0)) == 4
    assert np.array_equal(new[1:], seen.inputs(data)[[4, 1, 0]])


def test_a_coding_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setenv("WORKBOOK_MEMORY_GB", "0.01")
    data = colours(np.arange(1000), range(1000))
    with pytest.raises(ValueError, match="very many levels"):
        OneHot().fit(data)(data)
