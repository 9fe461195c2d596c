"""The named measures are scikit-learn's."""

import numpy as np
import pytest

from workbook.analysis import scores


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("true", "predicted"),
    [
        ("aabbccc", "abbbcac"),
        ("aabb", "acbb"),  # a class is predicted, and absent from the part
        ("aabc", "aabb"),  # a class is never predicted
        ("aab", "abb"),  # a class is neither
        ("aa", "bb"),
        ("a", "a"),
    ],
)
def test_measures_of_classes(true, predicted, metrics):
    t, y = np.array(list(true)), np.array(list(predicted))
    assert scores.f1(t, y) == pytest.approx(metrics.f1_score(t, y, average="macro"))
    assert scores.balanced_accuracy(t, y) == pytest.approx(metrics.balanced_accuracy_score(t, y))
    wanted = metrics.confusion_matrix(t, y, labels=list("abc"))
    assert np.array_equal(scores.confusion(t, y, tuple("abc")), wanted)


@pytest.mark.parametrize("shape", [(9,), (9, 3)])
@pytest.mark.parametrize(("spread", "miss"), [(1, 1), (0, 1), (0, 0)])
def test_measures_of_numbers(shape, spread, miss, metrics):
    rng = np.random.default_rng(0)
    t = 5 + spread * rng.normal(size=shape)
    y = t + miss * rng.normal(size=shape)
    assert scores.mae(t, y) == pytest.approx(metrics.mean_absolute_error(t, y))
    assert scores.rmse(t, y) == pytest.approx(metrics.root_mean_squared_error(t, y))
    assert scores.r2(t, y) == pytest.approx(metrics.r2_score(t, y))


def test_r2_of_one_pattern_is_refused():
    with pytest.raises(ValueError, match="two patterns"):
        scores.r2(np.ones(1), np.ones(1))
