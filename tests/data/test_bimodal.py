from itertools import islice

import numpy as np
import pytest

import workbook as wb
from workbook.data.present import BimodalRemoval
from workbook.data.present.training import Training


def shown(order, errors, epochs):
    """The rows of each epoch, for a network whose pattern errors never change."""
    t = np.sqrt(2 * np.array(errors, float))[:, None]
    train = Training(wb.Dataset(*np.zeros((2, len(t)))), t, epochs, lambda: np.zeros_like(t))
    return [sorted(rows) for rows in islice(order(train), epochs)]


@pytest.mark.parametrize(("alpha", "kept"), [(0, 38), (1, 39)])
def test_suspects_go_from_their_mean_plus_alpha_deviations(alpha, kept):
    errors = [0] * 36 + [5, 6, 9, 10]  # the suspects have mean 7.5 and deviation 2.06
    before, still, after = shown(BimodalRemoval(alpha, every=2), errors, 3)
    assert before == still == list(range(40)) and after == list(range(kept))


def test_removal_goes_on_until_the_variance_is_small():
    errors = [*np.linspace(0, 0.1, 36), 5, 6, 9, 10]
    assert [len(rows) for rows in shown(BimodalRemoval(0, every=1), errors, 5)] == [
        40,
        38,
        37,
        36,
        36,
    ]


@pytest.mark.parametrize("outliers", [1, 3])
def test_equal_outliers_go_together(outliers):
    assert shown(BimodalRemoval(1, every=1), [0] * 40 + [0.7] * outliers, 2)[1] == list(range(40))


@pytest.mark.parametrize(
    "errors",
    [[0, 0, 1, 1], [2, 2, 2], [1], [0] * 20 + [np.inf], [0] * 20 + [np.nan]],
    ids=["too early", "all equal", "one pattern", "infinite", "not a number"],
)
def test_nothing_is_removed_when_the_errors_single_out_no_pattern(errors):
    assert shown(BimodalRemoval(every=1), errors, 3)[-1] == list(range(len(errors)))


def test_some_patterns_always_remain():
    errors = np.random.default_rng(0).exponential(size=50)
    epochs = shown(BimodalRemoval(0, every=1, start=1, stop=0), errors, 60)
    assert epochs[-1] == [errors.argmin()]


def test_planted_outliers_are_removed_in_training_and_no_longer_paid_for():
    curve = wb.datasets.wave(60)
    data = wb.Dataset(curve.x, curve.t + 4 * (np.arange(60) < 2))
    task = wb.Experiment(data, hidden=(3,), split=None, presentation=BimodalRemoval(every=20))
    runs = task.run(runs=4, snapshots=True)
    for run in range(4):
        epochs = runs.presented(run)
        assert not {0, 1} & set(epochs[-1]) and len(epochs[-1]) > 40
        assert runs.cost.presentations[run] == sum(map(len, epochs))


@pytest.mark.parametrize("setting", [{"alpha": 2}, {"every": 0}, {"start": 0}, {"stop": 0.1}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} cannot be"):
        BimodalRemoval(**setting)
