"""An experiment keeps to what was said of a table's rows when it was read."""

import pickle

import numpy as np
import pytest

import workbook as wb


@pytest.fixture
def path(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(150, 2))
    rows = [f"p{i % 30},{150 - i},{x:.4f},{y:.4f}" for i, (x, y) in enumerate(numbers)]
    (tmp_path / "t.csv").write_text("\n".join(["person,day,x,y", *rows]))
    return tmp_path / "t.csv"


def test_no_person_is_in_two_parts(path):
    experiment = wb.Experiment(wb.read_table(path, "y", groups="person"), epochs=1)
    for runs in (experiment.run(2), experiment.but(split=(0.8, 0, 0.2)).run(2)):
        parts = runs.prepared(1)
        assert len(parts.test) and not set(parts.train.rows % 30) & set(parts.test.rows % 30)
    with pytest.raises(ValueError, match="related by 'person'"):
        experiment.but(split=wb.KFold(5))


def test_the_latest_days_are_the_test_part(path):
    parts = wb.Experiment(wb.read_table(path, "y", time="day"), epochs=1).run(1).prepared()
    assert sorted(parts.test.rows) == list(range(30))


def test_rows_that_were_called_independent_are_dealt_at_random(path):
    assert wb.Experiment(wb.read_table(path, "y", groups=False)).split == (0.6, 0.2, 0.2)


def test_another_table_is_split_by_what_is_known_of_that_table(path):
    people, days = wb.read_table(path, "y", groups="person"), wb.read_table(path, "y", time="day")
    experiment = wb.Experiment(people, split=(0.5, 0.2, 0.3), epochs=1)
    for other in (people[::-1], people[:100], days, wb.datasets.wave(150)):
        wanted = wb.Experiment(other, split=(0.5, 0.2, 0.3)).split
        assert experiment.but(data=other).split == wanted
        assert experiment.compare(data={"other": other}, runs=1)["other"].experiment.split == wanted
    own = wb.Grouped(np.arange(150) // 10)
    assert experiment.but(split=own).but(data=days).split == own


def test_only_a_split_that_was_asked_for_goes_on_to_another_table(tmp_path):
    series, wine = wb.Experiment(wb.datasets.sunspots(), epochs=1), wb.datasets.wine()
    assert series.but(epochs=2, grow=1.1).but(data=wine).split == (0.6, 0.2, 0.2)
    assert series.but(split=wb.InOrder()).but(epochs=2).but(data=wine).split == wb.InOrder()
    assert wb.Experiment(wine, split=series.split).split == wb.InOrder()
    series.run(2).save(tmp_path / "series.runs")
    loaded = wb.load(tmp_path / "series.runs").experiment
    assert loaded == series and loaded.but(data=wine).split == (0.6, 0.2, 0.2)


def test_saved_runs_keep_their_groups_and_do_not_pass_them_on(path, tmp_path):
    people = wb.read_table(path, "y", groups="person")
    runs = wb.Experiment(people, split=(0.5, 0.2, 0.3), epochs=1).run(2)
    runs.save(tmp_path / "people.runs")
    for again in (wb.load(tmp_path / "people.runs"), pickle.loads(pickle.dumps(runs))):
        assert np.array_equal(again.prepared(1).test.rows, runs.prepared(1).test.rows)
        assert again.experiment.split == runs.experiment.split
        assert again.experiment.but(data=wb.datasets.wave(150)).split == (0.5, 0.2, 0.3)


@pytest.mark.parametrize("series", [wb.datasets.sunspots, wb.datasets.mackey_glass])
def test_a_lagged_series_is_tested_on_its_end_without_being_asked(series):
    data = series()
    parts = wb.Experiment(data, epochs=1).run(1).prepared()
    assert parts.train.rows.max() < parts.validation.rows.min()
    assert parts.validation.rows.max() < parts.test.rows.min()
    with pytest.raises(ValueError, match="related by 'time'"):
        wb.Experiment(data, split=wb.KFold(5))


def test_a_varied_table_keeps_its_groups_and_its_order_in_time(path):
    people = wb.datasets.varied(wb.read_table(path, "y", groups="person"), 100, noise=0.1)
    assert len(set(wb.Experiment(people).split.groups)) == 30
    assert wb.Experiment(wb.datasets.varied(wb.datasets.sunspots(), 60)).split == wb.InOrder()
