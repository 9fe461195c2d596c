"""Evidence for a claim: one measure, its paired 99% interval, and the margin that would matter."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from workbook.analysis import stats, verdicts
from workbook.analysis.failures import hidden_verdicts
from workbook.analysis.verdicts import FAILS, HOLDS, MARGINS, UNDECIDED, Margin
from workbook.common import Array, checks, words
from workbook.common.table import figures

CONFIDENCE = 0.99
FEWEST_ALIKE = 8  # fewer pairs than this all fall on one side by luck more than 1% of the time


@dataclass(frozen=True)
class Evidence:
    """An interval, and how to read it. Ratios are kept as their logarithms."""

    estimate: stats.Interval
    null: float  # no difference, or the threshold
    margin: float
    side: int  # +1 if the claim says that the estimate is above `null`, −1 if below
    runs: int
    quantity: str  # what was estimated, in words
    rivals: str  # how each side did, in words
    ratio: bool
    percent: bool
    against_threshold: bool
    counted: str = "runs"
    failures: tuple[int, ...] = ()  # how many runs of each rival failed
    hidden: tuple[str, ...] = ()  # the verdicts that those failures leave unsupported
    measure: str = "values"  # what the values are, in words
    names: tuple[str, str] = ("first", "second")  # of the rivals

    @property
    def distances(self) -> dict[str, float]:
        """For each verdict, how far the interval is inside its region: negative if outside."""
        return verdicts.distances(*self._ends, self.margin)

    @property
    def verdict(self) -> str:
        for verdict, distance in self.distances.items():
            if distance > 0 and verdict not in self.hidden:
                return verdict
        return UNDECIDED

    @property
    def direction(self) -> int:
        """+1 if the interval clears zero as the claim says, −1 if on the other side, else 0."""
        low, high = self._ends
        if low > 0 and HOLDS not in self.hidden:
            return +1
        if high < 0 and FAILS not in self.hidden:
            return -1
        return 0

    @property
    def clearance(self) -> float:
        """By how many standard errors the verdict clears its boundary. Three make it stable."""
        return self._in_errors(self.distances.get(self.verdict, 0.0))

    @property
    def doubt(self) -> str:
        """What keeps the verdict undecided, in words. Empty for any other verdict."""
        if self.verdict != UNDECIDED:
            return ""
        if np.isnan(self.estimate.low):
            return f"There are too few {self.counted} to tell."
        reasons = []
        if self.direction:
            way = "as claimed" if self.direction > 0 else "against the claim"
            reasons.append(f"The direction is known ({way}), and the size is not.")
        if self.hidden:
            reasons.append(f"Too many {self.counted} failed to tell what they would have shown.")
        return " ".join(reasons) or "The interval is too wide to tell."

    @property
    def _ends(self) -> tuple[float, float]:
        """The interval, measured from `null` towards what the claim says."""
        low, high = self.estimate.low - self.null, self.estimate.high - self.null
        return (low, high) if self.side > 0 else (-high, -low)

    def _in_errors(self, distance: float) -> float:
        if not distance > 0:
            return 0.0
        e = self.estimate
        # An endless interval gives its standard error by its finite half.
        halves = [half for half in (e.mean - e.low, e.high - e.mean) if np.isfinite(half)]
        error = np.mean(halves or [0.0]) / stats.scipy_stats().norm.ppf(0.5 + CONFIDENCE / 2)
        return float(distance / error) if error else np.inf

    def shown(self, value: float) -> str:
        if self.ratio:
            return f"×{figures(np.exp(value))}"
        if not self.percent:
            return figures(round(value, 14))
        number = figures(round(100 * value, 6))
        if self.against_threshold:
            return f"{number}%"
        return f"{number} point" if number in ("1", "−1") else f"{number} points"

    def __str__(self) -> str:
        e = self.estimate
        ends = "undefined" if np.isnan(e.low) else f"{self.shown(e.low)} to {self.shown(e.high)}"
        value = "undefined" if np.isnan(e.mean) else self.shown(e.mean)
        facts = [f"99% interval {ends}", words.counted(self.runs, self.counted)]
        if self.against_threshold:
            facts.append(f"threshold {self.shown(self.null)}")
        if self.margin > 0:
            facts.append(f"margin {self.shown(self.margin)}")
        quantity = self.quantity
        if quantity[1:2].islower():  # a word, and not a symbol such as η
            quantity = quantity[0].upper() + quantity[1:]
        return f"{self.rivals}{quantity}: {value} ({'; '.join(facts)}). {self.doubt}".rstrip()


class How(TypedDict, total=False):
    """The options of `lower` and `higher`."""

    names: tuple[str, str]
    margin: str | float | None
    factor: float | None
    cap: float | None
    failed: tuple[ArrayLike, ArrayLike] | None
    percent: bool | None
    counted: str


def lower(values: ArrayLike, than: ArrayLike, measure: str, **how: Unpack[How]) -> Evidence:
    """Evidence that `values`, one for each run, are lower than a rival's or than a threshold.

    - `than`: the rival's values, paired by seed, or one number
    - `measure`: what the values are, in words
    - `names`: of the two rivals
    - `margin`: what would matter, by its name: "cost", "accuracy", "success", "error" or
      "no-skill share". For anything else give the difference as a number, or `factor`, the ratio
    - `cap`: what a failed run counts as, in place of infinity. Without it, medians are compared
    - `failed`: each rival's failed runs, where the values do not show them, as with accuracies
    - `percent`: show the values as percentages. Booleans and accuracies are by default
    - `counted`: what each value belongs to, if not a run, such as "studies"

    The interval is the plain one over the values: it is about these rows, not about new ones.

    >>> import workbook as wb
    >>> quick, slow = [20, 24, 22, 25, 21, 23], [41, 50, 43, 52, 44, 45]
    >>> wb.lower(quick, than=slow, measure="epochs", margin="cost").verdict
    'holds'
    """
    return _weigh(-1, values, than, measure, **how)


def higher(values: ArrayLike, than: ArrayLike, measure: str, **how: Unpack[How]) -> Evidence:
    """Evidence that `values` are higher than a rival's or than a threshold. See `lower`.

    >>> import workbook as wb
    >>> wb.higher([0.71, 0.74, 0.7, 0.73, 0.72], than=0.9, measure="accuracy").verdict
    'fails'
    """
    return _weigh(+1, values, than, measure, **how)


def _weigh(
    side: int,
    values: ArrayLike,
    than: ArrayLike,
    measure: str,
    *,
    names: tuple[str, str] = ("first", "second"),
    margin: str | float | None = None,
    factor: float | None = None,
    cap: float | None = None,
    failed: tuple[ArrayLike, ArrayLike] | None = None,
    percent: bool | None = None,
    counted: str = "runs",
) -> Evidence:
    a, b, notes = _paired(values, than)
    alone = b.ndim == 0
    matters = _margin(margin, factor, alone)
    ratio = matters.ratio
    size = float(np.log(matters.size)) if ratio else matters.size
    shares = _are_shares(a, b, measure, margin)
    percent = shares if percent is None else percent

    # Note which runs failed before the cap makes them look like any other.
    limit = np.finfo(float).max if cap is None else cap
    a_over, b_over = a > np.float64(limit), (b > np.float64(limit)) & (not alone)
    a_under, b_under = np.isneginf(a), np.isneginf(b)
    lost = [a_over | a_under] if alone else [a_over | a_under, b_over | b_under]
    if failed is not None:
        lost = _with_flags(lost, failed)
    if cap is not None and (a_over.any() or b_over.any()):
        notes.append(f"a failure counts as {figures(cap)}")
        a, b = np.where(a_over, cap, a), np.where(b_over, cap, b)
    if ratio:
        floor = _floor(np.append(a, b))
        if (a == 0).any() or (b == 0).any():
            notes.append(f"a zero counts as {figures(floor)}")
        a, b = np.log(np.maximum(a, floor)), np.log(np.maximum(b, floor))

    estimate = _estimate(a, b)
    leads = side * np.subtract(a, b, out=np.zeros(len(a)), where=a != b, dtype=float)
    maybe_higher, maybe_lower = a_over | b_under, b_over | a_under  # the true a − b, that is
    if side > 0:
        hidden = hidden_verdicts(leads, maybe_lower, maybe_higher, lost, size, CONFIDENCE)
    else:
        hidden = hidden_verdicts(leads, maybe_higher, maybe_lower, lost, size, CONFIDENCE)

    failures = tuple(int(flags.sum()) for flags in lost)
    if alone:
        quantity = f"geometric mean {measure}" if ratio else measure
        if failures[0]:
            notes.insert(0, f"{failures[0]:,} of {len(a):,} failed")
        rivals = f"({'; '.join(notes).capitalize()}.) " if notes else ""
    else:
        quantity = f"{measure}, {names[0]} {'÷' if ratio else '−'} {names[1]}"
        rivals = _scores(names, (a, b), failures, notes, percent, ratio)
    if estimate.of == "median":
        quantity = f"median {quantity.removeprefix('geometric mean ')}"
    return Evidence(
        estimate=estimate,
        null=float(b) if alone else 0.0,
        margin=size,
        side=side,
        runs=len(a),
        quantity=quantity,
        rivals=rivals,
        ratio=ratio,
        percent=percent,
        against_threshold=alone,
        counted=counted,
        failures=failures,
        hidden=hidden,
        measure=measure,
        names=(names[0], names[1]),
    )


def _paired(values: ArrayLike, than: ArrayLike) -> tuple[Array, Array, list[str]]:
    """The two sides, with a note if one has runs to spare. Run i is the same however many ran."""
    a, b = np.asarray(values), np.asarray(than)
    if a.ndim != 1 or b.ndim > 1:
        shape = a.shape if a.ndim != 1 else b.shape
        raise ValueError(f"The values have shape {shape}. Give one number for each run.")
    if b.ndim == 0 or len(a) == len(b):
        return a, b, []
    n = min(len(a), len(b))
    return a[:n], b[:n], [f"of {len(a):,} and {len(b):,} values, the first {n:,} are paired"]


def _margin(margin: str | float | None, factor: float | None, alone: bool) -> Margin:
    both, neither = margin is not None and factor is not None, margin is None and factor is None
    if both or (neither and not alone):
        raise ValueError("Say what difference would matter, with either margin= or factor=.")
    if factor is not None:
        checks.number("factor", factor, above=1)
        return Margin(factor, ratio=True)
    if isinstance(margin, str):
        checks.one_of("margin", margin, MARGINS)
        return MARGINS[margin]
    checks.number("margin", margin or 0, at_least=0)
    return Margin(margin or 0.0)


def _are_shares(a: Array, b: Array, measure: str, margin: str | float | None) -> bool:
    """Whether the values are booleans, or accuracies or success rates within [0, 1]."""
    values = np.append(a, b)
    within = bool(((values >= 0) & (values <= 1)).all())
    if margin in ("accuracy", "success"):
        if not within:
            raise ValueError(f"The margin {margin!r} is for shares. Give values from 0 to 1.")
        return True
    return a.dtype == bool or (within and "accuracy" in measure)


def _with_flags(lost: list[Array], failed: tuple[ArrayLike, ArrayLike]) -> list[Array]:
    flags = [np.asarray(each, bool) for each in failed]
    n = len(lost[0])
    if len(flags) != len(lost) or any(each.ndim != 1 or len(each) < n for each in flags):
        raise ValueError("Give failed= an array for each rival, as in (a.diverged, b.diverged).")
    return [seen | told[:n] for seen, told in zip(lost, flags, strict=True)]


def _floor(values: Array) -> float:
    """A zero has no logarithm, so it counts as half of the least other value."""
    if (values < 0).any():
        raise ValueError("A ratio compares positive values. For these, give margin= a number.")
    positive = values[(values > 0) & (values < np.inf)]
    return float(positive.min()) / 2 if positive.size else 1.0


def _estimate(a: Array, b: Array) -> stats.Interval:
    """The interval of a − b or, if b is a threshold, of a."""
    if not len(a):
        return stats.Interval(np.nan, np.nan, np.nan, CONFIDENCE)
    found = stats.summarize(a, CONFIDENCE) if b.ndim == 0 else stats.difference(a, b, CONFIDENCE)
    # A few accuracies can agree by luck, and an interval of no width would then seem certain.
    if len(a) < FEWEST_ALIKE and np.isclose(found.low, found.high, rtol=1e-5, atol=0):
        return replace(found, low=np.nan, high=np.nan)
    return found


def _scores(
    names: tuple[str, str],
    sides: tuple[Array, Array],
    failures: tuple[int, ...],
    notes: list[str],
    percent: bool,
    ratio: bool,
) -> str:
    """How each rival did, such as "RPROP: 24; descent: 180, and 3 of 30 failed (...). "."""
    # One rival's median is never set beside the other's mean.
    medians = any(np.isinf(values).any() for values in sides)
    scores = []
    for name, values, failed in zip(names, sides, failures, strict=True):
        if not len(values):
            continue
        score = stats.median_interval(values) if medians else stats.summarize(values)
        middle = np.exp(score.mean) if ratio else score.mean
        text = f"{middle:.1%}" if percent else figures(middle)
        if medians:
            text = f"median {text}"
        if failed:
            text += f", and {failed:,} of {len(values):,} failed"
        scores.append(f"{name}: {text}")
    # Plain means could rank the rivals one way while the mean ratio says the other.
    if ratio and scores and not medians:
        notes = ["geometric means", *notes]
    text = "; ".join(scores) or "No pairs"
    return f"{text} ({'; '.join(notes)}). " if notes else f"{text}. "
