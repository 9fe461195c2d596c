"""A study's results as a table, a sentence, records for JSON, and CSV."""

from __future__ import annotations

import csv
import io
from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from workbook.analysis import stats
from workbook.common import Array
from workbook.common.pieces import code
from workbook.common.table import Table, figures
from workbook.data.dataset import Dataset
from workbook.data.prepare import DEFAULT

if TYPE_CHECKING:
    from workbook.own_data.study import Study

MOST_SHOWN = 50  # rows of predictions
RARE = 0.2  # a class this much smaller than the largest hides in the accuracy


def estimate(study: Study, scores: Array) -> stats.Interval:
    """The mean over the runs that have a score. The interval of a share stays in [0, 1]."""
    scores = scores[~np.isnan(scores)]
    if not scores.size:
        return stats.Interval(np.nan, np.nan, np.nan)
    middle = stats.summarize(scores)
    low, high = np.clip([middle.low, middle.high], 0, 1 if study.data.classes else None).tolist()
    return stats.Interval(middle.mean, low, high, of=middle.of)


def main_measure(study: Study) -> str:
    """What the verdict goes by. With a rare class, plain accuracy would flatter."""
    if not study.data.classes:
        return "RMSE"
    counts = np.unique(study.data.t, return_counts=True)[1]
    return "balanced accuracy" if counts.min() < RARE * counts.max() else "accuracy"


def table(study: Study) -> Table:
    data, percent = study.data, bool(study.data.classes)
    sizes = {f"recall of {label}": f" ({np.sum(data.t == label):,})" for label in data.classes}
    rows = [
        [name + sizes.get(name, ""), *(estimate(study, s).text(percent) for s in models.values())]
        for name, models in study.scores.items()
    ]
    measures = (
        "Recall is the share of a class that is recognized, and the class's size is in brackets. "
        "Balanced accuracy is the mean of the recalls."
        if percent
        else f"RMSE is the root of the mean squared error and MAE the mean absolute error, both "
        f"in the unit of {data.target}."
    )
    notes = [
        f"Means over the runs, with 95% confidence intervals. {measures}",
        *notes_on(study),
        sentence(study),
    ]
    title = f"Predicting {data.target}: {len(study.chosen)} runs, on their test parts"
    return Table(title, ["measure", *study.tested[1]], rows, notes)


def notes_on(study: Study) -> list[str]:
    """The sizes that were tried, and what should make a reader careful."""
    chosen, runs = Counter(study.chosen), len(study.chosen)
    tried = [f"{size} in {chosen[size]}" for size in list(study.rivals)[1:]]
    notes = [f"Best on validation data: {', '.join(tried)} of {runs} runs."] * (len(tried) > 1)
    notes += study.rivals["linear"].notes
    epochs = study.rivals["linear"].experiment.epochs
    gains = {name: _late_gain(rival) for name, rival in study.rivals.items()}
    for model, rivals in {"linear model": ["linear"] * runs, "network": study.chosen}.items():
        if np.median([gains[name][run] for run, name in enumerate(rivals)]) > 0.02:
            notes.append(f"The {model} was still improving after {epochs} epochs. Raise epochs=.")
    if lost := sum(int(rival.diverged.sum()) for rival in study.rivals.values()):
        notes.append(f"{lost} trainings diverged, and count as the worst.")
    if any(np.sum(study.data.t == label) < 20 for label in study.data.classes):
        notes.append(
            "The recall of a class with under 20 patterns is rough, however narrow its interval. "
            "It is undefined for a class too small to reach a test part."
        )
    if len(study.data) < 100:
        notes.append(
            f"A test part has only {study.tested[0].shape[1]} patterns. Another sample of this "
            "size could give results well outside these intervals."
        )
    return notes


def sentence(study: Study) -> str:
    data, measure, percent = study.data, main_measure(study), bool(study.data.classes)
    scores, sizes = study.scores[measure], list(study.rivals)[1:]
    network, linear, no_skill = (estimate(study, scores[m]).text(percent) for m in reversed(scores))
    units = " or ".join(size.removesuffix(" hidden") for size in sizes)
    choice = ", chosen on validation data" * (len(sizes) > 1)
    e = study.rivals[sizes[0]].experiment
    extras = f"; weight decay {e.decay:g}" * (e.decay > 0)
    if e.prepare != DEFAULT:
        extras += f"; prepared by {', '.join(map(code, e.prepare)) or 'no step'}"
    method = (
        f"In {len(study.chosen)} random 60/20/20 splits of {len(data):,} patterns, a network "
        f"({units} hidden tanh units{choice}; RPROP with early stopping{extras}) predicted "
        f"{data.target} with a mean test {measure} of {network}, against {linear} for a linear "
        f"model and {no_skill} for always guessing the {'commonest class' if percent else 'mean'}."
    )
    if len(study.chosen) == 1:
        return f"{method} One run cannot say which is better."
    verdicts = []
    for rival, words in {"no skill": "guessing", "linear": "the linear model"}.items():
        d = stats.difference(scores["network"], scores[rival])
        higher, lower = ("better", "worse") if percent else ("worse", "better")
        side = higher if d.low > 0 else lower if d.high < 0 else ""
        slight = abs(d.mean) < (0.02 if percent else 0.05 * estimate(study, scores[rival]).mean)
        verdict = (
            f"{'only slightly ' * slight}{side} than" if side else "not clearly different from"
        )
        verdicts.append(f"{verdict} {words}")
    return (
        f"{method} On this table the network was {' and '.join(verdicts)}: its {measure} minus the "
        f"linear model's was {d.text(percent).replace('%', '')}{' percentage points' * percent}. "
        "Brackets hold 95% confidence intervals over the splits."
    )


def records(study: Study) -> list[dict[str, Any]]:
    """A record for each measure and model. None stands for what is undefined or infinite."""
    found = []
    for measure, models in study.scores.items():
        for model, scores in models.items():
            middle = estimate(study, scores)
            ends = {name: getattr(middle, name) for name in ("mean", "low", "high")}
            found.append(
                {"measure": measure, "model": model}
                | {name: value if np.isfinite(value) else None for name, value in ends.items()}
                | {"estimate": middle.of, "runs": int(np.sum(~np.isnan(scores)))}
            )
    return found


def as_csv(study: Study) -> str:
    """No cell starts with the user's text, so a spreadsheet finds no formula or date in one."""
    rows = [{"study": f"predicting {study.data.target}"} | row for row in records(study)]
    writer = csv.DictWriter(file := io.StringIO(), list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def predictions(study: Study, new: Dataset) -> Table:
    answers, runs = study.predict(new[:MOST_SHOWN]).T, len(study.chosen)
    rows: list[list[Any]]
    if study.data.classes:
        about, votes = "networks that say so", [Counter(a).most_common(1)[0] for a in answers]
        rows = [[label, f"{count} of {runs}"] for label, count in votes]
    else:
        about, quantiles = "nine networks in ten say", np.nanquantile(answers, [0.05, 0.5, 0.95], 1)
        rows = [
            [figures(middle, 4), f"{figures(low, 4)} to {figures(high, 4)}"]
            for low, middle, high in quantiles.T
        ]
    notes = [*new.notes, "Networks that agree can all be wrong: the test results say how often."]
    if len(new) > MOST_SHOWN:
        notes.append(f"These are the first {MOST_SHOWN} of {len(new):,}. predict() gives all.")
    numbered = [[number, *row] for number, row in enumerate(rows, 1)]
    return Table("Predictions", ["pattern", study.data.target, about], numbered, notes)


@np.errstate(all="ignore")
def _late_gain(runs: Any) -> Array:
    """The share of the validation error that the last tenth of the epochs removed."""
    best = np.minimum.accumulate(runs.history("mse", "validation"), axis=1)
    gain = 1 - best[:, -1] / best[:, int(0.9 * runs.experiment.epochs)]
    return np.where(best[:, -1] > 1e-3 * best[:, 0], gain, 0)  # what is left may not matter
