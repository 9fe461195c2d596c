"""Named measures, `score` and `confusion` on real runs."""

from functools import partial

import numpy as np
import pytest

import workbook as wb
from workbook.plots.faults import faults
from workbook.plots.figure import png

WINE = wb.Experiment(wb.datasets.wine(), hidden=2, epochs=4)
ENGEL = wb.Experiment(wb.datasets.engel(), hidden=2, epochs=10)
ORACLES = {
    "f1": (WINE, "f1_score", 0),
    "balanced_accuracy": (WINE, "balanced_accuracy_score", 0),
    "mae": (ENGEL, "mean_absolute_error", np.inf),
    "rmse": (ENGEL, "root_mean_squared_error", np.inf),
    "r2": (ENGEL, "r2_score", -np.inf),
}


def explode(weights, objective):
    while True:
        yield weights * np.nan


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("measure", ORACLES)
def test_a_measure_is_scikit_learns_on_the_runs_own_predictions(measure, metrics):
    base, name, _ = ORACLES[measure]
    oracle = partial(getattr(metrics, name), **({"average": "macro"} if measure == "f1" else {}))
    # The wines are sorted by class, so in order a class is absent from each part.
    for split in (base.split, wb.InOrder(0.5, 0.2, 0.3)):
        runs = base.but(split=split).run(2)
        for part in ("train", "validation", "test"):
            raw = [base.data[getattr(runs.prepared(run), part).rows] for run in (0, 1)]
            wanted = [oracle(data.t, runs.predict(data)[run]) for run, data in enumerate(raw)]
            assert runs.final(measure, part) == pytest.approx(wanted)
            assert runs.score(oracle, part) == pytest.approx(wanted)


@pytest.mark.parametrize("measure", ORACLES)
def test_a_measure_goes_everywhere_in_its_own_direction(measure):
    base, _, worst = ORACLES[measure]
    methods = {"lost": explode, "slow": wb.Descent(1e-6), "good": wb.Rprop()}
    grid = base.but(epochs=20).compare(optimizer=methods, hidden=[3], runs=8)
    race = wb.Comparison({method: grid[method, 3] for method in methods})
    assert (race["lost"].final(measure) == worst).all()
    assert race.best(measure) == "good"
    assert "good beats lost and slow" in race.differences(measure).sentence
    for table in (race.table(measure, sd=True), race["lost"].table(measure, sd=True)):
        assert "nan" not in repr(table).replace("dominance", "")
    assert list(wb.rank({1: race, 2: race}, measure).mean_ranks) == ["good", "slow", "lost"]
    assert wb.tune(base, measure, optimizer=methods, runs=2).chosen == {"optimizer": "good"}
    shades = wb.plots.heat_map(grid, measure).axes[0].collections[0].get_array()
    assert shades.argmax() == 2
    for figure in (wb.plots.dots(race, measure), wb.plots.sweep(race, measure)):
        png(figure)
        assert faults(figure) == []


def test_the_confusion_matrix_has_a_row_for_each_true_class(metrics):
    runs = WINE.run(3)
    raw = WINE.data[runs.prepared(1).test.rows]
    counts = runs.confusion()
    assert np.array_equal(counts[1], metrics.confusion_matrix(raw.t, runs.predict(raw)[1]))
    assert not np.array_equal(counts[1], counts[1].T)
    png(figure := wb.plots.confusion(runs))
    written = {text.get_position(): text.get_text() for text in figure.axes[0].texts}
    for row, column in np.argwhere(counts.sum(axis=0)):
        share = counts[:, row, column].sum() / counts[:, row].sum()
        assert written[column, row] == f"{share:.0%}"
    assert faults(figure) == []


def test_a_diverged_run_has_no_answers(metrics):
    runs = WINE.but(optimizer=explode).run(2)
    assert np.isnan(runs.score(metrics.accuracy_score)).all() and not runs.confusion().any()
    assert runs.score(metrics.accuracy_score, diverged=0).tolist() == [0, 0]
    assert "2 more diverged" in wb.plots.confusion(runs).axes[0].get_title()


def test_a_rule_of_your_own_gets_a_success_rate():
    def never(watch):
        while True:
            yield wb.Decision(stop=watch.epoch < 0, reached=watch.epoch < 0)

    race = WINE.but(stop=never).compare(hidden=[1, 2], runs=3)
    for result in (race, race[1]):
        assert "success rate" in repr(result) and " 0.0% (0.0% to" in repr(result)


@pytest.mark.parametrize(
    ("base", "attempt", "message"),
    [
        (WINE, lambda runs: runs.final("r2"), "needs numbers"),
        (ENGEL, lambda runs: runs.final("f1"), "needs classes"),
        (ENGEL, lambda runs: runs.confusion(), "needs classes"),
        (WINE, lambda runs: runs.table(part="tset"), "Unknown part"),
        (WINE, lambda runs: runs.history("f1"), "no history"),
        (WINE, lambda runs: runs.score("f1"), r"final\('f1'\)"),
        (WINE, lambda runs: runs.score(np.equal), "one number"),
        (WINE.but(split=None), lambda runs: runs.final("f1"), "no test part"),
    ],
)
def test_mistakes_are_named(base, attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt(base.run(1))
