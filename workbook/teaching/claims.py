"""A claim: a rule of thumb, the evidence on it, and the verdict that the evidence gives."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from workbook import atlas
from workbook.analysis import verdicts
from workbook.analysis.evidence import Evidence
from workbook.analysis.verdicts import DEPENDS, FAILS, HOLDS, SMALL, UNDECIDED, VERDICTS
from workbook.common import checks
from workbook.common.markup import as_html
from workbook.plots.evidence import intervals
from workbook.plots.faults import faults
from workbook.plots.figure import img, png
from workbook.teaching import records
from workbook.teaching.claim_sentence import sentence

LOOKS = {
    HOLDS: ("✔", "#009E73"),
    FAILS: ("✘", "#D55E00"),
    SMALL: ("≈", "#888888"),
    DEPENDS: ("⇄", "#0072B2"),
    UNDECIDED: ("?", "#E69F00"),
}
ATLAS_KEY = "Each mark is a table. A lead inside the grey band is too small to matter (chapter 16)."


@dataclass(frozen=True, repr=False)
class Claim:
    """A statement with its evidence. `verdict` judges it, and `sentence` says what was measured."""

    id: str
    statement: str
    settings: Mapping[str, Evidence]
    expected: str
    parts: bool = False  # whether `settings` are parts of the statement that must all be true
    data: str = ""  # what the evidence rests on, in words

    @property
    def verdict(self) -> str:
        combine = verdicts.of_parts if self.parts else verdicts.across_settings
        return combine(self._verdicts)

    @property
    def sentence(self) -> str:
        """What was measured, in one plain sentence."""
        return sentence(self.settings)

    @property
    def tally(self) -> dict[str, int]:
        """How many settings, or parts, have each verdict."""
        return verdicts.tally(self._verdicts)

    @property
    def summary(self) -> str:
        """The tally in words. Empty if there is one piece of evidence."""
        if len(self.settings) == 1:
            return ""
        what = "parts that must all be true" if self.parts else "settings"
        return verdicts.tally_in_words(self._verdicts, "in", what)

    @property
    def clearance(self) -> float:
        """The standard errors between the evidence and another verdict."""
        every = self.settings.values()
        clearest = {
            verdict: max(e.clearance for e in every if e.verdict == verdict)
            for verdict in self.tally
        }
        if self.verdict == DEPENDS:  # two verdicts that differ are enough
            return sorted(clearest.values())[-2]
        if self.verdict == FAILS and self.parts:  # one part that fails is enough
            return clearest[FAILS]
        return min(e.clearance for e in every)

    @property
    def _verdicts(self) -> list[str]:
        return [evidence.verdict for evidence in self.settings.values()]

    @property
    def evidence(self) -> list[str]:
        """A sentence for each setting."""
        return [
            f"{name} ({e.verdict}). {e}" if name else str(e) for name, e in self.settings.items()
        ]

    @property
    def lines(self) -> list[str]:
        """What stands under the verdict: the tally, if there is one, and the evidence."""
        if not self.summary:
            return self.evidence
        return [f"{self.summary.capitalize()}.", *self.evidence]

    @property
    def scope(self) -> str:
        """What the verdict is about."""
        data = f"Data: {self.data}. " if self.data else ""
        return f"{data}The verdict is about these rows only. On new rows it could differ."

    @property
    def advice(self) -> str:
        """A word to the student whose verdict is not the one that the text expects."""
        if self.verdict == self.expected:
            return ""
        expects = f"The text around this cell expects “{self.expected}”."
        if self.verdict != UNDECIDED:
            return (
                f"{expects} If you changed the experiment, you have found a setting where things "
                "go otherwise: can you say why?"
            )
        unsettled = [e for e in self.settings.values() if e.verdict == UNDECIDED]
        if any(e.hidden and not math.isnan(e.estimate.low) for e in unsettled):
            return f"{expects} These runs cannot tell. Train for longer, so that fewer fail."
        return f"{expects} These runs cannot tell, which is no evidence against it. Add runs."

    @cached_property
    def in_atlas(self) -> atlas.Results | None:
        """How the rule of the same id fares on the panel, if the atlas has one."""
        if self.id not in atlas.RULES:
            return None
        return atlas.results(self.id) or None

    @cached_property
    def atlas_lines(self) -> list[str]:
        """The atlas's rule, which may be worded more widely, and a line for each recipe."""
        if self.in_atlas is None:
            return []
        lines = [f"In the atlas: {atlas.RULES[self.id].statement}"]
        summaries = self.in_atlas.summaries()
        if len(summaries) == 1:
            return [*lines, summaries[0].line]
        return lines + [f"{s.recipe.capitalize()} recipe: {s.line}" for s in summaries]

    def _atlas_html(self) -> str:
        if self.in_atlas is None:
            return ""
        text = "<br>".join(map(as_html, [*self.atlas_lines, ATLAS_KEY]))
        picture = img(png(self.in_atlas.figure()), " ".join(self.atlas_lines))
        summaries = self.in_atlas.summaries()
        standings = [f"{s.standing} ({s.recipe} recipe)" for s in summaries]
        if len({s.standing for s in summaries}) == 1:
            standings = [summaries[0].standing]
        return records.folded(
            as_html(f"Its standing in the atlas of many tables: {', '.join(standings)}"),
            f'<p>{text}</p><div class="wb-atlas" style="max-width:680px">{picture}</div>',
        )

    def __repr__(self) -> str:
        lines = [f"{self.id}: {self.statement}", f"Verdict: {self.verdict}", self.sentence]
        return "\n".join([*lines, *self.lines, self.scope, *self.atlas_lines])

    def _ipython_display_(self) -> None:
        """`claim` has shown it already, so as a cell's last line it adds nothing."""

    def bundle(self) -> records.Bundle:
        """The card: the verdict and one sentence, with the statistics and the atlas folded."""
        figure = intervals(self.settings)
        sign, colour = LOOKS[self.verdict]
        tally = f" ({self.summary})" if self.summary else ""
        advice = f"<p>{as_html(self.advice)}</p>" if self.advice else ""
        statistics = img(png(figure), " ".join(self.evidence))
        statistics += "".join(f"<p>{as_html(line)}</p>" for line in self.evidence)
        html = (
            f'<div id="{self.id}" class="wb-claim tex2jax_ignore mathjax_ignore" '
            f'style="border-left:5px solid {colour};padding:2px 12px;margin:4px 0">'
            f'<p><b style="font-size:1.2em">{sign} Verdict: {self.verdict}</b>{tally}</p>'
            f"<p><b>Claim</b> <code>{self.id}</code>: {as_html(self.statement)}</p>"
            f"<p>{as_html(self.sentence)}</p>{advice}"
            f"<p><small>{as_html(self.scope)}</small></p>"
            f"{records.folded('The statistics', statistics)}{self._atlas_html()}</div>"
        )
        return {"text/html": html, "text/plain": repr(self)} | records.record(
            "claim",
            self.id,
            figure,
            statement=self.statement,
            verdict=self.verdict,
            sentence=self.sentence,
            expected=self.expected,
            evidence=" ".join(self.evidence),
            lines=self.lines,
            tally=self.tally,
            summary=self.summary,
            data=self.data,
            atlas=self.atlas_lines,
            clearance=round(self.clearance, 1) if math.isfinite(self.clearance) else None,
            faults=faults(figure) if records.strict() else [],
        )


def claim(
    id: str,
    statement: str,
    evidence: Evidence | Mapping[str, Evidence],
    *,
    expected: str,
    parts: bool = False,
    data: str = "",
) -> Claim:
    """Judge a statement by `wb.lower(...)` or `wb.higher(...)`, or by one for each named setting.

    It shows a card in a notebook, and gives a `Claim` with its `verdict` and its `sentence`.

    - `id`: a short name, of small letters, digits and hyphens
    - `expected`: the verdict that the surrounding text relies on. It never sways the verdict
    - `parts`: the named pieces are not settings, but parts of the statement that must all be true
    - `data`: what the evidence rests on, such as "wine and digits"

    >>> import workbook as wb
    >>> quick, slow = [20, 24, 22, 25, 21, 23], [41, 50, 43, 52, 44, 45]
    >>> evidence = wb.lower(quick, than=slow, measure="epochs", margin="cost")
    >>> judged = wb.claim("first-is-quicker", "The first is quicker.", evidence, expected="holds")
    >>> judged.verdict
    'holds'
    >>> judged.sentence
    'Compared with “second”, “first” needed 2 times fewer epochs.'
    """
    records.check_name(id)
    checks.one_of("expected verdict", expected, [v for v in VERDICTS if v != UNDECIDED])
    settings = dict(evidence) if isinstance(evidence, Mapping) else {"": evidence}
    if not settings or not all(isinstance(e, Evidence) for e in settings.values()):
        raise ValueError("Give the evidence as wb.lower(...) or wb.higher(...), or a dict of them.")
    if not isinstance(data, str):
        raise ValueError('Name the data in words, as in data="wine and digits".')
    named = {str(name): e for name, e in settings.items()}
    judged = Claim(id, statement, named, expected, parts, data)
    if records.in_notebook():
        records.show(judged.bundle())
    if records.strict() and judged.verdict != expected:
        raise AssertionError(f"The text expects {expected!r}, but the evidence says:\n{judged!r}")
    return judged
