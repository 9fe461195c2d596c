"""One rule on one table, as a figure and as a table for a report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from workbook.atlas import figures
from workbook.atlas.cell import Cell
from workbook.atlas.contest import Rule
from workbook.common.table import Table
from workbook.plots.figure import Figure

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, kw_only=True)
class Trial(Cell):
    """A cell that knows its rule, and so can show itself."""

    tried: Rule = field(compare=False)

    @classmethod
    def of(cls, cell: Cell, rule: Rule) -> Trial:
        return cls(**vars(cell), tried=rule)

    def report(self) -> Table:
        """The lead as a whole and at each goal and dose, with what the tuner chose."""
        rows, cells = [], self._rows()
        for name, cell in cells.items():
            failed = " and ".join(map(str, cell.failures))
            rows.append([name, cell.verdict, cell.effect, cell.interval, failed])
        notes = [self.tried.statement, self.tried.method, self.evidence]
        if rows:
            praised, other = (rival["name"] for rival in self.settings["rivals"])
            tie = "×1" if self.ratio else "0"
            notes.append(
                f'A lead above {tie} is for "{praised}", against "{other}". '
                "Failed runs are in that order. The intervals are about these rows, not new ones."
            )
            if "all goals" in cells:
                notes.append('Under "all goals", a run has failed only if it met none of them.')
            notes += [_tuning_in_words(r) for r in self.settings["rivals"] if r["chosen"]]
        title = f"{self.rule} on {self.table}, {self.recipe} recipe: {self.verdict}"
        header = ["case", "verdict", "lead", "99% interval", "failed runs"] if rows else []
        return Table(title, header, rows, [note for note in notes if note])

    def figure(self) -> Figure:
        """The lead with its interval, as a whole and at each goal and dose."""
        if not self.applies:
            raise ValueError(f"The rule does not apply, so there is no figure. {self.evidence}")
        return figures.forest({f"{self.rule}\non {self.table}": self._rows()})

    def to_latex(self) -> str:
        return self.report().to_latex()

    def to_markdown(self) -> str:
        return self.report().to_markdown()

    def to_frame(self) -> pd.DataFrame:
        return self.report().to_frame()

    def __repr__(self) -> str:
        return repr(self.report())

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not self.applies:
            return self.report().bundle()
        return self.figure().under(self.report(), self.evidence)

    def _rows(self) -> dict[str, Cell]:
        rows: dict[str, Cell] = {}
        if not self.doses:  # else the middle dose says the same
            rows["all goals" if self.goals else "overall"] = self
        rows |= {f"goal τ = {goal.level:g}": self.at(goal) for goal in self.goals}
        rows |= {self.tried.dose_in_words(dose.level): self.at(dose) for dose in self.doses}
        return {name: cell for name, cell in rows.items() if cell.applies}


def _tuning_in_words(rival: dict[str, Any]) -> str:
    settings = []
    for name, values in rival["chosen"].items():
        words = f"{name} {values[0]}"
        if len(set(map(str, values))) > 1:
            words = f"{name} {', '.join(map(str, values))} (from the loosest goal to the tightest)"
        settings.append(f"{words}, at the edge of its grid" if name in rival["at_edge"] else words)
    return f'For "{rival["name"]}" the tuner chose {"; ".join(settings)}.'
