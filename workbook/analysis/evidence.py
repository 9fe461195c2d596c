"""Evidence for a claim: one measure, its paired 99% interval, and the margin that would matter."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import norm

from workbook.analysis import stats
from workbook.common import Array, checks
from workbook.common.table import figures

CONFIDENCE = 0.99
HOLDS, FAILS, SMALL, DEPENDS, UNDECIDED = VERDICTS = (
    "holds",
    "fails",
    "too small to matter",
    "depends",
    "undecided",
)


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

    @property
    def distances(self) -> dict[str, float]:
        """For each verdict, how far the interval is inside its conditions: negative if outside."""
        low, high = self._ends
        return {
            HOLDS: min(low, high - self.margin),
            FAILS: min(-high, -low - self.margin),
            SMALL: min(low + self.margin, self.margin - high),
        }

    @property
    def verdict(self) -> str:
        return next((name for name, distance in self.distances.items() if distance > 0), UNDECIDED)

    @property
    def clearance(self) -> float:
        """By how many standard errors the verdict clears its boundary. Three make it stable."""
        return self._in_errors(self.distances.get(self.verdict, 0.0))

    @property
    def clearance_against(self) -> float:
        """The same for "fails or is too small", where it does not matter which of the two."""
        low, high = self._ends
        return self._in_errors(min(self.margin - high, max(-high, low + self.margin)))

    @property
    def _ends(self) -> list[float]:
        """The interval, measured from `null` towards what the claim says."""
        ends = (self.estimate.low, self.estimate.high)
        return sorted(self.side * (end - self.null) for end in ends)

    def _in_errors(self, distance: float) -> float:
        if not distance > 0:
            return 0.0
        e = self.estimate
        # An endless interval gives its standard error by its finite half.
        halves = [half for half in (e.mean - e.low, e.high - e.mean) if np.isfinite(half)]
        error = np.mean(halves or [0.0]) / norm.ppf(0.5 + CONFIDENCE / 2)
        return float(distance / error) if error else np.inf

    def shown(self, value: float) -> str:
        if self.ratio:
            return f"×{figures(np.exp(value))}"
        if not self.percent:
            return figures(round(value, 14))
        number = figures(round(100 * value, 6))
        unit = "%" if self.against_threshold else " point" if number in ("1", "−1") else " points"
        return number + unit

    def __str__(self) -> str:
        e = self.estimate
        ends = "undefined" if np.isnan(e.low) else f"{self.shown(e.low)} to {self.shown(e.high)}"
        value = "undefined" if np.isnan(e.mean) else self.shown(e.mean)
        facts = [f"99% interval {ends}", f"{self.runs:,} {self.counted}"]
        facts += [f"threshold {self.shown(self.null)}"] * self.against_threshold
        facts += [f"margin {self.shown(self.margin)}"] * (self.margin > 0)
        quantity = (
            self.quantity[0].upper() + self.quantity[1:]
            if self.quantity[1:2].islower()
            else self.quantity
        )
        return f"{self.rivals}{quantity}: {value} ({'; '.join(facts)})."


def lower(values: Any, than: Any, measure: str, **how: Any) -> Evidence:
    """Evidence that `values`, one for each run, are lower than a rival's or than a threshold.

    - `than`: the rival's values, paired by seed, or one number
    - `measure`: what the values are, in words
    - `names`: of the two rivals
    - `margin`: the difference that would matter, or `factor`: the ratio that would
    - `cap`: what a failed run counts as, in place of infinity. Without it, medians are compared
    - `percent`: show the values as percentages. Booleans and accuracies are by default
    - `counted`: what each value belongs to, if not a run, such as "studies"
    """
    return _weigh(-1, values, than, measure, **how)


def higher(values: Any, than: Any, measure: str, **how: Any) -> Evidence:
    """Evidence that `values` are higher than a rival's or than a threshold. See `lower`."""
    return _weigh(+1, values, than, measure, **how)


def _weigh(
    side: int,
    values: Any,
    than: Any,
    measure: str,
    *,
    names: tuple[str, str] = ("first", "second"),
    margin: float | None = None,
    factor: float | None = None,
    cap: float | None = None,
    percent: bool | None = None,
    counted: str = "runs",
) -> Evidence:
    a, b = np.asarray(values), np.asarray(than)
    alone, ratio = b.ndim == 0, factor is not None
    if a.ndim != 1 or not a.size:
        raise ValueError(f"The values have shape {a.shape}. Give one number for each run.")
    if (margin is not None) + ratio != 1 and not (alone and not ratio):
        raise ValueError("Say what difference would matter, with either margin= or factor=.")
    checks.number("margin", margin or 0, at_least=0)
    checks.number("factor", factor if ratio else 2, above=1)
    percent = (a.dtype == bool or "accuracy" in measure) if percent is None else percent
    notes = []
    if cap is not None:
        notes += [f"a failure counts as {figures(cap)}"] * bool(max(a.max(), b.max()) > cap)
        a, b = np.minimum(a, cap), b if alone else np.minimum(b, cap)
    if ratio:
        floor = _floor(np.append(a, b).astype(float))
        notes += [f"a zero counts as {figures(floor)}"] * bool(min(a.min(), b.min()) == 0)
        a, b = np.log(np.maximum(a, floor)), np.log(np.maximum(b, floor))
    rivals = f"({'; '.join(notes).capitalize()}.) " if notes else ""
    if not alone:
        scores = [stats.summarize(v) for v in (a, b)]
        # Plain means could rank the rivals one way while the mean ratio says the other.
        notes = ["geometric means"] * (ratio and any(s.of != "median" for s in scores)) + notes
        rivals = "; ".join(_score(n, s, percent, ratio) for n, s in zip(names, scores, strict=True))
        rivals += f" ({'; '.join(notes)}). " if notes else ". "
    estimate = stats.summarize(a, CONFIDENCE) if alone else stats.difference(a, b, CONFIDENCE)
    quantity = measure if alone else f"{measure}, {names[0]} {'÷' if ratio else '−'} {names[1]}"
    kind = "median " if estimate.of == "median" else "geometric mean " * (alone and ratio)
    return Evidence(
        estimate=estimate,
        null=float(b) if alone else 0.0,
        margin=float(np.log(factor)) if factor else margin or 0.0,
        side=side,
        runs=len(a),
        quantity=kind + quantity,
        rivals=rivals,
        ratio=ratio,
        percent=percent,
        against_threshold=alone,
        counted=counted,
    )


def _score(name: str, score: stats.Interval, percent: bool, logarithm: bool) -> str:
    middle = np.exp(score.mean) if logarithm else score.mean
    value = f"{middle:.1%}" if percent else figures(middle)
    return f"{name}: {'median ' * (score.of == 'median')}{value}"


def _floor(values: Array) -> float:
    """A zero has no logarithm, so it counts as half of the least other value."""
    if values.min() < 0 or values.max() == 0:
        raise ValueError("factor= compares positive values. For these, give margin=.")
    positive = values[(values > 0) & (values < np.inf)]
    return float(positive.min()) / 2 if positive.size else 1.0
