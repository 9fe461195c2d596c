"""How an interval and a margin become a verdict."""

import numpy as np
import pytest
from scipy import stats

import workbook as wb

NOISE = np.linspace(-1, 1, 30)  # its mean's 99% interval reaches 0.306 to each side
ZERO, INF = np.zeros(30), np.inf


@pytest.mark.parametrize(
    ("shift", "margin", "verdict"),
    [
        (2, 1, "holds"),
        (0.8, 1, "holds"),  # excludes zero, and reaches past the margin
        (-2, 1, "fails"),
        (0.5, 1, "too small to matter"),
        (0, 1, "too small to matter"),
        (0.2, 0.3, "undecided"),
    ],
)
def test_verdicts(shift, margin, verdict):
    assert wb.higher(NOISE + shift, ZERO, "error", margin=margin).verdict == verdict
    assert wb.lower(ZERO, NOISE + shift, "error", margin=margin).verdict == verdict


def test_the_interval_is_paired_and_at_99_percent():
    luck = np.random.default_rng(0).normal(0, 100, 30)
    e = wb.higher(luck + NOISE + 2, luck, "error", margin=1)
    low, high = stats.ttest_rel(luck + NOISE + 2, luck).confidence_interval(0.99)
    assert (e.estimate.low, e.estimate.high) == pytest.approx((low, high))
    assert e.clearance == pytest.approx((high - 1) / ((high - 2) / 2.5758), rel=1e-4)


def test_a_factor_compares_geometric_means():
    e = wb.lower(np.exp(NOISE), 4 * np.ones(30), "error", factor=2)
    assert e.verdict == "holds" and "×0.25 " in str(e) and "geometric means" in str(e)


def test_a_rate_against_a_threshold_uses_wilsons_interval():
    assert wb.higher(np.ones(30, bool), 0.9, "successes").verdict == "undecided"
    assert wb.higher(np.ones(100, bool), 0.9, "successes").verdict == "holds"


def test_what_stands_in_for_a_failure_or_a_zero_is_said():
    ten, failing = np.full(30, 10.0), np.r_[np.full(29, 9.0), INF]
    capped = wb.lower(failing, ten, "epochs", margin=0.5, cap=99)
    assert capped.estimate.mean == pytest.approx(2) and "a failure counts as 99" in str(capped)
    assert "Median epochs" in str(wb.lower(failing, ten, "epochs", margin=0.5))
    assert "failure" not in str(wb.lower(ten - 1, ten, "epochs", margin=0.5, cap=10))
    assert "a zero counts as 5" in str(wb.lower(ZERO, ten, "errors", factor=2))


@pytest.mark.parametrize("values", [[1.0], [INF], [1.0, INF, 3.0]])
def test_too_few_runs_decide_nothing(values):
    e = wb.lower(values, np.full(len(values), 2.0), "error", factor=1.5)
    assert (e.verdict, e.clearance) == ("undecided", 0)
    assert "undefined" in str(e) and "nan" not in str(e)


def test_a_comparison_must_say_what_would_matter():
    with pytest.raises(ValueError, match="margin= or factor="):
        wb.lower(NOISE, ZERO, "error")
    with pytest.raises(ValueError, match="positive values"):
        wb.lower(NOISE, ZERO, "error", factor=2)
