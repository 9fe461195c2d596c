"""Intervals and tests against worked values, against SciPy, and against their own promises."""

import numpy as np
import pytest
from scipy import stats as scipy_stats

from workbook.analysis import stats

INF = np.inf


def ends(interval):
    return interval.low, interval.high


def holds(interval, value):
    return (interval.low <= value) & (value <= interval.high)


def pairs(both, only_a, only_b, neither):
    table = np.array([[1, 1], [1, 0], [0, 1], [0, 0]], bool)
    return table.repeat([both, only_a, only_b, neither], axis=0).T


def test_a_t_interval_by_hand():
    # s² = (4 + 1 + 9) / 2 = 7, and tables give t = 4.303 and 9.925 for two degrees of freedom.
    for confidence, t in [(0.95, 4.303), (0.99, 9.925)]:
        half = t * np.sqrt(7 / 3)
        assert ends(stats.interval([1, 2, 6], confidence)) == pytest.approx(
            (3 - half, 3 + half), abs=1e-3
        )


@pytest.mark.parametrize("n", [3, 30])
@pytest.mark.parametrize("confidence", [0.95, 0.99])
def test_the_t_interval_covers_as_promised(n, confidence):
    studies = np.random.default_rng(0).normal(5, 2, (n, 20_000))
    assert holds(stats.interval(studies, confidence), 5).mean() == pytest.approx(
        confidence, abs=0.005
    )


@pytest.mark.parametrize("n", [6, 17, 30, 100])
def test_the_medians_interval_covers_on_skewed_and_capped_results(n):
    studies = np.random.default_rng(0).lognormal(0, 2, (n, 10_000))
    studies[studies > 5] = INF
    assert 0.945 < holds(stats.median_interval(studies), 1).mean() < 0.98


def test_wilsons_interval_covers_about_95_percent_at_any_rate():
    low, high = np.transpose([ends(stats.success_interval(k, 30)) for k in range(31)])
    rates = np.linspace(0.05, 0.95, 91)[:, None]
    chances = scipy_stats.binom.pmf(np.arange(31), 30, rates)
    coverage = (chances * ((low <= rates) & (rates <= high))).sum(axis=1)
    assert coverage.mean() == pytest.approx(0.95, abs=0.005) and coverage.min() > 0.92
    assert np.allclose(ends(stats.success_interval(np.arange(31), 30)), (low, high))


def test_ten_successes_in_ten_are_no_certainty():
    assert ends(stats.success_interval(10, 10)) == pytest.approx((10 / (10 + 1.96**2), 1), abs=1e-4)


@pytest.mark.parametrize(
    "chances", [(0.4, 0.3, 0.1, 0.2), (0.85, 0.08, 0.02, 0.05), (0.25, 0.25, 0.25, 0.25)]
)
def test_the_interval_of_paired_rates_covers(chances):
    drawn = np.random.default_rng(0).multinomial(30, chances, 150)
    truth = chances[1] - chances[2]
    assert np.mean([holds(stats.difference(*pairs(*table)), truth) for table in drawn]) > 0.91


def test_paired_rates_use_the_pairs_that_disagree():
    d = stats.difference(*pairs(10, 9, 1, 10))
    assert d.mean == pytest.approx(8 / 30) and 0 < d.low < d.mean < d.high
    assert d.p == pytest.approx(2 * (1 + 10) / 2**10)
    assert d.effect == pytest.approx(
        2 * np.arcsin((19 / 30) ** 0.5) - 2 * np.arcsin((11 / 30) ** 0.5)
    )


@pytest.mark.parametrize("table", [(30, 0, 0, 0), (15, 0, 0, 15), (0, 0, 0, 30)])
def test_rates_that_always_agree_are_not_proved_equal(table):
    d = stats.difference(*pairs(*table))
    assert d.low < 0 < d.high and d.p == 1


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_the_paired_t_test_is_scipys_in_any_unit(unit):
    a, b = unit * np.random.default_rng(0).normal([[0.5], [0]], 1, (2, 30))
    d, oracle = stats.difference(a, b), scipy_stats.ttest_rel(a, b)
    assert d.p == pytest.approx(oracle.pvalue)
    assert np.divide(ends(d), oracle.confidence_interval()) == pytest.approx([1, 1])
    assert d.effect == pytest.approx(oracle.statistic / np.sqrt(30))


def test_a_run_that_never_arrives_loses_its_pair_and_two_such_runs_tie():
    d = stats.difference([INF] * 8 + [1, INF], [5] * 8 + [2, INF])
    assert (d.test, d.mean, d.effect) == ("sign test", INF, 0.7)
    assert d.p == pytest.approx(2 * (1 + 9) / 2**9)


def test_two_pairs_that_differ_alike_prove_nothing():
    assert stats.difference([0.9, 0.8], [0.8, 0.7]).p == 0.5


def test_holm_by_hand():
    assert stats.holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert stats.holm([0.6, 0.9]).tolist() == [1, 1]


def test_holm_keeps_the_chance_of_any_false_alarm_at_5_percent():
    studies = np.random.default_rng(0).uniform(size=(4000, 10))
    assert np.mean([stats.holm(p).min() < 0.05 for p in studies]) == pytest.approx(0.049, abs=0.01)


def test_equal_values_have_no_width_and_one_value_has_no_interval():
    assert ends(stats.interval([0.1] * 30)) == (0.1, 0.1)
    assert np.isnan(ends(stats.interval([0.1]))).all()
    assert repr(stats.interval([0.1])) == "0.1 (interval undefined) at 95% confidence"
    assert stats.median_interval([1, 2, 3, 4, 5]).text() == "median 3 (interval undefined)"


@pytest.mark.parametrize("a", [[1], [INF], [2, 2], [INF] * 9, [1, INF] * 5, [True], [False] * 9])
def test_degenerate_results_are_put_in_words(a):
    found = [stats.summarize(a), stats.difference(a, a), stats.difference(a, a[::-1])]
    assert "nan" not in repr(found).lower().replace("dominance", "")
    assert not any(d.p < 0.05 for d in found[1:])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: stats.interval([]), "one value for each run"),
        (lambda: stats.interval([1, np.nan]), "infinity and not NaN"),
        (lambda: stats.interval([1, 2], 95), "confidence"),
        (lambda: stats.success_interval(11, 10), "successes"),
        (lambda: stats.success_interval(0.5, 10), "successes"),
        (lambda: stats.difference([1, 2], [1, 2, 3]), "do not pair"),
        (lambda: stats.holm([0.1, 5]), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
