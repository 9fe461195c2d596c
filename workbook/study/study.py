"""A sound first look at a table: networks beside two baselines, on the same splits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd

from workbook.common import checks
from workbook.common.files import write_whole
from workbook.common.guesses import advising
from workbook.common.table import Table, Tabled
from workbook.data import splits
from workbook.data.dataset import Dataset
from workbook.data.prepare import DEFAULT
from workbook.data.prepare.step import Step
from workbook.experiments.comparison import Comparison
from workbook.experiments.experiment import Experiment, compare
from workbook.experiments.outside import OutsideModel, check_rival, fit_runs
from workbook.experiments.parting import parting
from workbook.experiments.parting.ways import given, with_what_was_stated
from workbook.experiments.report import label_of
from workbook.nn.losses import CrossEntropy
from workbook.reading.restated import restatements, without
from workbook.study import report as study_report
from workbook.study.linear import linear_models
from workbook.study.plan import Plan, coded_inputs, plan_for
from workbook.study.predictions import predictions
from workbook.study.trials import MODELS, Trials
from workbook.training.stopping import EarlyStopping

LEAST_PATTERNS = 10
MOST_NUMBERS = 10_000_000  # patterns × (inputs after coding + outputs)
FILES = ("figure.png", "results.csv", "report.txt")


@advising
def study(
    data: Dataset,
    *,
    hidden: Sequence[int | Sequence[int]] | int = (4, 16),
    runs: int = 30,
    seed: int = 0,
    epochs: int = 200,
    decay: float = 0.0,
    prepare: Sequence[Step] = DEFAULT,
    split: splits.Split = None,
    rivals: Mapping[str, OutsideModel] | None = None,
) -> Study:
    """Test networks on a table, beside a linear model and guessing. Display the result.

    - `hidden`: the sizes of network to try. Each run keeps the best on its own validation part.
      A choice across runs would peek: one run's validation rows are another's test rows
    - `runs`, `seed`: how many splits, and which
    - `epochs`, `decay`: the most that a network is trained, and its weight decay
    - `prepare`: the steps that prepare the inputs, for the linear model too
    - `split`: such as `wb.Grouped(people)`. By default the table shows what it needs
    - `rivals`: more models to test, by name, such as {"forest": RandomForestClassifier()}

    >>> import workbook as wb
    >>> result = wb.study(wb.datasets.circle(), hidden=4, runs=10)
    >>> "better than the linear model" in result.sentence
    True
    >>> result.scores["accuracy"]["network"].shape
    (10,)
    """
    base = Experiment(data, epochs=epochs, prepare=prepare, stop=EarlyStopping(patience=20))
    checks.whole("epochs", epochs)
    _check(data)
    sizes = list(hidden) if isinstance(hidden, Iterable) else [hidden]
    if not sizes or not all(base.but(hidden=size).hidden for size in sizes):
        raise ValueError("hidden lists the sizes of network to try, as in hidden=[4, 16].")
    _check_rivals(rivals or {}, base)
    if split is None:
        parted = parting(data)
    else:
        parted = given(with_what_was_stated(splits.checked(split), data))
    if not all(map(len, splits.parts(parted.split, data, seed, 0))):
        raise ValueError(
            "A study needs a training, a validation and a test part, and the split leaves one "
            "empty. Give more groups or times, or a split such as (0.6, 0.2, 0.2)."
        )

    def train(plan: Plan, sizes: Iterable[int | Sequence[int]]) -> Comparison:
        common = base.but(data=plan.to_learn(), split=parted.split)
        network = common.but(decay=decay)
        if plan.balanced:  # the answers then rest on small probabilities, which must be right
            network = network.but(loss=CrossEntropy(), stop=EarlyStopping(20, measure="loss"))
        networks = [network.but(hidden=size) for size in sizes]
        named = {f"{label_of(e.hidden).replace(', ', '-')} hidden": e for e in networks}
        return compare(linear_models(common) | named, runs, seed)

    plan = plan_for(data, parted)
    result = Study(train(plan, sizes), plan)
    lender = result.rivals[result.sizes[0]].experiment
    result.outside = {name: fit_runs(m, lender, runs, seed) for name, m in (rivals or {}).items()}
    if suspects := tuple(name for found in restatements(data) for name in found.inputs):
        other = plan_for(without(data, suspects), parted)
        result.without = Trials(train(other, sizes[:1]), other)  # one size, to save time
    return result


class Study(Trials, Tabled):
    """What came of a study. Display it for the tables, the figure and the sentence."""

    @property
    def sentence(self) -> str:
        """The method and the result, in words for a lab report."""
        return study_report.sentence(self)

    def table(self) -> Table:
        """Each measure for each model, with notes and the sentence."""
        return study_report.table(self)

    def predictions(self, new: Dataset | pd.DataFrame) -> Table:
        """One answer for each new pattern, how far the networks agree on it, and its inputs."""
        return predictions(self, new)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the figure, the results table and the report. Nothing is overwritten."""
        from workbook.plots.figure import export
        from workbook.study.figure import study_figure

        check_free(folder)
        contents = (
            export(study_figure(self), "png"),
            study_report.as_csv(self).encode("utf-8-sig"),  # the mark tells Excel that it is UTF-8
            f"{self!r}\n".encode(),
        )
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, content in zip(FILES, contents, strict=True):
            write_whole(Path(folder, name), content)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from workbook.study.figure import study_figure

        description = "Test results of the network and of the two baselines"
        return study_figure(self).under(self.table(), description)


def check_free(folder: str | PathLike[str]) -> None:
    """Refuse a folder that cannot be written, or in which saving would overwrite something."""
    taken = [path for name in FILES if (path := Path(folder, name)).exists() or path.is_symlink()]
    if taken or Path(folder).is_file():
        raise ValueError(f"{taken[0] if taken else folder} exists already. Name another folder.")
    nearest = next(path for path in (Path(folder), *Path(folder).parents) if path.exists())
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ValueError(f"{folder} cannot be written ({error.strerror}). Name another.") from None


def _check_rivals(rivals: Mapping[str, OutsideModel], base: Experiment) -> None:
    if not isinstance(rivals, Mapping) or not all(isinstance(name, str) for name in rivals):
        raise ValueError('Give the rivals by name, as in rivals={"forest": model}.')
    for name, model in rivals.items():
        if name in MODELS:
            raise ValueError(f"The study has a model called {name!r}. Give yours another name.")
        if isinstance(model, Experiment):
            raise ValueError("A study takes models with fit and predict. Try wb.compare.")
        check_rival(name, model, [base])


def _check(data: Dataset) -> None:
    if data.t.ndim > 1:
        raise ValueError("A study predicts one target. Give t one column.")
    if len(data) < max(LEAST_PATTERNS, 2 * len(data.classes)):
        raise ValueError(
            f"Too few rows for a study: there are {len(data)}. It needs {LEAST_PATTERNS}, "
            "and twice as many as there are classes."
        )
    if (size := len(data) * (coded_inputs(data) + data.n_outputs)) > MOST_NUMBERS:
        raise ValueError(
            f"{len(data):,} patterns with {coded_inputs(data):,} inputs after coding make "
            f"{size:,} numbers, and a study's limit is {MOST_NUMBERS:,}. "
            "Take a sample of the rows, or leave out the inputs with many levels."
        )
    if not data.classes and not 1e-100 < np.ptp(data.t / 2) < 1e100:
        raise ValueError("The target is constant, or too large or small to square. Rescale it.")
