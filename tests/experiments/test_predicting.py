"""New patterns get the right answer, or a refusal."""

import numpy as np
import pandas as pd
import pytest

import workbook as wb

WINE, PENGUINS = wb.datasets.wine(), wb.datasets.penguins()


def trained(data, **settings):
    return wb.Experiment(data, epochs=10, **settings).run(2)


def test_a_frame_is_matched_by_the_names_of_its_columns():
    runs, frame = trained(WINE), pd.DataFrame(WINE.x, columns=WINE.inputs).assign(note="any")
    right, backwards = runs.outputs(WINE), frame[frame.columns[::-1]]
    assert np.array_equal(runs.outputs(backwards), right)
    assert runs.outputs(backwards.iloc[3]) == pytest.approx(right[:, [3]])
    assert runs.outputs(backwards.iloc[3].to_dict()) == pytest.approx(right[:, [3]])
    with pytest.raises(ValueError, match=f"lacks the inputs.*{WINE.inputs[2]}"):
        runs.predict(frame.drop(columns=WINE.inputs[2]))
    with pytest.raises(ValueError, match="lacks the inputs"):
        runs.predict(frame.rename(columns=lambda name: f"my {name}"))


def test_columns_go_by_position_only_where_one_side_has_no_names():
    runs, unnamed = trained(WINE), trained(wb.Dataset(WINE.x, WINE.t))
    right = runs.outputs(WINE)
    assert np.array_equal(runs.outputs(pd.DataFrame(WINE.x)), right)
    assert np.array_equal(unnamed.outputs(pd.DataFrame(WINE.x, columns=WINE.inputs)), right)


def test_a_number_that_could_be_a_new_level_or_a_position_is_refused():
    codes = np.arange(30) % 3
    runs = trained(wb.Dataset(codes, 2.0 * codes, inputs=["doors"], levels={"doors": (1, 2, 3)}))
    assert runs.outputs({"doors": [1, 3]}) == pytest.approx(runs.outputs([[0], [2]]))
    for doors in ([0], [1, 0]):
        with pytest.raises(ValueError, match="0 could be a new level, or a position"):
            runs.outputs({"doors": doors})
    assert runs.outputs({"doors": [1, "0"]}) == pytest.approx(runs.outputs({"doors": [1, 7]}))


@pytest.mark.parametrize("levels", [(0.5, 1.5, 2.5), (-3, -2, -1)])
def test_levels_with_a_point_or_a_sign_are_numbers_too(levels):
    codes = np.arange(30) % 3
    runs = trained(wb.Dataset(codes, 2.0 * codes, inputs=["dose"], levels={"dose": levels}))
    with pytest.raises(ValueError, match="1 could be a new level, or a position"):
        runs.outputs({"dose": [1]})


def test_levels_may_be_words_or_their_positions():
    runs, frame = trained(PENGUINS), pd.DataFrame(PENGUINS.x, columns=PENGUINS.inputs)
    right = runs.outputs(PENGUINS)
    assert np.array_equal(runs.outputs(frame), right)
    for name, levels in PENGUINS.levels.items():
        frame[name] = frame[name].map(dict(enumerate(levels)))
    assert np.array_equal(runs.outputs(frame), right)
    assert np.isfinite(runs.outputs(frame.assign(island="Atlantis"))).all()


def test_prepared_patterns_are_not_prepared_twice():
    runs = trained(WINE)
    test = runs.prepared(0).test
    for patterns in (test, test[:5], test.with_inputs(test.x + 0.1)):
        with pytest.raises(ValueError, match=r"already prepared.*data\[part.rows\]"):
            runs.predict(patterns)
    assert trained(runs.prepared(0).train).predict(test).shape == (2, 36)
    unprepared = trained(WINE, prepare=())
    assert unprepared.predict(unprepared.prepared(0).test).shape == (2, 36)


@pytest.mark.parametrize("rows", [slice(40, None), slice(None, None, -2), WINE.x[:, 0] > 12.5])
def test_a_parts_rows_lead_back_into_a_slice(rows):
    data = WINE[rows]
    runs = wb.Experiment(data, epochs=3).run(2, snapshots=True)
    test = data[runs.prepared(1).test.rows]
    assert np.mean(runs.predict(test)[1] == test.t) == runs.final("accuracy", "test")[1]
    assert runs.presented(1)[0].tolist() == runs.prepared(1).train.rows.tolist()


def test_a_result_cannot_be_changed():
    runs = trained(WINE)
    for array in (runs.weights, runs.succeeded, runs.cost.epochs, runs.prepared(0).train.x):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
