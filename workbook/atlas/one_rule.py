"""What a rule's cells say together. Tables are the independent units here, and not runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbook.analysis import verdicts
from workbook.analysis.stats import p_value, scipy_stats
from workbook.atlas import conditions, figures, standing, tallies
from workbook.atlas.cell import Cell, shown
from workbook.atlas.conditions import FEWEST_TO_GUESS
from workbook.atlas.contest import Rule
from workbook.atlas.standing import OPEN, Standing
from workbook.atlas.tables import CONFIRMATION
from workbook.atlas.trial import Trial
from workbook.common.table import Table, Tabled
from workbook.plots.figure import Figure

GOAL_AXIS = "goal τ (tighter →)"
ABOUT_LEADS = "A lead above ×1 or 0 points is for the method that the rule praises."


@dataclass(frozen=True, repr=False)
class Summary(Tabled):
    """One rule under one recipe, across tables."""

    rule: Rule
    recipe: str
    cells: Sequence[Cell]  # one for each table, whether the rule applies to it or not
    whole: bool = True  # False for the view at one goal or dose, for which no condition is sought
    committed: str | None = None  # of stored results: what was predicted before the confirmation

    @property
    def judged(self) -> list[Cell]:
        return tallies.judged(self.cells)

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

    @cached_property
    def p(self) -> float:
        """Wilcoxon's signed-rank test of "neither rival leads", with one lead for each table."""
        leads = self._leads()
        if len(leads) < FEWEST_TO_GUESS:
            return np.nan
        return float(scipy_stats().wilcoxon(leads[leads != 0]).pvalue) if leads.any() else 1.0

    @property
    def goals(self) -> dict[float, Summary]:
        """For a race: the summary at each goal, by its τ."""
        return self._rungs("goals")

    @property
    def doses(self) -> dict[float, Summary]:
        """For a rule with doses: the summary at each dose."""
        return self._rungs("doses")

    def on(self, panel: str | None) -> Summary:
        """The summary of the "main" or of the "confirmation" panel alone."""
        cells = [cell for cell in self.cells if cell.panel == panel]
        return replace(self, cells=cells, committed=None)

    @cached_property
    def prediction(self) -> Standing:
        """What the tables outside the confirmation panel say."""
        return standing.predicted(self.rule, self._earlier_cells(), with_condition=self.whole)

    @property
    def is_withdrawn(self) -> bool:
        """Whether a mended bug has changed the prediction since it was committed.

        The old one has then lost its grounds, and the new one was not made beforehand.
        """
        return self.committed not in (None, str(self.prediction))

    @property
    def came_true(self) -> bool | None:
        """Whether the confirmation panel bore out the prediction. None if it was not run."""
        later = self.on(CONFIRMATION).cells
        if not later:
            return None
        return not self.is_withdrawn and standing.came_true(self.rule, self.prediction, later)

    @property
    def confirmed(self) -> Standing:
        """The standing after both panels, as its `kind` and its `condition`."""
        return self.prediction if self.came_true else standing.unconfirmed(self.rule, self.cells)

    @property
    def standing(self) -> str:
        """The standing in words, such as "carries" or "holds when the target is a number"."""
        if self.came_true is None and self.prediction.kind != OPEN:
            return f"{self.prediction} (not confirmed)"
        return str(self.confirmed)

    @property
    def line(self) -> str:
        """All of the above in a few sentences."""
        if not self.judged:
            return f"It {self.tally}."
        test = "too few tables for a test"
        if not np.isnan(self.p):
            p = p_value(self.p)
            test = f"Wilcoxon's test across tables, p {p if p.startswith('<') else '= ' + p}"
        sentences = [
            f"Standing: {self.standing}.",
            f"It {self.tally}."
            if self.tally.startswith("holds")
            else f"{self.tally.capitalize()}.",
            f"Median lead {self.effect} ({test}).",
        ]
        for level, at in self.goals.items():
            if at.judged:
                sentences.append(f"At τ = {level:g}: {at.effect}, {at.standing}.")
        if self.doses:
            sentences.append(self._where_it_begins())
        if self.rule.tie_is_enough:
            sentences.append("A tie is all that this rule needs.")
        return " ".join(sentences)

    def table(self) -> Table:
        """A row for each table. Of a single table, a row for each goal and dose."""
        if len(self.cells) == 1:
            return Trial.of(self.cells[0], self.rule).report()
        rows = []
        reasons: dict[str, list[str]] = {}
        for cell in self.cells:
            if cell.applies:
                at_each = [cell.at(finding).effect for finding in (*cell.goals, *cell.doses)]
                lead = [cell.verdict, cell.effect, cell.interval]
                rows.append([cell.table, cell.panel or "", *lead, *at_each])
            else:
                reasons.setdefault(cell.evidence, []).append(cell.table)
        notes = [self.line, ABOUT_LEADS, "Each interval is about that table's own rows."]
        notes += [f"Does not apply to {', '.join(names)}. {why}" for why, names in reasons.items()]
        title = f"{self.rule.id}, {self.recipe} recipe: {self.rule.statement}"
        header = ["table", "panel", "verdict", "lead", "99% interval"]
        header += [f"τ = {level:g}" for level in self.goals]
        header += [self.rule.dose_in_words(dose) for dose in self.doses]
        return Table(title, header if rows else [], rows, [*notes, self.rule.method])

    def figure(self) -> Figure:
        """A plot for each panel: the lead against the goal or the dose, or else a forest plot."""
        if not self.judged:
            raise ValueError("The rule applies to none of these tables, so there is no figure.")
        if len(self.judged) == 1:
            return Trial.of(self.judged[0], self.rule).figure()
        by_panel = {}
        for panel in dict.fromkeys(cell.panel for cell in self.judged):
            by_panel[f"{panel} panel" if panel else "your tables"] = self.on(panel).judged
        if not self.goals and not self.doses:
            return figures.forest({k: {c.table: c for c in cells} for k, cells in by_panel.items()})
        ladder = "goals" if self.goals else "doses"
        name = self.rule.doses.axis if self.rule.doses and not self.goals else GOAL_AXIS
        return figures.ladder({k: tallies.rungs(v, ladder) for k, v in by_panel.items()}, name)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not self.judged:
            return self.table().bundle()
        return self.figure().under(self.table(), self.line)

    def _earlier_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.panel != CONFIRMATION]

    def _rungs(self, ladder: str) -> dict[float, Summary]:
        at = tallies.rungs(self.cells, ladder)
        return {
            level: Summary(self.rule, self.recipe, cells, whole=False)
            for level, cells in at.items()
        }

    def _where_it_begins(self) -> str:
        leads = [f"{at.effect} with {self.rule.dose_in_words(d)}" for d, at in self.doses.items()]
        found = conditions.on_ladder(self.rule, self.cells, "doses")
        begins = "At no dose does it hold on half of the tables without failing on several."
        if found:
            begins = f"The effect begins with {self.rule.dose_in_words(found.levels[0])}."
        return f"By dose: {'; '.join(leads)}. {begins}"

    def _leads(self) -> np.ndarray:
        """On a scale where 0 is a tie."""
        leads = np.array([cell.estimate for cell in self.judged])
        leads = leads[~np.isnan(leads)]
        return np.log(leads) if leads.size and self.judged[0].ratio else leads
