"""The whole assignment in the manual, through the public interface alone."""

import re
from pathlib import Path

import numpy as np
from scipy import stats

import workbook as wb

MANUAL = Path(__file__).parents[2] / "docs/reference/coursework.md"


def test_three_tuned_optimizers_on_six_tables(tmp_path, monkeypatch):
    program = re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    assert len(program.splitlines()) < 40
    monkeypatch.chdir(tmp_path)
    exec(program, names := {})

    saved = [wb.load(f"{table}.runs") for table in names["tables"]]
    f1 = np.array([[runs.final("f1").mean() for runs in race.values()] for race in saved])
    assert f1.shape == (6, 3) and f1[0].min() > 0.9
    assert np.array_equal(names["ranking"].ranks, stats.rankdata(-f1, axis=1))
    assert np.isclose(names["ranking"].p, stats.friedmanchisquare(*f1.T).pvalue)
    assert Path("ranks.pdf").read_bytes().startswith(b"%PDF")
    assert all(f"{100 * score:.1f}\\%" in Path("table.tex").read_text("utf-8") for score in f1.flat)
