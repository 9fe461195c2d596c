import json

import numpy as np
import pytest

import workbook as wb
from workbook.experiments.settings import with_settings

WINE = wb.datasets.wine()
QUICK = wb.Experiment(WINE, hidden=2, optimizer=wb.Descent(), epochs=1)


def near(read, wanted):
    """A measure whose best setting is known."""
    return lambda runs: np.full(len(runs), abs(read(runs.experiment) - wanted))


def rate(experiment):
    return experiment.optimizer.rate


def test_it_chooses_the_best_median_on_validation_with_other_seeds():
    base = QUICK.but(epochs=20)
    tuning = wb.tune(base, rate=[0.01, 1, 1000], momentum=[0, 0.5], runs=3, widen=0)
    medians = {}
    for label, runs in tuning.tried.items():
        again = base.but(optimizer=wb.Descent(*label)).run(3, runs.seed)
        assert runs.seed != 0
        assert tuning.scores[label] == pytest.approx(again.final("mse", "validation"), rel=1e-4)
        medians[label] = np.median(tuning.scores[label])
    best = min(medians, key=medians.get)
    assert tuning.experiment == base.but(optimizer=wb.Descent(*best))
    assert json.loads(json.dumps(tuning.chosen)) == {"rate": best[0], "momentum": best[1]}
    assert "median validation MSE" in repr(tuning) and repr(tuning).count("chosen") == 1
    by_accuracy = wb.tune(base, "accuracy", rate=[1e-4, 1], runs=3, widen=0)
    assert by_accuracy.chosen == {"rate": 1}


def test_nothing_can_be_chosen_on_the_test_part():
    with pytest.raises(ValueError, match="test part must choose nothing"):
        wb.tune(QUICK, "mse", "test", rate=[1])
    with pytest.raises(ValueError, match="no test part"):
        wb.tune(QUICK, lambda runs: runs.final("mse", "test"), rate=[1], runs=1)


@pytest.mark.parametrize(
    ("wanted", "tried", "at_edge"),
    [
        (1, [0.1, 1, 10], ()),
        (100, [0.1, 1, 10, 100, 1000], ()),
        (0, [1e-4, 1e-3, 0.01, 0.1, 1, 10], ("rate",)),
    ],
)
def test_a_grid_widens_at_most_three_times_and_trains_no_point_twice(wanted, tried, at_edge):
    seen = []

    def measure(runs):
        seen.append(rate(runs.experiment))
        return near(rate, wanted)(runs)

    tuning = wb.tune(QUICK, measure, rate=[1, 10, 0.1], runs=1)
    assert list(tuning.tried) == sorted(seen) == tried
    assert tuning.at_edge == at_edge
    assert ("edge of the grid" in repr(tuning)) == bool(at_edge)


@pytest.mark.parametrize(
    ("name", "read", "given", "wanted", "tried"),
    [
        ("momentum", lambda e: e.optimizer.momentum, [0, 0.5, 0.9], 0.98, [0.99, 0.9962]),
        ("decay", lambda e: e.decay, [0, 1e-4, 1e-2], 0, []),
        ("hidden", lambda e: e.hidden[0], [(2,), (4,)], 0, [(1,)]),
        ("batch", lambda e: e.batch, [10, 20, 30], 40, [40, 50]),
        ("rate", rate, [1, 10], 0.1, [0.01, 0.1]),
    ],
)
def test_widening_keeps_to_legal_values(name, read, given, wanted, tried):
    tuning = wb.tune(QUICK, near(read, wanted), runs=1, **{name: given})
    assert [x for x in tuning.tried if x not in given] == tried
    assert tuning.at_edge == ()


def test_a_plateau_is_not_widened():
    tuning = wb.tune(QUICK, lambda runs: np.ones(len(runs)), rate=[0.1, 1, 10], runs=1)
    assert tuning.chosen == {"rate": 1} and len(tuning.tried) == 3


def test_failures_count_and_a_grid_of_failures_finds_its_way_out():
    line = wb.Experiment(wb.datasets.engel(), hidden=(), optimizer=wb.Descent(), split=None)
    line = line.but(stop=wb.Goal(mse=15_000))
    for rates in ([100, 1000], [1e-4, 1e-3]):
        tuning = wb.tune(line, "epochs", rate=rates, runs=2)
        assert np.isinf(tuning.scores[rates[0]]).all()
        assert tuning.experiment.run(2).succeeded.all()
    assert "Every run failed" in repr(wb.tune(line, "epochs", rate=[1e-9], runs=2))


def test_a_function_may_make_the_experiment():
    def make(size):
        return QUICK.but(hidden=(size, size))

    tuning = wb.tune(make, lambda r: -near(lambda e: e.hidden[1], 4)(r), size=[1, 2], higher=True)
    assert tuning.experiment.hidden == (4, 4)


def test_settings_are_found_in_every_piece():
    base = QUICK.but(
        init=wb.init.Uniform(),
        loss=wb.loss.Huber(),
        stop=[wb.Goal(mse=0.1), wb.EarlyStopping()],
        presentation=wb.present.InputNoise(),
    )
    settings = {"limit": 3, "sd": 2, "patience": 7, "optimizer": wb.Adam(), "rate": 5}
    e = with_settings(base, settings | {"loss__epsilon": 4})
    assert (e.init.limit, e.presentation.sd, e.stop[1].patience, e.loss.epsilon) == (3, 2, 7, 4)
    assert e.optimizer == wb.Adam(5)
    with pytest.raises(ValueError, match="Say optimizer__epsilon or loss__epsilon"):
        with_settings(e, {"epsilon": 1})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Name a setting"),
        ({"rat": [1]}, "no.* setting 'rat'.*rate"),
        ({"split": [wb.KFold(3)]}, "no validation part to choose on"),
        ({"rate": 1}, "list of values"),
        ({"rate": [-1, 1]}, "rate cannot be -1"),
        ({"rate": [1], "measure": "epochs"}, "needs a goal"),
        ({"rate": [1], "measure": lambda runs: 1.0}, "a number for each run"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        wb.tune(QUICK, runs=1, **arguments)
