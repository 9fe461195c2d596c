import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from workbook.cli import main
from workbook.cli.claims import acceptable
from workbook.publishing import chapters

# Its values lie around the base seed, so the claim holds for a seed of 0 and fails for one of 7.
CLAIM = """
import os
import numpy as np
import workbook as wb

print("noise")
os.write(1, b"more noise")
values = wb.base_seed() + np.linspace(-0.1, 0.1, 30)
both = {"once": wb.lower(values, than=3, measure="η"), "twice": wb.lower(2 * values, 3, "η")}
wb.claim("below-three", "η is < 3.", both, expected="holds", data="a line")
"""


def write(path, *cells):
    nbformat.write(new_notebook(cells=[new_code_cell(cell) for cell in cells]), path)
    return str(path)


@pytest.mark.notebook
def test_json_is_all_that_is_printed_and_the_notebook_is_left_alone(tmp_path, capfd):
    notebook = write(tmp_path / "mine.ipynb", CLAIM)
    before = (tmp_path / "mine.ipynb").read_bytes()
    assert main(["claims", notebook, "--json"]) == 0
    (claim,) = json.loads(capfd.readouterr().out)
    facts = [claim[key] for key in ("id", "chapter", "statement", "verdict", "expected")]
    assert facts == ["below-three", "mine", "η is < 3.", "holds", "holds"]
    assert "30 runs" in claim["evidence"]
    assert (claim["tally"], claim["data"]) == ({"holds": 2}, "a line")
    assert (tmp_path / "mine.ipynb").read_bytes() == before


@pytest.mark.notebook
def test_the_seed_reaches_the_chapter_and_an_overturned_claim_fails(tmp_path, capsys):
    assert main(["claims", write(tmp_path / "mine.ipynb", CLAIM), "--seed", "7"]) == 1
    out = capsys.readouterr().out
    assert "below-three: FAILS, but the text expects: holds" in out
    assert "Tally: fails in 2 of 2 settings." in out and "Data: a line." in out
    assert out.endswith("0 of 1 as expected.\n")


@pytest.mark.notebook
def test_a_dead_kernel_is_named_and_its_saved_outputs_do_not_count(tmp_path, capsys):
    saved = {"application/vnd.workbook+json": {"kind": "claim", "name": "stale"}}
    cells = [new_code_cell("import os; os._exit(1)"), new_code_cell("pass")]
    cells[1].outputs = [nbformat.v4.new_output("display_data", saved)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "dies.ipynb")
    assert main(["claims", str(tmp_path / "dies.ipynb"), "--json"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out) == []
    assert "dies, cell 1 failed. the kernel died" in err


@pytest.mark.parametrize(
    ("verdicts", "passes"),
    [
        ([], True),
        (["holds"] * 19 + ["undecided"], True),
        (["holds"] * 18 + ["undecided"], False),
        (["holds"] * 99 + ["too small to matter"], False),
    ],
)
def test_no_contradiction_and_at_most_one_in_twenty_undecided(verdicts, passes):
    assert acceptable([{"verdict": v, "expected": "holds"} for v in verdicts]) is passes


def test_a_chapter_is_found_by_number_name_or_path():
    (rprop,) = chapters.find(["14", "rprop", "RPROP", "14_rprop"])
    assert rprop.name == "14_rprop.ipynb"
    assert chapters.find([str(rprop)]) == [rprop.resolve()]
    assert chapters.find(["1"]) == chapters.find(["01"]) == chapters.find(["network"])
    assert rprop in chapters.find([])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["99"], "no chapter '99'"),
        (["missing.ipynb"], "no chapter 'missing.ipynb'"),
        (["14", "text.ipynb"], "not a Jupyter notebook"),
        (["14", "list.ipynb"], "not a Jupyter notebook"),
        (["14", "--seed", "-1"], "--seed"),
    ],
)
def test_a_mistake_gets_one_line(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.ipynb").write_bytes(b"\xff not JSON")
    (tmp_path / "list.ipynb").write_bytes(b"[]")
    assert main(["claims", *arguments]) == 2
    out, err = capsys.readouterr()
    assert not out and words in err and err.count("\n") == 1
