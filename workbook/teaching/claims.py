"""A claim: a rule of thumb, the evidence on it, and the verdict that the evidence gives."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbook.analysis.evidence import DEPENDS, FAILS, HOLDS, SMALL, UNDECIDED, VERDICTS, Evidence
from workbook.common import checks
from workbook.common.table import as_html
from workbook.plots.evidence import intervals
from workbook.plots.faults import faults
from workbook.plots.figure import img, png
from workbook.teaching import records

LOOKS = {
    HOLDS: ("✔", "#009E73"),
    FAILS: ("✘", "#D55E00"),
    SMALL: ("≈", "#888888"),
    DEPENDS: ("⇄", "#0072B2"),
    UNDECIDED: ("?", "#E69F00"),
}


@dataclass(frozen=True, repr=False)
class Claim:
    id: str
    statement: str
    settings: Mapping[str, Evidence]
    expected: str

    @property
    def verdict(self) -> str:
        found = {evidence.verdict for evidence in self.settings.values()}
        if HOLDS in found and found & {FAILS, SMALL}:
            return DEPENDS
        return next(verdict for verdict in (UNDECIDED, HOLDS, FAILS, SMALL) if verdict in found)

    @property
    def clearance(self) -> float:
        """The standard errors between the evidence and another verdict."""
        every = list(self.settings.values())
        if self.verdict != DEPENDS:
            return min(evidence.clearance for evidence in every)
        in_favour = max(e.clearance for e in every if e.verdict == HOLDS)
        return min(in_favour, max(e.clearance_against for e in every))

    @property
    def evidence(self) -> list[str]:
        """A sentence for each setting."""
        return [
            f"{name} ({e.verdict}). {e}" if name else str(e) for name, e in self.settings.items()
        ]

    def __repr__(self) -> str:
        return "\n".join(
            [f"{self.id}: {self.statement}", f"Verdict: {self.verdict}", *self.evidence]
        )

    def _ipython_display_(self) -> None:
        """`claim` has shown it already, so as a cell's last line it adds nothing."""

    def bundle(self) -> dict[str, Any]:
        figure = intervals(self.settings)
        sign, colour = LOOKS[self.verdict]
        lines = self.evidence
        if self.verdict != self.expected:
            lines += [
                f"The text around this cell expects “{self.expected}”. If you changed the "
                "experiment, you have found a setting where things go otherwise: can you say why? "
                "If the verdict is “undecided”, add runs."
            ]
        html = (
            f'<div id="{self.id}" class="wb-claim tex2jax_ignore mathjax_ignore" '
            f'style="border-left:5px solid {colour};padding:2px 12px;margin:4px 0">'
            f"<p><b>Claim</b> <code>{self.id}</code>: {as_html(self.statement)}</p>"
            f'<p style="font-size:1.2em"><b>{sign} Verdict: {self.verdict}</b></p>'
            + img(png(figure), " ".join(self.evidence))
            + "".join(f"<p>{as_html(line)}</p>" for line in lines)
            + "</div>"
        )
        return {"text/html": html, "text/plain": repr(self)} | records.record(
            "claim",
            self.id,
            figure,
            statement=self.statement,
            verdict=self.verdict,
            expected=self.expected,
            evidence=" ".join(self.evidence),
            lines=self.evidence,
            clearance=round(self.clearance, 1) if math.isfinite(self.clearance) else None,
            faults=faults(figure) if records.strict() else [],
        )


def claim(
    id: str, statement: str, evidence: Evidence | Mapping[str, Evidence], *, expected: str
) -> Claim:
    """Judge a statement by `wb.lower(...)` or `wb.higher(...)`, or by one for each named setting.

    `expected` is the verdict that the surrounding text relies on. It never sways the verdict.
    """
    records.check_name(id)
    checks.one_of("expected verdict", expected, [v for v in VERDICTS if v != UNDECIDED])
    settings = dict(evidence) if isinstance(evidence, Mapping) else {"": evidence}
    if not settings or not all(isinstance(e, Evidence) for e in settings.values()):
        raise ValueError("Give the evidence as wb.lower(...) or wb.higher(...), or a dict of them.")
    judged = Claim(id, statement, {str(name): e for name, e in settings.items()}, expected)
    if records.in_notebook():
        records.show(judged.bundle())
    if records.strict() and judged.verdict != expected:
        raise AssertionError(f"The text expects {expected!r}, but the evidence says:\n{judged!r}")
    return judged
