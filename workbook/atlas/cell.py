"""A cell of the atlas: how one rule fared on one table, under one recipe."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from workbook.analysis.failures import FEW
from workbook.analysis.verdicts import FAILS, SMALL, UNDECIDED
from workbook.common.table import Table, figures

DOES_NOT_APPLY = "does not apply"


@dataclass(frozen=True, repr=False)
class Cell:
    """The estimate is the lead of the method that the rule praises, with its 99% interval.

    It is a factor if `ratio`, so that ×2 means half the cost. Otherwise it is a difference, so
    that 0.03 means 3 points less error. Below ×1 or 0, the praised method lost.
    """

    rule: str
    table: str
    recipe: str
    verdict: str
    evidence: str  # in words, or why the rule does not apply
    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan
    runs: int = 0
    ratio: bool = False
    too_small: tuple[float, float] = (0.0, 0.0)  # the leads between "fails" and "holds"
    failures: tuple[int, ...] = ()  # the failed runs of the praised rival, and of the other
    settings: dict[str, Any] = field(default_factory=dict)  # the seed, the pilot, what was chosen
    seconds: float = field(default=0.0, compare=False)  # of CPU

    @property
    def applies(self) -> bool:
        return self.verdict != DOES_NOT_APPLY

    @property
    def ruled_out(self) -> bool:
        """Whether the lead is known to fall short of the margin, if only "fails or too small"."""
        if self.verdict != UNDECIDED:
            return self.verdict in (FAILS, SMALL)
        return self.high < self.too_small[1] and self.failures[1] <= FEW * self.runs

    @property
    def effect(self) -> str:
        return shown(self.estimate, self.ratio) if self.applies else ""

    @property
    def interval(self) -> str:
        if math.isnan(self.low):
            return ""
        ends = shown(self.low, self.ratio).removesuffix(" points"), shown(self.high, self.ratio)
        return " to ".join(ends)

    def to_json(self) -> dict[str, Any]:
        """Plain values. JSON has no infinity, so a number that is not finite becomes text."""
        values = dict(vars(self))
        for name in ("estimate", "low", "high"):
            if not math.isfinite(values[name]):
                values[name] = str(values[name])
        return values

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Cell:
        values = dict(values)
        for name in ("estimate", "low", "high"):
            values[name] = float(values[name])
        for name in ("too_small", "failures"):
            values[name] = tuple(values[name])
        return cls(**values)

    def _table(self) -> Table:
        rows = []
        for rival in self.settings.get("rivals", []):
            chosen = ", ".join(f"{name} {value}" for name, value in rival["chosen"].items())
            if rival["at_edge"]:
                chosen += f" (at the edge of the grid: {', '.join(rival['at_edge'])})"
            rows.append([rival["name"], chosen or "nothing to tune"])
        title = f"{self.rule} on {self.table}, {self.recipe} recipe: {self.verdict}"
        return Table(title, ["rival", "the tuner chose"] if rows else [], rows, [self.evidence])

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table().html()


def shown(lead: float, ratio: bool) -> str:
    """A lead as text: "×1.8" or "3.1 points"."""
    if math.isnan(lead):
        return "undefined"
    if ratio:
        return f"×{figures(lead)}"
    return f"{round(100 * lead, 1) + 0.0:.1f} points".replace("-", "−").replace("inf", "∞")
