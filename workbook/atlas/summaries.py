"""What a rule's cells say together. Tables are the independent units here, and not runs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.stats import wilcoxon

from workbook.analysis import verdicts
from workbook.analysis.stats import p_value
from workbook.analysis.verdicts import FAILS, HOLDS, SMALL
from workbook.atlas import figures
from workbook.atlas.cell import Cell, shown
from workbook.atlas.contest import Rule
from workbook.common.table import Table
from workbook.plots.figure import Figure

if TYPE_CHECKING:
    import pandas as pd

CARRIES, CONDITIONAL, FOLKLORE, OPEN = ("carries", "needs a condition", "folklore", "open")
FEWEST_TABLES = 6  # with fewer, even a clean sweep has p > 0.05


@dataclass(frozen=True, repr=False)
class Summary:
    """One rule under one recipe, across tables."""

    rule: Rule
    recipe: str
    cells: Sequence[Cell]  # one for each table, whether the rule applies to it or not

    @property
    def judged(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.applies]

    @property
    def counts(self) -> dict[str, int]:
        return verdicts.tally(cell.verdict for cell in self.judged)

    @property
    def tally(self) -> str:
        found = [cell.verdict for cell in self.judged]
        return verdicts.tally_in_words(found, "on", "tables") or "applies to no table"

    @property
    def median(self) -> float:
        """The median of the tables' leads."""
        leads = self._leads()
        if not leads.size:
            return np.nan
        return float(np.exp(np.median(leads)) if self.judged[0].ratio else np.median(leads))

    @property
    def effect(self) -> str:
        return shown(self.median, self.judged[0].ratio) if self.judged else ""

    @property
    def p(self) -> float:
        """Wilcoxon's signed-rank test of "neither rival leads", with one lead for each table."""
        leads = self._leads()
        if len(leads) < FEWEST_TABLES:
            return np.nan
        return float(wilcoxon(leads[leads != 0]).pvalue) if leads.any() else 1.0

    @property
    def standing(self) -> str:
        """The tally in a word."""
        tables, counts = len(self.judged), self.counts
        holds, fails = counts.get(HOLDS, 0), counts.get(FAILS, 0)
        if self.rule.tie_is_enough:
            holds += counts.get(SMALL, 0)
        if tables < FEWEST_TABLES:
            return OPEN
        if holds >= tables / 2 and fails <= tables / 10:
            return CARRIES
        if holds:
            return CONDITIONAL
        return FOLKLORE if sum(cell.ruled_out for cell in self.judged) >= 2 / 3 * tables else OPEN

    @property
    def line(self) -> str:
        if not self.judged:
            return f"It {self.tally}."
        test = "too few tables for a test"
        if not np.isnan(self.p):
            p = p_value(self.p)
            test = f"Wilcoxon's test across tables, p {p if p.startswith('<') else '= ' + p}"
        line = f"{self.tally.capitalize()}. Median lead {self.effect} ({test})."
        return f"{line} A tie is all that this rule needs." if self.rule.tie_is_enough else line

    def table(self) -> Table:
        rows = []
        reasons: dict[str, list[str]] = {}
        for cell in self.cells:
            if cell.applies:
                failed = " and ".join(map(str, cell.failures)) if any(cell.failures) else ""
                rows.append([cell.table, cell.verdict, cell.effect, cell.interval, failed])
            else:
                reasons.setdefault(cell.evidence, []).append(cell.table)
        notes = [self.line] if len(self.judged) > 1 else [cell.evidence for cell in self.judged]
        if self.judged:
            notes.append("Leads, and the first count of failed runs, are the praised rival's.")
        if any(cell.ratio and any(cell.failures) for cell in self.judged):
            notes.append("A run that missed its goal counts at its budget, which flatters it.")
        notes += [f"Does not apply to {', '.join(names)}. {why}" for why, names in reasons.items()]
        title = f"{self.rule.id}, {self.recipe} recipe: {self.rule.statement}"
        header = ["table", "verdict", "lead", "99% interval", "failed runs"] if rows else []
        return Table(title, header, rows, [*notes, self.rule.method] if self.rule.method else notes)

    def figure(self) -> Figure:
        """A forest plot: each table's lead, with its interval."""
        return figures.forest({self.recipe: self.cells})

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if not self.judged:
            return self.table().bundle()
        return self.figure().under(self.table(), self.line)

    def _leads(self) -> np.ndarray:
        """On a scale where 0 is a tie."""
        leads = np.array([cell.estimate for cell in self.judged])
        leads = leads[~np.isnan(leads)]
        return np.log(leads) if leads.size and self.judged[0].ratio else leads


@dataclass(frozen=True, repr=False)
class Results:
    """Cells of several rules, tables or recipes."""

    cells: Sequence[Cell]
    rules: Mapping[str, Rule]

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def summaries(self) -> list[Summary]:
        """One for each rule and recipe."""
        groups: dict[tuple[str, str], list[Cell]] = {}
        for cell in self.cells:
            groups.setdefault((cell.rule, cell.recipe), []).append(cell)
        return [Summary(self.rules[id], recipe, cells) for (id, recipe), cells in groups.items()]

    def table(self) -> Table:
        rows: list[list[object]] = []
        for s in self.summaries():
            if len(s.cells) == 1:
                cell = s.cells[0]
                detail = cell.interval if cell.applies else cell.evidence
                rows.append([s.rule.id, s.recipe, cell.verdict, cell.effect, detail])
            else:
                counts = [s.counts.get(verdict, 0) for verdict in figures.LOOKS]
                p = "" if np.isnan(s.p) else p_value(s.p)
                rows.append([s.rule.id, s.recipe, *counts, s.effect, p, s.standing])
        tables = list(dict.fromkeys(cell.table for cell in self.cells))
        lead = "A lead above ×1 or 0 points is for the rival that the rule praises."
        if len(tables) == 1:
            header = ["rule", "recipe", "verdict", "lead", "99% interval"]
            return Table(f"The rules on {tables[0]}", header, rows, [lead])
        header = ["rule", "recipe", "holds", "too small", "undecided", "fails", "median lead", "p"]
        notes = [lead, "Verdicts are counted in tables, and p is from Wilcoxon's test across them."]
        return Table(f"The rules on {len(tables)} tables", [*header, "standing"], rows, notes)

    def figure(self) -> Figure:
        """For one rule, a forest plot for each recipe. For several, a map of rules by tables."""
        summaries = self.summaries()
        if len({s.rule.id for s in summaries}) == 1:
            return figures.forest({s.recipe: s.cells for s in summaries})
        return figures.verdict_map([s.cells for s in summaries])

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with a row for each cell."""
        import pandas as pd

        return pd.DataFrame([vars(cell) for cell in self.cells])

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table().html()
