"""The one way in which every rule is put to a table: tune both rivals, run them, and judge."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import workbook as wb
from workbook.analysis import verdicts
from workbook.analysis.evidence import CONFIDENCE, Evidence, higher
from workbook.analysis.failures import hidden_verdicts
from workbook.atlas.bench import MOST_ROWS, SETUP_SEED, Bench, around, rate_of
from workbook.atlas.cell import DOES_NOT_APPLY, Cell
from workbook.atlas.contest import Contest, Rival, Rule
from workbook.atlas.measures import Measure
from workbook.common import Array
from workbook.experiments.runs import Runs
from workbook.experiments.settings import with_settings

RUNS = 100
COARSE, FINE = 3.0, 1.44  # the steps between the rates of a grid


class Choice(NamedTuple):
    chosen: dict[str, Any]  # for each tuned setting, its value or its label
    at_edge: tuple[str, ...] = ()


class Outcome(NamedTuple):
    values: Array  # (runs,)
    failed: Array  # (runs,)


class Protocol:
    """Judges rules on one bench. Rules share rivals, so it remembers what it has trained."""

    def __init__(self, bench: Bench, runs: int = RUNS, seed: int = 0) -> None:
        self.bench, self.runs, self.seed = bench, runs, seed
        self._choices: dict[object, Choice] = {}
        self._outcomes: dict[object, Outcome] = {}

    def cell(self, rule: Rule, table: str) -> Cell:
        started = time.process_time()
        try:
            self.bench.check()
            made = rule.setup(self.bench)
            contests = made if isinstance(made, list) else [made]
            evidence = _weakest([self.evidence(contest) for contest in contests])
        except ValueError as reason:  # the rule's own condition, or the library's refusal
            return Cell(rule.id, table, self.bench.recipe, DOES_NOT_APPLY, str(reason))
        words = str(evidence)
        if len(contests) > 1:
            words = f"The weakest of {len(contests)} parts. {words}"
        if self.bench.shortened:
            words += f" Only {MOST_ROWS:,} of the rows were used."
        e, null, margin = evidence.estimate, evidence.null, evidence.margin
        numbers = np.array([e.mean, e.low, e.high, null - margin, null + margin])
        numbers = np.exp(numbers) if evidence.ratio else numbers
        estimate, low, high, *too_small = (float(f"{number:.5g}") for number in numbers)
        return Cell(
            rule=rule.id,
            table=table,
            recipe=self.bench.recipe,
            verdict=evidence.verdict,
            evidence=words,
            estimate=estimate,
            low=low,
            high=high,
            runs=evidence.runs,
            ratio=evidence.ratio,
            too_small=(too_small[0], too_small[1]),
            failures=evidence.failures,
            settings=self._settings(contests),
            seconds=round(time.process_time() - started, 2),
        )

    def evidence(self, contest: Contest) -> Evidence:
        """How much higher the other rival's values are than the praised one's."""
        measure, margin = contest.measure, contest.measure.margin
        praised, other = (self.outcome(r, measure) for r in (contest.praised, contest.other))
        evidence = higher(
            other.values,
            than=praised.values,
            measure=measure.name,
            names=(contest.other.name, contest.praised.name),
            margin=None if margin.ratio else margin.size,
            factor=margin.size if margin.ratio else None,
            failed=(other.failed, praised.failed),
            percent=not margin.ratio,
        )
        evidence = replace(evidence, failures=evidence.failures[::-1])
        if contest.by is not None:
            threshold = float(np.log(contest.by))
            evidence = replace(evidence, null=threshold, margin=0.0, against_threshold=True)
        if not measure.capped:
            return evidence
        # The budget flatters the rival that spends it all, so its wins and its ties are in doubt.
        leads = np.log(other.values / praised.values) - evidence.null
        failed = [praised.failed, other.failed]
        hidden = hidden_verdicts(leads, failed[0], failed[1], failed, evidence.margin, CONFIDENCE)
        return replace(evidence, hidden=hidden)

    def outcome(self, rival: Rival, measure: Measure) -> Outcome:
        key = (_key(rival), measure.name)
        if key not in self._outcomes:
            self._outcomes[key] = self._run(rival, measure)
        return self._outcomes[key]

    def choice(self, rival: Rival, measure: Measure) -> Choice:
        key = (_key(rival), measure.tuned_as or measure.name)
        if key not in self._choices:
            self._choices[key] = _tune(rival, measure)
        return self._choices[key]

    def _run(self, rival: Rival, measure: Measure) -> Outcome:
        tuned = _with(rival, self.choice(rival, measure).chosen)
        values, failed = [], []
        shares = np.array_split(np.arange(self.runs), min(len(rival.guesses), self.runs))
        for number, share in enumerate(shares):
            experiment = with_settings(tuned, rival.guesses[number])
            seed = self.seed + 2 * number * SETUP_SEED  # each guess gets runs of its own
            runs = experiment.run(len(share) * rival.networks, seed)
            values.append(measure.of(runs))
            failed.append(measure.failed(runs).reshape(len(share), -1).any(axis=1))
        return Outcome(np.concatenate(values), np.concatenate(failed))

    def _settings(self, contests: list[Contest]) -> dict[str, Any]:
        rivals = []
        for contest in contests:
            for rival in (contest.praised, contest.other):
                chosen, at_edge = self.choice(rival, contest.measure)
                rivals.append({"name": rival.name, "chosen": chosen, "at_edge": list(at_edge)})
        return {"seed": self.seed, "pilot": self.bench.pilot._asdict(), "rivals": rivals}


def _tune(rival: Rival, measure: Measure) -> Choice:
    """A coarse grid of all the settings and then, where it matters, a fine one of the rate."""

    def mean(runs: Runs) -> Array:
        # The tuner goes by the median, which would overlook four failures in ten.
        return np.full(len(runs), measure.guide(runs).mean())

    grid: dict[str, Any] = dict(rival.tune)
    if rate_of(rival.experiment) and not rival.keep_rate:
        grid.setdefault("rate", around(rate_of(rival.experiment), COARSE))
    if not grid:
        return Choice({})
    coarse = wb.tune(rival.experiment, mean, seed=SETUP_SEED, **grid)
    if "rate" not in grid or not measure.sharp:
        return Choice(coarse.chosen, coarse.at_edge)
    rates = around(coarse.chosen["rate"], FINE)
    fine = wb.tune(coarse.experiment, mean, seed=SETUP_SEED, widen=1, rate=rates)
    return Choice(coarse.chosen | fine.chosen, coarse.at_edge)


def _with(rival: Rival, chosen: dict[str, Any]) -> wb.Experiment:
    """The rival's experiment with the chosen settings. A label stands for its value."""
    settings = {}
    for name, value in chosen.items():
        offered = rival.tune.get(name)
        settings[name] = offered[value] if isinstance(offered, dict) else value
    return with_settings(rival.experiment, settings)


def _key(rival: Rival) -> object:
    """All that decides a rival's results. Its name does not."""
    how = repr((rival.tune, rival.keep_rate, rival.guesses, rival.networks))
    return rival.experiment, how


def _weakest(parts: list[Evidence]) -> Evidence:
    """Of parts that must all be true, the one that decides the verdict."""
    verdict = verdicts.of_parts(part.verdict for part in parts)
    deciding = [part for part in parts if part.verdict == verdict]
    return min(deciding, key=lambda part: part.estimate.mean)
