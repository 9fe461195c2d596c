"""How an interval and a margin become a verdict."""

import pickle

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
        (1.31, 1, "holds"),
        (1.3, 1, "undecided"),  # not wholly past the margin
        (0.8, 1, "undecided"),
        (-1.3, 1, "undecided"),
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
    assert e.clearance == pytest.approx((low - 1) / ((high - 2) / 2.5758), rel=1e-4)


def test_a_factor_compares_geometric_means():
    e = wb.lower(np.exp(NOISE), 4 * np.ones(30), "error", factor=2)
    assert e.verdict == "holds" and "×0.25 " in str(e) and "geometric means" in str(e)


def test_if_one_rival_needs_its_median_the_other_gets_one_too():
    said = str(wb.lower([1, 2, 2, 3, np.inf], [4, 4, 4, 4, 400], "error", factor=2))
    assert said.startswith("first: median 2, and 1 of 5 failed; second: median 4. ")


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


def test_an_effect_short_of_the_margin_seldom_holds():
    """A true ×1.3 against a margin of ×1.5, and then the worst case: a true ×1.5."""
    rng = np.random.default_rng(0)

    def share_that_hold(true_ratio):
        studies = true_ratio * np.exp(rng.normal(0, 0.4, (400, 30)))
        found = [wb.higher(s, np.ones(30), "epochs", factor=1.5).verdict for s in studies]
        return found.count("holds") / len(found)

    assert share_that_hold(1.3) == 0
    assert share_that_hold(1.5) <= 0.015
    assert share_that_hold(2.2) > 0.95


@pytest.mark.parametrize(("shift", "way"), [(0.8, "as claimed"), (-0.8, "against the claim")])
def test_the_direction_can_be_known_when_the_size_is_not(shift, way):
    e = wb.higher(NOISE + shift, ZERO, "error", margin=1)
    assert e.direction == np.sign(shift)
    assert f"The direction is known ({way}), and the size is not." in str(e)
    assert "direction" not in str(wb.higher(NOISE, ZERO, "error", margin=0.1))


def epochs(typical, failures=0):
    """100 runs that take about `typical` epochs, the first few of which never arrive."""
    values = typical * np.exp(np.linspace(-0.05, 0.05, 100))
    values[:failures] = INF
    return values


@pytest.mark.parametrize("cap", [200, None])
@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (epochs(20, 100), epochs(20, 100), "undecided"),
        (epochs(20, 30), epochs(20, 30), "undecided"),
        (epochs(20, 5), epochs(20, 5), "too small to matter"),
        (epochs(20), epochs(20, 100), "holds"),  # more patience would only widen the win
        (epochs(20, 25), epochs(20, 100), "holds"),  # it wins even if its failures are all losses
        (epochs(5, 60), epochs(150), "not holds"),  # most of its runs may need any number
    ],
)
def test_nothing_is_judged_that_failures_hide(first, second, verdict, cap):
    e = wb.lower(first, second, "epochs", margin="cost", cap=cap)
    turned = wb.higher(first, second, "epochs", margin="cost", cap=cap)
    if verdict == "not holds":
        assert e.verdict != "holds" and turned.verdict != "fails"
    else:
        assert e.verdict == verdict
        assert turned.verdict == {"holds": "fails"}.get(verdict, verdict)
    assert e.failures == (np.isinf(first).sum(), np.isinf(second).sum())
    assert f"{max(e.failures)} of 100 failed" in str(e)
    if e.verdict == "undecided":
        assert e.clearance == 0 and "Too many runs failed" in str(e)


def test_a_rival_just_under_the_cap_is_no_match_for_one_beyond_it():
    e = wb.lower(epochs(185), epochs(20, 100), "epochs", margin="cost", cap=200)
    assert (e.verdict, e.direction) == ("undecided", 1)


def test_a_cap_below_the_threshold_proves_nothing():
    assert wb.lower(epochs(20, 100), 500, "epochs", cap=200).verdict == "undecided"
    assert wb.higher(epochs(20, 100), 100, "epochs", cap=200).verdict == "holds"


def test_rivals_that_both_diverge_are_not_alike():
    everyone = np.ones(30, bool)
    e = wb.higher(ZERO, ZERO, "accuracy", margin="accuracy", failed=(everyone, everyone))
    assert (e.verdict, e.failures) == ("undecided", (30, 30))
    assert wb.higher(ZERO - INF, ZERO - INF, "R²", margin=0.02).verdict == "undecided"


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("cost", "×1.25"),
        ("accuracy", "2 points"),
        ("success", "10 points"),
        ("error", "×1.1"),
        ("no-skill share", "0.02"),
    ],
)
def test_margins_by_name(name, shown):
    assert f"margin {shown})" in str(wb.lower(ZERO + 0.5, ZERO + 0.6, "score", margin=name))


def test_a_margin_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="Unknown margin 'speed'"):
        wb.lower(NOISE, ZERO, "error", margin="speed")
    with pytest.raises(ValueError, match="from 0 to 1"):
        wb.lower(90 + NOISE, 80 + NOISE, "accuracy", margin="accuracy")


def test_only_shares_are_shown_as_percentages():
    assert "first: 24.5;" in str(
        wb.lower(ZERO + 24.5, ZERO + 9, "epochs to 90% accuracy", margin=1)
    )
    assert "first: 50.0%;" in str(wb.lower(ZERO + 0.5, ZERO + 1, "test accuracy", margin=0.1))
    assert "first: 50.0%;" in str(wb.lower(NOISE > 0, NOISE > 1, "solved", margin=0.1))


@pytest.mark.parametrize("how", [{"margin": "error", "cap": 9}, {"margin": "accuracy"}])
@pytest.mark.parametrize("than", [[], [0.0], [0.0, 0.0], [1.0, 1.0, 1.0], 0.5])
@pytest.mark.parametrize("values", [[], [0.0], [0.0, 0.0], [True]])
def test_a_handful_of_runs_is_undecided_and_no_error(values, than, how):
    e = wb.lower(values, than, "score", **how)
    assert e.verdict == "undecided"
    assert "nan" not in str(e) and "1 runs" not in str(e)


def test_spare_runs_are_left_unpaired_and_that_is_said():
    e = wb.higher(np.r_[NOISE + 2, -99], ZERO, "error", margin=1)
    assert (e.verdict, e.runs) == ("holds", 30) and "of 31 and 30 values" in str(e)


def test_evidence_pickled_before_failures_were_counted_still_reads():
    e = wb.higher(NOISE + 2, ZERO, "error", margin=1)
    del vars(e)["failures"], vars(e)["hidden"]
    loaded = pickle.loads(pickle.dumps(e))
    assert loaded.verdict == "holds" and "30 runs" in str(loaded)
