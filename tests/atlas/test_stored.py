"""The stored results are whole, and are what the present code gives."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import workbook as wb
from workbook.atlas import RULES, Bench, fingerprint, guide, store
from workbook.atlas.__main__ import main
from workbook.atlas.cell import Finding
from workbook.atlas.goals import Goals
from workbook.atlas.protocol import Protocol
from workbook.atlas.tables import PANELS, select
from workbook.atlas.tuning import BestSettings
from workbook.experiments.settings import with_settings

CHAPTERS = Path(__file__).parents[2] / "chapters"
STALE = (
    "The stored results are stale. Run: python -m workbook.atlas main {}, and the steps after it"
)
each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


class Replay(Protocol):
    """Trains a stored cell again with its stored goals and settings, and so without the tuner.

    Rounding differs between processors, and could tip the tuner's choice between two near equals.
    """

    def __init__(self, cell):
        bench, pilot = Bench(select(None)[cell.table], cell.recipe), cell.settings["pilot"]
        bench.rate = pilot["rate"]
        if "goals" in pilot:
            bench.goals = Goals(pilot["best optimizer"], 0, tuple(pilot["goals"]))
        super().__init__(bench, cell.runs, cell.settings["seed"])
        self.chosen = {rival["name"]: rival["chosen"] for rival in cell.settings["rivals"]}

    def choices(self, rival, measure):
        choices = []
        for goal in range(len(getattr(measure, "goals", [None]))):
            settings = {}
            for name, labels in self.chosen[rival.name].items():
                offered = rival.tune.get(name)
                settings[name] = (
                    offered[labels[goal]] if isinstance(offered, dict) else labels[goal]
                )
            choices.append(BestSettings(with_settings(rival.experiment, settings), {}))
        return choices

    def _at_dose(self, rule, dose, at_middle):
        return Finding.of(dose, None)  # the middle dose runs the same code


def agree(stored, fresh):
    """On the same seed, only a run that rounding sends another way can move the estimate."""
    scale = np.log if stored.ratio else float
    room = (scale(stored.high) - scale(stored.low)) / 2
    return abs(scale(fresh.estimate) - scale(stored.estimate)) <= room + 1e-3


def test_there_are_enough_rules_and_each_is_a_claim_of_its_chapter():
    old = [rule for rule in RULES.values() if rule.chapter <= 14]
    assert len(old) >= 30 and sum("modern" in rule.recipes for rule in old) >= 12
    assert {rule.chapter for rule in old} == {2, *range(5, 15)}
    for rule in RULES.values():
        (chapter,) = CHAPTERS.glob(f"{rule.chapter:02}_*.ipynb")
        assert f'\\"{rule.id}\\"' in chapter.read_text(encoding="utf-8"), rule.id


def test_no_file_is_left_from_a_rule_that_has_gone():
    for panel in PANELS:
        assert {file.stem for file in (store.FOLDER / panel).iterdir()} == set(RULES)


def test_the_predictions_are_those_that_were_committed():
    summaries = wb.atlas.results().summaries()
    assert all(summary.committed for summary in summaries)
    withdrawn = [(s.rule.id, s.standing, s.came_true) for s in summaries if s.is_withdrawn]
    assert withdrawn == [("adam-trains-faster", "varies", False)]


def test_predicting_again_adds_what_is_missing_and_changes_nothing(monkeypatch, tmp_path):
    committed = store.committed_predictions()
    file = tmp_path / "predictions.json"
    file.write_text(json.dumps({"rprop-faster, classic": "folklore"}), encoding="utf-8")
    monkeypatch.setattr(store, "PREDICTIONS", file)
    monkeypatch.setattr("sys.argv", ["atlas", "predict"])
    main()
    now = store.committed_predictions()
    assert now.keys() == committed.keys() and now["rprop-faster, classic"] == "folklore"


def test_the_guide_is_that_of_the_stored_results():
    page = (CHAPTERS.parent / "docs/rules.md").read_text(encoding="utf-8")
    assert page == guide.page(wb.atlas.results())


@each_rule
def test_a_rule_has_a_cell_for_every_table_and_recipe(rule):
    assert not any(store.is_stale(rule, panel) for panel in PANELS), STALE.format(rule.id)
    cells = store.load(rule)
    wanted = [(recipe, table) for recipe in rule.recipes for table in select(None)]
    assert sorted((cell.recipe, cell.table) for cell in cells) == sorted(wanted)
    for cell in cells:
        if not cell.applies:  # by the rule's own condition, and not by an error of the library
            assert re.match("It |Its |No input |No value |No goal ", cell.evidence), cell
            continue
        assert cell.runs == 100 and cell.low <= cell.estimate <= cell.high
        least, most = cell.too_small
        assert cell.verdict != "holds" or cell.low >= most
        assert cell.verdict != "fails" or cell.high <= least
        assert cell.verdict != "too small to matter" or least <= cell.low <= cell.high <= most


@each_rule
def test_the_cheapest_cell_of_a_rule_comes_out_as_stored(rule):
    # The sunspots have one split. From a zero start their runs are all the same run, and so
    # another processor's rounding would not average out.
    one_run = ("zero-start-no-learning", "sunspots")
    judged = [
        cell for cell in store.load(rule) if cell.applies and (rule.id, cell.table) != one_run
    ]
    stored = min(judged, key=lambda cell: cell.seconds)
    fresh = Replay(stored).cell(rule, stored.table)
    assert agree(stored, fresh), f"{STALE.format(rule.id)}\n{stored}\n{fresh}"


def test_a_modern_cell_comes_out_as_stored():
    stored = wb.atlas.summary("large-weights-saturate", "modern").cells[0]
    assert agree(stored, Replay(stored).cell(RULES[stored.rule], stored.table))


def test_a_cell_comes_out_as_stored_with_its_pilot_and_its_tuning():
    rule, table = "rate-by-fanin", "servo"
    (stored,) = (cell for cell in wb.atlas.results(rule) if cell.table == table)
    fresh = wb.atlas.try_rule(rule, wb.atlas.panel()[table])
    now, then = fresh.settings["pilot"], stored.settings["pilot"]
    assert now["rate"] == then["rate"] and now["goals"] == pytest.approx(then["goals"], rel=0.05)
    for now, then in zip(fresh.settings["rivals"], stored.settings["rivals"], strict=True):
        assert now["chosen"] == then["chosen"]
    assert agree(stored, fresh), STALE.format(rule)


def test_a_changed_method_is_noticed(monkeypatch):
    stored = wb.atlas.summary("cleverer-optimizer-pays").cells[0]
    monkeypatch.setattr(wb.Rprop, "operations", 500)
    assert not agree(stored, Replay(stored).cell(RULES[stored.rule], stored.table))


def test_the_fingerprint_follows_the_code_and_the_protocol_but_not_the_words(monkeypatch):
    rule = RULES["rprop-faster"]
    before = fingerprint.of_rule(rule)
    assert fingerprint.of_rule(replace(rule, statement="Other words.")) == before
    assert fingerprint.of_rule(replace(rule, setup=RULES["rate-by-fanin"].setup)) != before
    monkeypatch.setattr("workbook.atlas.goals.LEVELS", (0.1, 0.01))
    assert fingerprint.of_rule(rule) != before
