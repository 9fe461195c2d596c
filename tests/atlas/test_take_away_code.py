"""The programs that chapter 17 gives to take away run, and find what the workbook finds."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

import workbook as wb

CHAPTER = Path(__file__).parents[2] / "chapters" / "17_then_and_now.ipynb"


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize(("number", "library"), [(0, "sklearn"), (1, "torch")])
def test_a_program_agrees_with_the_chapters_experiment(number, library, optional):
    optional("sklearn"), optional(library)
    cells = [cell.source for cell in nbformat.read(CHAPTER, as_version=4).cells]
    program = re.findall(r"```python\n(.*?)```", "\n".join(cells), re.DOTALL)[number]
    names = {"wb": wb, "SEED": 0}
    exec(next(cell for cell in cells if cell.startswith("recipe =")), names)
    ours = names["recipe"].run(runs=100).final("accuracy", "test")
    exec(program, names)
    assert library in program and len(names["accuracies"]) == 30
    assert np.mean(names["accuracies"]) == pytest.approx(ours.mean(), abs=0.02)
