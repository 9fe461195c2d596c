import numpy as np
import pytest
from scipy import stats

import workbook as wb
from workbook.data.prepare import DropByFences, DropByZScore

each_rule = pytest.mark.parametrize("rule", [DropByZScore(), DropByFences()], ids=repr)
ONE_WILD = np.append(np.linspace(-1, 1, 19), 50)


def dropped(rule, data):
    return sorted(set(data.rows) - set(rule.resample(data).rows))


@pytest.mark.parametrize("limit", [2, 3])
def test_z_scores_are_scipys(limit):
    data = wb.datasets.engel()
    far = np.abs(stats.zscore(np.column_stack([data.x, data.t]))) > limit
    assert dropped(DropByZScore(limit), data) == np.flatnonzero(far.any(axis=1)).tolist() != []


@pytest.mark.parametrize("k", [1, 1.5])
def test_the_fences_are_those_of_a_box_plot(k):
    from matplotlib.cbook import boxplot_stats

    data = wb.datasets.wine()
    boxes = boxplot_stats(data.x, whis=k)
    far = [np.isin(column, box["fliers"]) for column, box in zip(data.x.T, boxes, strict=True)]
    assert dropped(DropByFences(k), data) == np.flatnonzero(np.any(far, axis=0)).tolist() != []


@each_rule
@pytest.mark.parametrize("unit", [1e-300, 1, -1, 1e300])
def test_a_wild_input_or_target_is_dropped_in_any_unit(rule, unit):
    tame = np.arange(20.0)
    assert dropped(rule, wb.Dataset(unit * ONE_WILD, tame)) == [19]
    assert dropped(rule, wb.Dataset(tame, unit * ONE_WILD)) == [19]


@each_rule
def test_gaps_constants_rare_levels_and_rare_classes_are_no_outliers(rule):
    rare = np.arange(20) == 0
    x = np.column_stack([np.where(rare, np.nan, ONE_WILD), np.full(20, 0.1), rare])
    assert dropped(rule, wb.Dataset(x, rare, levels={"x3": ["common", "rare"]})) == [19]


def test_a_rare_flag_has_no_fences():
    assert dropped(DropByFences(), wb.Dataset(np.arange(20) == 0, np.zeros(20))) == []


def test_runs_pay_only_for_the_patterns_that_they_keep():
    steps = [DropByFences(), wb.prepare.ZScore()]
    runs = wb.Experiment(wb.datasets.engel(), prepare=steps, epochs=3).run(runs=6)
    kept = [len(runs.prepared(run).train) for run in range(6)]
    assert len(set(kept)) > 1
    assert runs.cost.presentations.tolist() == [3 * n for n in kept]
