"""The numbers of a study: what each model answers on each run's test part, and its scores."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from workbook.analysis import new_rows, stats
from workbook.common import Array
from workbook.data import classes, splits
from workbook.data.dataset import Dataset
from workbook.data.new_patterns import like_table
from workbook.experiments.comparison import Comparison
from workbook.experiments.model import Model
from workbook.experiments.outside import OutsideRuns
from workbook.experiments.parting import Parting
from workbook.experiments.runs import Runs
from workbook.study.linear import LINEAR
from workbook.study.plan import Plan, rare_classes

MODELS = ("no skill", "linear", "network")
LOG_RMSE = "RMSE of log10"
_MEASURES = {
    LOG_RMSE: "rmse",
    "RMSE": "rmse",
    "MAE": "mae",
    "accuracy": "accuracy",
    "balanced accuracy": "balanced_accuracy",
}


class Trials:
    """The trainings of a study, and the one that each run keeps for each model."""

    without: Trials | None = None  # the same study without the inputs that may restate the target
    outside: Mapping[str, OutsideRuns] = {}  # the user's own rivals

    def __init__(self, rivals: Comparison, plan: Plan) -> None:
        self.rivals, self.plan = rivals, plan  # the linear models, and each size of network
        self.data, self.seed = plan.data, rivals[LINEAR].seed
        self.sizes = [label for label in rivals if not label.startswith(LINEAR)]
        self._intervals: dict[tuple[str, str], stats.Interval] = {}
        self.chosen = self._best_of(self.sizes)  # by each run
        self.chosen_linear = self._best_of([label for label in rivals if label not in self.sizes])

    def __setstate__(self, state: dict[str, object]) -> None:
        """Unpickle. Up to version 0.2 a study had no plan, and always dealt its rows at random."""
        self.__dict__.update(state)
        if "plan" not in state:
            rivals, data = self.rivals, self.data
            self.__dict__.clear()
            Trials.__init__(self, rivals, Plan(data, Parting(rivals[LINEAR].experiment.split)))

    @property
    def main_measure(self) -> str:
        """What the verdict goes by. With a rare class, plain accuracy would flatter."""
        if self.data.classes:
            return "balanced accuracy" if rare_classes(self.data) else "accuracy"
        return LOG_RMSE if self.plan.log_target else "RMSE"

    @property
    def model(self) -> Model:
        """The network with the least validation error. It answers as it did in the study."""
        errors = {size: self.rivals[size].final("mse", "validation") for size in self.sizes}
        model = self.rivals[min(errors, key=lambda size: errors[size].min())].best()
        return replace(
            model,
            transforms=(self.plan.with_log_inputs, *model.transforms),
            log_target=self.plan.log_target,
            class_sizes=self._class_sizes(model.run) if self.plan.balanced else None,
        )

    @cached_property
    def parts(self) -> list[splits.Parts]:
        """Each run's rows."""
        return [self.rivals[LINEAR]._parts(run) for run in range(len(self.chosen))]

    @cached_property
    def tested(self) -> tuple[list[Array], dict[str, list[Array]]]:
        """Each run's test targets, and each model's answers to them.

        Classes are given by their position in `data.classes`.
        """
        learnt = self.rivals[LINEAR].experiment.data
        answers: dict[str, list[Array]] = {name: [] for name in (*MODELS, *self.outside)}
        for run, (train, _, test) in enumerate(self.parts):
            if learnt.classes:
                guess = np.asarray(np.bincount(learnt._codes[train]).argmax())
            else:
                guess = self._in_units(learnt.t[train].mean())
            answers["no skill"].append(np.full(len(test), guess))
            linear, network = self.rivals[self.chosen_linear[run]], self.rivals[self.chosen[run]]
            trained: dict[str, Runs | OutsideRuns] = {"linear": linear, "network": network}
            for name, runs in {**trained, **self.outside}.items():
                answers[name].append(self._answers(runs, run, learnt[test]))
        t = self.data._codes if self.data.classes else self.data.t
        return [t[part.test] for part in self.parts], answers

    @cached_property
    def scores(self) -> dict[str, dict[str, Array]]:
        """`scores[measure][model]` has each run's score on its test part.

        A run with no test pattern of a class has NaN as its recall of that class.
        """
        targets, answers = self.tested
        by_model = {
            model: [self._scores(t, o) for t, o in zip(targets, own, strict=True)]
            for model, own in answers.items()
        }
        return {
            name: {model: np.array([run[name] for run in runs]) for model, runs in by_model.items()}
            for name in by_model["network"][0]
        }

    def interval(self, measure: str, model: str) -> stats.Interval:
        """A model's mean score, with a 95% interval for what it will give on new rows."""
        if (measure, model) not in self._intervals:
            self._intervals[measure, model] = new_rows.interval(self._scored(measure, model))
        return self._intervals[measure, model]

    def difference(self, rival: str) -> stats.Difference:
        """The network's main measure minus that of another model, such as "linear", on new rows."""
        ours, theirs = (self._scored(self.main_measure, model) for model in ("network", rival))
        return new_rows.difference(ours, theirs, ranks=None if ours.failed.any() else False)

    def predict(self, new: Dataset | pd.DataFrame) -> Array:
        """The answers of each run's chosen network, (runs, patterns), as `Runs.predict` gives."""
        patterns = self.plan.with_log_inputs(like_table(new, self.data))
        chosen = [self.rivals[size] for size in self.chosen]
        answers = np.array([self._answers(runs, run, patterns) for run, runs in enumerate(chosen)])
        if not self.data.classes:
            return np.where(np.isinf(answers), np.nan, answers)
        labels = np.array(self.data.classes)[answers]
        return np.where(answers < 0, np.array(None), labels) if (answers < 0).any() else labels

    def _best_of(self, labels: list[str]) -> list[str]:
        errors = [self.rivals[label].final("mse", "validation") for label in labels]
        return [labels[i] for i in np.argmin(errors, axis=0)]

    def _answers(self, runs: Runs | OutsideRuns, run: int, patterns: Dataset) -> Array:
        """A run that diverged answers infinity, or the class −1, which is always wrong."""
        if runs.diverged[run]:
            return np.full(len(patterns), -1 if self.data.classes else np.inf)
        if not self.data.classes:
            return self._in_units(runs.predict(patterns, runs=[run])[0])
        if not self.plan.balanced:
            labels: Array = runs.predict(patterns, runs=[run])[0]
            return np.searchsorted(np.array(self.data.classes), labels)
        p = classes.probabilities(runs.outputs(patterns, runs=[run])[0])
        return classes.chosen_fairly(p, self._class_sizes(run))

    def _class_sizes(self, run: int) -> Array:
        """How many patterns of each class a run was trained on."""
        trained = self.data._codes[self.parts[run].train]
        return np.bincount(trained, minlength=len(self.data.classes))

    def _in_units(self, learnt: Array) -> Array:
        return 10 ** np.clip(learnt, -150, 150) if self.plan.log_target else learnt

    @np.errstate(invalid="ignore", over="ignore")
    def _scores(self, t: Array, o: Array) -> dict[str, float]:
        if not self.data.classes:
            scores = {"RMSE": np.sqrt(np.mean((t - o) ** 2)), "MAE": np.mean(abs(t - o))}
            if self.plan.log_target:
                return {LOG_RMSE: np.sqrt(np.mean(np.log10(o / t) ** 2)), **scores}
            return scores
        count = len(self.data.classes)
        recalls = np.bincount(t, o == t, count) / np.bincount(t, minlength=count)
        by_class = {f"recall of {c}": r for c, r in zip(self.data.classes, recalls, strict=True)}
        return {"accuracy": np.mean(t == o), "balanced accuracy": np.nanmean(recalls), **by_class}

    def _scored(self, measure: str, model: str) -> new_rows.Scored:
        targets, answers = self.tested
        runs: list[new_rows.Answers | None] = []
        for part, t, o in zip(self.parts, targets, answers[model], strict=True):
            diverged = (o < 0).any() if self.data.classes else np.isinf(o).any()
            t, o = (np.log10(t), np.log10(o)) if measure == LOG_RMSE else (t, o)
            runs.append(None if diverged else new_rows.Answers(part.test, t, o))
        among = None
        if measure not in _MEASURES:  # a recall is the accuracy among the patterns of one class
            recalls = [f"recall of {label}" for label in self.data.classes]
            among = self.data._codes == recalls.index(measure)
        split = self.plan.parting.split
        return new_rows.scored(
            _MEASURES.get(measure, "accuracy"),
            runs,
            splits.bundles(split, self.data),
            folds=split.k if isinstance(split, splits.KFold) else 1,
            in_order=isinstance(split, splits.InOrder),
            among=among,
        )
