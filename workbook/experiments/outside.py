"""A model from another library as a rival: on an experiment's splits, with its preparation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

import numpy as np
from numpy.typing import ArrayLike

from workbook.analysis import scores
from workbook.common import Array, checks, read_only
from workbook.common.pieces import name_of
from workbook.common.progress import progress
from workbook.common.streams import stream
from workbook.common.table import Table
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.new_patterns import NewRows, like_table
from workbook.data.prepare.scaling import Scale
from workbook.experiments import report
from workbook.experiments.answering import Answering, Answers
from workbook.experiments.description import Description, as_given, preparation_of
from workbook.experiments.fitted import Fitted, kept, restored

if TYPE_CHECKING:
    import pandas as pd

# One run on one part: the true and the predicted values, and then both as (patterns, outputs).
PartAnswers = tuple[Array, Array, Array, Array]


class OutsideModel(Protocol):
    """Anything that learns as scikit-learn's estimators do. It may have `predict_proba` too."""

    def fit(self, x: Array, t: Array, /) -> object:
        """Learn from the inputs, (patterns, inputs), and their labels or numbers."""

    def predict(self, x: Array, /) -> ArrayLike:
        """A label or a number for each pattern."""


class OutsideRuns(Answering):
    """The runs of an outside model in `wb.compare`. They are measured as `Runs` are.

    `experiment` is the one that lent its data, split and preparation, and `models` lists the
    fitted copies. There is no history and no cost: the model's training cannot be watched.
    """

    has_goal = False

    def __init__(
        self,
        name: str,
        experiment: Description,
        seed: int,
        fitted: Sequence[Fitted],
        answers: Mapping[str, Sequence[PartAnswers]],
        models: Sequence[OutsideModel] = (),
    ) -> None:
        self.name, self.experiment, self.seed, self.models = name, experiment, seed, tuple(models)
        self._fitted, self._by_part, self._scored = fitted, answers, {}
        names = ("mse", "accuracy") if experiment.data.classes else ("mse",)
        self.measures = [(name, part) for part in answers for name in names]
        finite = [[np.isfinite(o).all() for *_, o in runs] for runs in answers.values()]
        self.succeeded = read_only(np.asarray(np.all(finite, axis=0)))
        self.diverged = read_only(~self.succeeded)  # it has answered NaN or infinity

    def final(self, measure: str = "mse", part: str = "test") -> Array:
        """A measure of each run's model, (runs,). The MSE of classes is that of probabilities."""
        self._need_measure(measure, part)
        formula, worst = scores.FORMULAS[measure], scores.about(measure).worst
        pairs = self._answers_for(measure, part)
        return np.array([worst if pair is None else formula(*pair) for pair in pairs])

    def measure(self, name: str, part: str = "test") -> Array:
        """A final measure or "succeeded", (runs,)."""
        return self.succeeded if name == "succeeded" else self.final(name, part)

    def history(self, measure: str = "mse", part: str = "train") -> NoReturn:
        """Refused, as are `spent` and `cost_to_goal`."""
        self._refuse("a history over the epochs")

    def spent(self, currency: str = "epochs") -> NoReturn:
        self._refuse(currency)

    def cost_to_goal(self, currency: str = "epochs") -> NoReturn:
        self._refuse(currency)

    def predict(
        self, data: NewRows, epoch: None = None, runs: Sequence[int] | None = None
    ) -> Array:
        """Each run's answers for raw rows, (runs, patterns), as `Runs.predict` gives them."""
        return np.array([predicted for predicted, _ in self._ask(data, epoch, runs)])

    def outputs(
        self, data: NewRows, epoch: None = None, runs: Sequence[int] | None = None
    ) -> Array:
        """The answers as a network's outputs would hold them, (runs, patterns, outputs)."""
        return np.array([o for _, o in self._ask(data, epoch, runs)])

    def table(self, *measures: str, part: str | None = None, sd: bool = False) -> Table:
        """Each measure's mean on each part. `sd=True` adds the standard deviation of the runs."""
        return report.of_runs(self, self.name, measures, part, sd)

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with one row for each run."""
        import pandas as pd

        finals = {f"{part}_{name}": self.final(name, part) for name, part in self.measures}
        fates = {"succeeded": self.succeeded, "diverged": self.diverged}
        return pd.DataFrame(finals | fates).rename_axis("run")

    def saved_values(self) -> dict[str, object]:
        """A file holds no code, so it keeps the answers and not the models."""
        e = self.experiment
        return {
            "outside": self.name,
            "experiment": as_given(e),
            "seed": self.seed,
            "fitted": [each.__getstate__() for each in self._fitted],
            "answers": self._by_part,
        }

    def _ask(
        self, new: NewRows, epoch: None, runs: Sequence[int] | None
    ) -> list[tuple[Array, Array]]:
        if epoch is not None:
            self._refuse("epochs")
        if not self.models:
            raise ValueError(f"A saved file holds no code, and so no {self.name}. Compare again.")
        e, found = self.experiment, []
        data = like_table(new, e.data)
        for run in range(len(self)) if runs is None else runs:
            prepared = restored(self._fitted[run], preparation_of(e), self.seed, run)
            found.append(_asked(self.models[run], prepared.inputs(data), e.data, prepared.scale))
        return found

    def _answers(self, part: str) -> Sequence[Answers]:
        self._need_part(part)
        runs = zip(self._by_part[part], self.diverged, strict=True)
        return [None if lost else (t, predicted) for (t, predicted, _, _), lost in runs]

    def _answers_for(self, measure: str, part: str) -> Sequence[Answers]:
        if measure != "mse" or not self.experiment.data.classes:
            return self._answers(part)
        runs = zip(self._by_part[part], self.diverged, strict=True)
        return [None if lost else (coded, o) for (_, _, coded, o), lost in runs]

    def _parts(self, run: int) -> splits.Parts:
        return self._fitted[run].parts

    def _need_measure(self, measure: str, part: str) -> None:
        if measure in (*report.OF_THE_GOAL, "loss", "max_error"):
            self._refuse(measure)
        checks.one_of("measure", measure, scores.FORMULAS)
        task = "classes" if measure == "accuracy" else scores.about(measure).task
        if task not in (None, self.experiment.data.task):
            raise ValueError(f'{measure} needs {task} as targets. Ask for "mse".')
        self._need_part(part)

    def _need_part(self, part: str) -> None:
        checks.one_of("part", part, splits.PARTS)
        if part not in self._by_part:
            raise ValueError(f'The split leaves no {part} part. Ask for "train", or change it.')

    def _refuse(self, what: str) -> NoReturn:
        example = "accuracy" if self.experiment.data.classes else "rmse"
        raise ValueError(
            f"We cannot measure {what} for {self.name}, because we cannot watch it train. "
            f'Compare its answers, as with "{example}", or leave it out.'
        )


def check_rival(label: object, model: object, experiments: Sequence[Description]) -> None:
    """Refuse what is not a model, and a model for which the `experiments` name no one task."""
    if isinstance(model, type):
        raise ValueError(f"The rival {label!r} is the class {model.__name__}. Add () to make one.")
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise ValueError(
            f"The rival {label!r} is a {type(model).__name__}. Give the rivals by label, each an "
            "Experiment or a model with fit and predict."
        )
    if not experiments:
        raise ValueError(
            f"The rival {label!r} needs data and splits. Add an experiment that lends them, "
            'as in {"network": wb.Experiment(data), ...}.'
        )
    if any((e.data, e.split) != (experiments[0].data, experiments[0].split) for e in experiments):
        raise ValueError(
            f"The experiments differ in their data or split, so it is not clear which {label!r} "
            "should get. Make one comparison for each table."
        )


def fit_runs(model: OutsideModel, e: Description, runs: int, seed: int) -> OutsideRuns:
    """Fit a fresh copy of the model in each run, on that run's training part of `e`."""
    preparation, fitted, models = preparation_of(e), [], []
    answers: dict[str, list[PartAnswers]] = {}
    with progress() as bar:
        for run in range(runs):
            prepared = preparation.prepare(seed, run)
            train, copy = prepared.train, _fresh_copy(model, stream(seed, run, "init"))
            t = train.t if e.data.classes else prepared.targets(train).reshape(train.t.shape)
            copy.fit(train.x.copy(), t.copy())
            for name in splits.PARTS:
                if len(part := getattr(prepared, name)):
                    predicted, o = _asked(copy, part.x, e.data, prepared.scale)
                    answers.setdefault(name, []).append(
                        (part.t, predicted, part.coded_targets(), o)
                    )
            fitted.append(kept(prepared, preparation))
            models.append(copy)
            bar((run + 1) / runs)
    return OutsideRuns(type(model).__name__, e, seed, fitted, answers, models)


def _fresh_copy(model: Any, rng: np.random.Generator) -> OutsideModel:
    """A copy, which for scikit-learn is unfitted, and is seeded wherever it has no seed yet."""
    copy = model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else deepcopy(model)
    if hasattr(copy, "get_params") and hasattr(copy, "set_params"):
        for name, value in copy.get_params().items():
            if name.endswith("random_state") and value is None:
                copy.set_params(**{name: int(rng.integers(2**31))})
    return copy


def _asked(model: OutsideModel, x: Array, data: Dataset, scale: Scale) -> tuple[Array, Array]:
    """A model's answers in the labels or units of `data`, and the same as (patterns, outputs)."""
    name, answers = type(model).__name__, np.asarray(model.predict(x.copy()))
    shape = (len(x), *data.t.shape[1:])
    if answers.shape not in (shape, (*shape, 1)):
        raise ValueError(f"{name}.predict gave the shape {answers.shape}, and we need {shape}.")
    if not data.classes:
        o = scale.invert(answers.astype(float).reshape(len(x), -1))
        return o.reshape(shape), o
    position = {label: i for i, label in enumerate(data.classes)}
    labels = answers.ravel().tolist()
    if strangers := [label for label in labels if label not in position]:
        raise ValueError(
            f"{name} answered {name_of(strangers[0])}, which is not a class of {data.target}. "
            "Give a classifier."
        )
    chosen = np.array([position[label] for label in labels])
    p = np.zeros((len(x), len(position)))
    if hasattr(model, "predict_proba") and hasattr(model, "classes_"):
        # A class that the training part lacked has no column.
        p[:, [position[label] for label in model.classes_]] = model.predict_proba(x.copy())
    else:
        p[np.arange(len(x)), chosen] = 1
    return np.array(data.classes)[chosen], p if data.n_outputs > 1 else p[:, 1:]
