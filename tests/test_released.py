"""What was written for the first edition, or stored by it, still works."""

import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

import workbook as wb
from workbook.publishing.execute import execute

# Run by both editions. The steps are spelt out, since the default order has changed.
EXPERIMENTS = """
import numpy as np
import workbook as wb

steps = wb.prepare
base = wb.Experiment(
    wb.datasets.penguins(),
    prepare=(steps.FillMissing(), steps.OneHot(), steps.ZScore()),
    epochs=8,
    dtype="float64",
)
mass = base.but(data=wb.datasets.penguins("body_mass_g"), epochs=30)
rivals = {
    "plain": base,
    "batches": base.but(batch=16, optimizer=wb.Descent(0.5, 0.9), decay=1e-3),
    "goal": base.but(stop=wb.Goal(max_error=0.9), optimizer=wb.Rprop("irprop+"), epochs=30),
    "folds": base.but(
        split=wb.KFold(3),
        prepare=(steps.DropByFences(), steps.FlagMissing(), steps.OneHot(), steps.ZAxis()),
    ),
    "swarm": base.but(optimizer=wb.Swarm(5), activation="sigmoid"),
    "noise": base.but(presentation=wb.present.BoundaryNoise(), batch=50, optimizer=wb.Adam(0.1)),
    "early": mass.but(stop=wb.EarlyStopping(2), activation="relu", loss=wb.loss.Huber()),
    "removal": mass.but(presentation=wb.present.BimodalRemoval(every=5)),
    "sine": mass.but(activation=(np.sin, np.cos)),
    "diverging": mass.but(optimizer=wb.Descent(5.0)),
}

def facts(runs):
    return [
        runs.weight_history,
        runs.outputs(runs.experiment.data),
        runs.prepared(1).train.x,
        runs.cost.operations,
        runs.succeeded,
        *runs.presented(1),
        *(runs.final(*column) for column in runs.measures),
    ]
"""
STORE = """
import pickle, sys

runs = {label: rival.run(3, seed=2, snapshots=True) for label, rival in rivals.items()}
race = base.compare(hidden=[(2,), (4,)], runs=6)
stored = {
    "runs": runs,
    "facts": {label: facts(each) for label, each in runs.items()},
    "race": race,
    "answers": race[(4,)].predict(base.data),
    "others": [race.differences(), wb.stats.interval([1, 2, 4]), runs["goal"].cost],
    "names": {
        module: getattr(wb, module, wb).__all__
        for module in ("", "datasets", "init", "loss", "plots", "prepare", "present", "stats")
    },
}
sys.stdout.buffer.write(pickle.dumps(stored))
"""


@pytest.fixture(scope="module")
def stored(released):
    command, there = [sys.executable, "-c", EXPERIMENTS + STORE], {"PYTHONPATH": str(released)}
    output = subprocess.check_output(command, cwd=released, env=os.environ | there)
    assert b"workbook.experiments.stopping" in output  # so the first edition has made it
    return pickle.loads(output)


def test_the_same_numbers_from_new_runs_old_runs_and_old_experiments(stored):
    exec(EXPERIMENTS, today := {})
    for label, old in stored["runs"].items():
        assert old.experiment == today["rivals"][label]
        again = pickle.loads(pickle.dumps(old))
        for runs in (old, again, old.experiment.run(3, seed=2, snapshots=True)):
            for now, then in zip(today["facts"](runs), stored["facts"][label], strict=True):
                np.testing.assert_allclose(now, then, rtol=1e-6, atol=1e-9, err_msg=label)
            assert ("success rate" in repr(runs)) == (label == "goal")


def test_an_old_comparison_predicts_and_shows_itself(stored):
    race = stored["race"]
    assert np.array_equal(race[(4,)].predict(wb.datasets.penguins()), stored["answers"])
    assert "<img" in race._repr_mimebundle_()["text/html"]
    assert all(map(repr, stored["others"]))


def test_every_name_is_still_there(stored):
    for module, names in stored["names"].items():
        assert [name for name in names if not hasattr(getattr(wb, module, wb), name)] == []


def test_the_examples_of_the_manual_run(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = [released / "README.md", *sorted((released / "docs" / "reference").glob("*.md"))]
    assert len(pages) == 8
    for page in pages:
        examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        exec("\n".join(examples), {"__name__": "example"})


@pytest.mark.notebook
@pytest.mark.parametrize("number", range(16))
def test_a_students_copy_of_a_chapter_runs(number, released):
    (chapter,) = (released / "chapters").glob(f"{number:02}_*.ipynb")
    done = execute(chapter, {"WORKBOOK_STRICT": "0"})  # a corrected verdict may differ
    assert done.failure is None
