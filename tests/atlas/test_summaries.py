"""Tallies, the test across tables, the figures, and the card of a claim."""

import numpy as np
import pytest

import workbook as wb
from workbook.atlas import RULES, Cell, Summary
from workbook.plots.faults import faults
from workbook.plots.figure import png

RULE = RULES["momentum-speeds-up"]
WORDS = {"h": "holds", "s": "too small to matter", "u": "undecided", "f": "fails"}


def made_up(letters, leads=None):
    cells = [Cell(RULE.id, "other", "classic", "does not apply", "It is odd.")]
    for number, letter in enumerate(letters):
        lead = leads[number] if leads else 2.0
        cells.append(Cell(RULE.id, f"t{number}", "classic", WORDS[letter], "", lead, ratio=True))
    return Summary(RULE, "classic", cells)


def test_a_summary_counts_tables_and_tests_across_them():
    summary = made_up("hhhhhsf", [2, 3, 4, 5, 6, 1.1, 1 / 1.5])
    assert summary.tally == "holds on 5 of 7 tables, fails on 1, too small to matter on 1"
    assert summary.median == pytest.approx(3) and summary.effect == "×3"
    # The one loss has rank 2 of 7. Three of the 128 sign patterns sum to 2 or less.
    assert summary.p == pytest.approx(2 * 3 / 128)
    assert np.isnan(made_up("hhhhh").p) and "too few tables" in made_up("hhhhh").line
    assert made_up("ssssss", [1] * 6).p == 1
    assert made_up("").line == "It applies to no table."


@pytest.mark.parametrize(
    ("letters", "standing"),
    [
        ("hhhsuu", "carries"),
        ("hhhhhf", "needs a condition"),
        ("hsssss", "needs a condition"),
        ("sssfuu", "folklore"),
        ("ssfuuu", "open"),
        ("hhhhh", "open"),
    ],
)
def test_the_standing(letters, standing):
    assert made_up(letters).standing == standing


def test_ties_count_for_a_rule_that_asks_no_more():
    ties = made_up("ssssss")
    assert ties.standing == "folklore"
    assert Summary(RULES["fanin-range-good"], "classic", ties.cells).standing == "carries"


def test_an_undecided_cell_can_rule_a_lead_out_unless_the_budget_hides_it():
    def cell(high, failures):
        numbers = {"high": high, "runs": 100, "too_small": (0.8, 1.25), "failures": failures}
        return Cell("r", "t", "classic", "undecided", "", **numbers)

    assert cell(0.9, (50, 0)).ruled_out
    assert not cell(1.3, (0, 0)).ruled_out and not cell(0.9, (0, 50)).ruled_out


def test_endless_intervals_survive_storing():
    cell = Cell("r", "t", "classic", "undecided", "", np.inf, -np.inf, np.inf, failures=(1, 2))
    assert Cell.from_json(cell.to_json()) == cell


@pytest.mark.parametrize(
    "rules", [(), ("momentum-speeds-up",), ("early-stopping-helps",), ("one-hot-beats-number",)]
)
def test_the_figures_are_clean(rules):
    figure = wb.atlas.results(*rules).figure()
    png(figure)
    assert faults(figure) == []


def test_a_card_shows_the_atlas_only_for_a_claim_that_has_a_rule(shown):
    evidence = wb.lower(np.arange(1, 31), than=np.arange(1, 31) * 2, measure="epochs", factor=1.25)
    for id in ("early-stopping-helps", "a-lecturers-own"):
        wb.claim(id, "It is so.", evidence, expected="holds")
    ours, theirs = (card["text/html"] for card in shown)
    assert (ours.count("<img"), theirs.count("<img")) == (2, 1) and "atlas" not in theirs
    for recipe in ("classic", "modern"):
        assert wb.atlas.summary("early-stopping-helps", recipe).line in shown[0]["text/plain"]
