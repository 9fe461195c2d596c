"""What to mind in a table before training on it, with the chapter that says more."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from workbook.common import Array
from workbook.common.table import as_html, figures
from workbook.data.dataset import Dataset
from workbook.data.summary import figures_among
from workbook.experiments.parting import parting
from workbook.reading.cells import some
from workbook.reading.leaks import leaks
from workbook.reading.restated import restatements
from workbook.study.plan import coded_inputs, rare_classes, spans_decades

CHAPTERS = {
    "Gaps": "05_missing_and_nominal",
    "Levels": "05_missing_and_nominal",
    "Outliers": "06_outliers",
    "Scales": "07_scaling",
    "Size": "10_overtraining",
    "Rare classes": "09_presentation",
    "Leaks": "15_your_own_data",
    "Repeats": "15_your_own_data",
    "Related rows": "15_your_own_data",
}


class Advice(NamedTuple):
    """What `wb.advice` found. `topics` has the words by topic."""

    topics: dict[str, str]
    about: str = ""  # the table

    @property
    def title(self) -> str:
        # Version 0.2 stored a piece of HTML in this place.
        return f"Advice on {self.about}" if self.about.endswith("patterns)") else "Advice"

    def __repr__(self) -> str:
        lines = (
            f"{topic}: {words} (chapter {int(CHAPTERS[topic][:2])})"
            for topic, words in self.topics.items()
        )
        return "\n".join([self.title, *lines])

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li><b>{topic}.</b> {as_html(words)} "
            f'<a href="{CHAPTERS[topic]}.ipynb">Chapter {int(CHAPTERS[topic][:2])}</a></li>'
            for topic, words in self.topics.items()
        )
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{as_html(self.title)}</b>'
            f"<ul>{items}</ul></div>"
        )


@np.errstate(all="ignore")
def advice(data: Dataset) -> Advice:
    """What to mind in a table. Display the result, or read its `topics`.

    It always speaks of gaps, levels, outliers, scales and size. If there is cause, it also speaks
    of rare classes, leaks of the target, repeated rows and related rows.

    >>> import workbook as wb
    >>> wb.advice(wb.datasets.wine()).topics["Gaps"]
    'There are none.'
    """
    numbers = {
        name: column[~np.isnan(column)]
        for name, column in zip(data.inputs, data.x.T, strict=True)
        if name not in data.levels and not np.isnan(column).all()
    }
    target = {} if data.classes else {data.target: data.t.ravel()}
    parted = parting(data)
    wide = [name for name, values in (numbers | target).items() if spans_decades(values)]
    on_their_scale = {n: np.log10(v) if n in wide else v for n, v in (numbers | target).items()}
    topics = {
        "Gaps": _gaps(data),
        "Levels": _levels(data, numbers),
        "Outliers": _outliers(on_their_scale, wide),
        "Scales": _scales(numbers, data.target if data.target in wide else None),
        "Size": _size(data),
        "Rare classes": _rare(data),
        "Leaks": _leaks(data),
        "Repeats": _repeats(data),
        "Related rows": iter([] if isinstance(parted.split, tuple) else [parted.outlook]),
    }
    texts = {topic: " ".join(sentences) for topic, sentences in topics.items()}
    return Advice({topic: words for topic, words in texts.items() if words}, data.description)


def _gaps(data: Dataset) -> Iterator[str]:
    gaps = np.isnan(data.x)
    if not gaps.any():
        yield "There are none."
        return
    worst = gaps.sum(axis=0).argmax()
    yield f"{gaps.any(axis=1).sum():,} of {len(data):,} patterns have a gap, most often in"
    yield f"'{data.inputs[worst]}'. The study fills a gap with the mean or the commonest level."
    if gaps[:, worst].mean() > 0.1:
        yield "With so many, the gap itself may tell something: try wb.prepare.FlagMissing()."


def _levels(data: Dataset, numbers: dict[str, Array]) -> Iterator[str]:
    if data.levels:
        yield f"Each level of {_some(data.levels)} gets an input of its own, which makes"
        yield f"{coded_inputs(data):,} inputs in all."
    else:
        yield "Every input is a number."
    if many := [name for name, levels in data.levels.items() if len(data) < 10 * len(levels)]:
        yield f"There are under ten patterns to a level of {_some(many)}: merge levels if you can."
    few = [n for n, v in numbers.items() if not (v % 1).any() and 2 < len(np.unique(v)) <= 6]
    if few:
        yield f"If the few whole numbers in {_some(few)} are codes, name them in levels=."


def _outliers(numbers: dict[str, Array], logged: list[str]) -> Iterator[str]:
    """The `logged` columns span decades, and come as their logarithms."""
    found = []
    for name, values in numbers.items():
        low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
        far = values[(values < low - 3 * (high - low)) | (values > high + 3 * (high - low))]
        if high > low and far.size:
            worst = far[abs(far - middle).argmax()]
            shown = figures(10**worst) if name in logged else figures_among(worst, values)
            found.append(
                (abs(worst - middle) / (high - low), f"{far.size:,} in '{name}', out to {shown}")
            )
    if not found:
        yield "No value lies over three interquartile ranges beyond its quartiles."
        return
    listed = [words for _, words in sorted(found, reverse=True)[:3]]
    yield f"Far-out values: {'; '.join(listed)}. The study keeps them. Correct a typing"
    yield "error in the file, and give a code for 'not measured' as missing=."


def _scales(numbers: dict[str, Array], wide_target: str | None) -> Iterator[str]:
    if wide_target:
        yield f"'{wide_target}' spans decades, so the study learns it on a log scale."
    spreads = {name: values.std() for name, values in numbers.items() if np.ptp(values) > 0}
    if spreads:
        narrow, wide = min(spreads, key=spreads.__getitem__), max(spreads, key=spreads.__getitem__)
        if (ratio := spreads[wide] / spreads[narrow]) > 3:
            yield f"'{wide}' spreads {figures(ratio)} times as widely as '{narrow}'."
    yield "The study z-scores the numbers, by the mean and spread of the training part."
    if constant := [name for name in numbers if name not in spreads]:
        yield f"Nothing can be learnt from what never changes: {_some(constant)}."


def _size(data: Dataset) -> Iterator[str]:
    train, weights = round(0.6 * len(data)), 4 * (coded_inputs(data) + 1) + 5 * data.n_outputs
    yield f"{train:,} patterns train, and a network with 4 hidden units has {weights:,} weights."
    if train < 10 * weights:
        yield "It could learn so few patterns by heart, so the study stops each run early."


def _rare(data: Dataset) -> Iterator[str]:
    if rare := rare_classes(data):
        yield f"A network can ignore {_some(rare)} and still look accurate. Read the recalls."


def _leaks(data: Dataset) -> Iterator[str]:
    if data.origin.restating:
        yield f"'{data.target}' can be worked out from {_some(data.origin.restating)}, so that was"
        yield "set aside. If it is known beforehand, keep it with inputs=."
    together = (name for found in restatements(data) for name in found.inputs)
    if found := list(dict.fromkeys([*leaks(data), *together])):
        yield f"'{data.target}' can be read off {_some(found)}. If that is only known"
        yield "afterwards, or is the target in another form, leave it out with inputs=."


def _repeats(data: Dataset) -> Iterator[str]:
    if (repeats := len(data) - data.copies.max() - 1) > 0.05 * len(data):
        yield f"{repeats:,} patterns repeat an earlier one. Every random split keeps copies in one"
        yield "part, since a test pattern with a twin in the training part tests nothing."


def _some(names: Iterable[object]) -> str:
    return some((f"'{name}'" for name in names), 4)
