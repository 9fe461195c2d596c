"""The one way in which every rule is put to a table: tune both rivals, run them, and judge."""

from __future__ import annotations

import math
import time
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbook.analysis import verdicts
from workbook.analysis.evidence import Evidence, higher
from workbook.atlas import races
from workbook.atlas.bench import MOST_ROWS, SETUP_SEED, Bench, DoesNotApply
from workbook.atlas.cell import DOES_NOT_APPLY, Cell, Finding, lead_of
from workbook.atlas.contest import Contest, Rival, Rule
from workbook.atlas.goals import LEVELS
from workbook.atlas.measures import Race, RunMeasure
from workbook.atlas.tables import panel_of
from workbook.atlas.tuning import BestSettings, TrainingOnly, Tuner
from workbook.common import Array
from workbook.experiments.experiment import Experiment
from workbook.training.stopping import Goal

RUNS = 100


class Judgement(NamedTuple):
    overall: Evidence
    at_goals: list[Evidence | None]  # of a race. None stands for a goal that is out of reach
    choices: list[dict[str, object]]  # what the tuner chose for each rival


class Protocol:
    """Judges rules on one bench. Rules share rivals, so it remembers what it has trained."""

    def __init__(self, bench: Bench, runs: int = RUNS, seed: int = 0) -> None:
        self.bench, self.runs, self.seed = bench, runs, seed
        self._tuners: dict[str, Tuner] = {}
        self._values: dict[object, tuple[Array, Array]] = {}
        self._arrivals: dict[Experiment, races.Arrivals] = {}

    def cell(self, rule: Rule, table: str) -> Cell:
        """Judge the rule at its middle dose, and under the classic recipe at its other doses."""
        started = time.process_time()
        panel = panel_of(self.bench.data)
        blank = Cell(rule.id, table, self.bench.recipe, DOES_NOT_APPLY, "", panel=panel)
        try:
            self.bench.check()
            judged = self.judge(rule)
        except ValueError as reason:  # the rule's own condition, or the library's refusal
            return replace(blank, evidence=str(reason))
        evidence = judged.overall
        words = str(evidence)
        if panel is None:
            words += f" {self.bench.parting.words}"
        if self.bench.shortened:
            words += f" Only {MOST_ROWS:,} of the rows were used."
        doses = rule.doses.values if rule.doses and not self.bench.modern else ()
        return replace(
            blank,
            verdict=evidence.verdict,
            evidence=words,
            estimate=lead_of(evidence, evidence.estimate.mean),
            low=lead_of(evidence, evidence.estimate.low),
            high=lead_of(evidence, evidence.estimate.high),
            runs=self.runs,
            ratio=evidence.ratio,
            too_small=(
                lead_of(evidence, evidence.null - evidence.margin),
                lead_of(evidence, evidence.null + evidence.margin),
            ),
            failures=evidence.failures,
            measure=evidence.quantity.rpartition(f", {judged.choices[1]['name']}")[0],
            goals=tuple(map(Finding.of, LEVELS, judged.at_goals)),
            doses=tuple(self._at_dose(rule, dose, evidence) for dose in doses),
            traits=self.bench.traits,
            settings={"seed": self.seed, "pilot": self._pilot(judged), "rivals": judged.choices},
            seconds=round(time.process_time() - started, 2),
        )

    def judge(self, rule: Rule, dose: float | None = None) -> Judgement:
        """Judge each contest of the rule. All must be won, so the weakest decides."""
        parts = [self._judge_contest(contest) for contest in rule.contests(self.bench, dose)]
        overall = _weakest([part.overall for part in parts])
        (weakest,) = (part for part in parts if part.overall is overall)
        at_goals: list[Evidence | None] = []
        for found in zip(*(part.at_goals for part in parts), strict=True):
            in_reach = [evidence for evidence in found if evidence is not None]
            at_goals.append(_weakest(in_reach) if len(in_reach) == len(parts) else None)
        return Judgement(overall, at_goals, weakest.choices)

    def choices(self, rival: Rival, measure: RunMeasure | Race) -> list[BestSettings]:
        """The rival's best settings: for each goal of a race, or once for another measure."""
        return self._tuners.setdefault(measure.tuned_as, Tuner(measure)).choices(rival)

    @cached_property
    def _with_half_the_runs(self) -> Protocol:
        """For the other doses, which only have to show where an effect begins."""
        return Protocol(self.bench, math.ceil(self.runs / 2), self.seed)

    def _at_dose(self, rule: Rule, dose: float, at_middle: Evidence) -> Finding:
        if rule.doses and dose == rule.doses.middle:
            return Finding.of(dose, at_middle)
        try:
            return Finding.of(dose, self._with_half_the_runs.judge(rule, dose).overall)
        except DoesNotApply:
            return Finding.of(dose, None)

    def _judge_contest(self, contest: Contest) -> Judgement:
        measure, rivals = contest.measure, (contest.praised, contest.other)
        choices = [self.choices(rival, measure) for rival in rivals]
        notes = [_noted(rival, chosen) for rival, chosen in zip(rivals, choices, strict=True)]
        if isinstance(measure, Race):
            praised, other = (self._race(chosen, measure) for chosen in choices)
            overall, at_goals = races.judge(contest, praised, other)
            self.bench.require(overall, "No goal is within the reach of either rival.")
            assert overall is not None
            return Judgement(overall, at_goals, notes)
        ours, our_failures = self._measured(contest.praised, choices[0][0], measure)
        theirs, their_failures = self._measured(contest.other, choices[1][0], measure)
        margin = measure.margin
        evidence = higher(
            theirs,
            than=ours,
            measure=measure.name,
            names=(contest.other.name, contest.praised.name),
            margin=None if margin.ratio else margin.size,
            factor=margin.size if margin.ratio else None,
            failed=(their_failures, our_failures),
            percent=not margin.ratio,
        )
        evidence = replace(evidence, failures=evidence.failures[::-1])
        return Judgement(contest.with_threshold(evidence), [], notes)

    def _race(self, choices: list[BestSettings], race: Race) -> races.Costs:
        """A rival's cost to each goal, with the settings that were chosen for that goal."""
        chosen = [choice.experiment for choice in choices]
        last_goal = dict(zip(chosen, race.goals, strict=True))  # the tightest that each one runs to
        costs = []
        for number, experiment in enumerate(chosen):
            stopped = experiment.but(stop=Goal(mse=last_goal[experiment]))
            if stopped not in self._arrivals:
                runs = stopped.but(split=TrainingOnly(stopped.split)).run(self.runs, self.seed)
                self._arrivals[stopped] = races.arrivals(runs, race.goals)
            in_currency = self._arrivals[stopped][race.currency]
            costs.append(in_currency.to_goals[number])
        return races.Costs(np.array(costs), in_currency.budget)

    def _measured(
        self, rival: Rival, choice: BestSettings, measure: RunMeasure
    ) -> tuple[Array, Array]:
        """Each run's value of the measure, and whether the run failed."""
        key = (choice.experiment, repr(rival.guesses), rival.networks, measure.name)
        if key not in self._values:
            values, failed = [], []
            shares = np.array_split(np.arange(self.runs), min(len(rival.guesses), self.runs))
            for number, share in enumerate(shares):
                experiment = choice.experiment.but(**rival.guesses[number])
                seed = self.seed + 2 * number * SETUP_SEED  # each guess gets runs of its own
                runs = experiment.run(len(share) * rival.networks, seed)
                values.append(measure.of(runs))
                failed.append(measure.failed(runs).reshape(len(share), -1).any(axis=1))
            self._values[key] = np.concatenate(values), np.concatenate(failed)
        return self._values[key]

    def _pilot(self, judged: Judgement) -> dict[str, object]:
        """The numbers that the bench found for this table, which the rule may have used."""
        pilot: dict[str, object] = {"rate": self.bench.rate}
        if judged.at_goals:
            goals = self.bench.goals
            pilot |= {"best optimizer": goals.best_optimizer, "goals": list(goals.errors)}
        return pilot


def _noted(rival: Rival, choices: list[BestSettings]) -> dict[str, object]:
    """A rival's choices as plain values: for each setting, a list with one value for each goal."""
    chosen = {name: [choice.chosen[name] for choice in choices] for name in choices[0].chosen}
    at_edge = sorted({name for choice in choices for name in choice.at_edge})
    return {"name": rival.name, "chosen": chosen, "at_edge": at_edge}


def _weakest(parts: list[Evidence]) -> Evidence:
    """Of parts that must all be true, the one that decides the verdict."""
    verdict = verdicts.of_parts(part.verdict for part in parts)
    deciding = [part for part in parts if part.verdict == verdict]
    return min(deciding, key=lambda part: part.estimate.mean)
