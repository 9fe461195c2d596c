"""`workbook atlas`: how the rules of thumb fare on many tables, or on yours."""

from __future__ import annotations

import json
import math
import sys
import textwrap
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbook.cli import study
from workbook.cli.parser import Commands

if TYPE_CHECKING:
    from workbook.atlas import Cell, Results
    from workbook.data.dataset import Dataset

FACTS = ("rule", "table", "panel", "recipe", "verdict", "estimate", "low", "high", "runs")
AT_A_LEVEL = ("level", "verdict", "estimate", "low", "high")


def add_to(commands: Commands) -> None:
    about = "show how the rules of thumb fare on many tables, or try them on yours"
    parser = commands.add_parser("atlas", help=about, description=about)
    add = parser.add_argument
    add("rules", metavar="RULE", nargs="*", help="the id of a claim; by default all")
    add("--json", action="store_true", help="print a JSON list, with an object for each cell")
    add("--seed", metavar="N", type=int, help="compute afresh; the stored results stay as they are")
    add("--tables", metavar="NAME", nargs="+", action="extend", help="some tables of the panels")
    add("--file", metavar="FILE", help="try the rules on this table")
    add("--target", metavar="COLUMN", help="the column of FILE to predict")
    study.add_reading_flags(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from workbook import atlas
    from workbook.atlas import guide

    stored = atlas.results(*options.rules)
    tables = _tables(options)
    if options.seed is None and options.file is None:
        results = replace(stored, cells=[cell for cell in stored if cell.table in tables])
    else:
        results = atlas.Results(_computed(stored, tables, options.seed or 0), stored.rules)
    if options.json:
        listed = [cell for cell in results if cell.applies or options.file]
        print(json.dumps([_facts(cell) for cell in listed], indent=2, allow_nan=False))
    elif options.rules:
        print("\n\n".join(_wrapped(summary) for summary in results.summaries()))
    else:
        print(results)
        print("For the statement and the details of one: workbook atlas RULE")
    if options.file and not options.json:
        (data,) = tables.values()
        print(f"\n{guide.conditions_met(stored, data)}")
    return 0


def _tables(options: Namespace) -> dict[str, Dataset]:
    from workbook.atlas.tables import select

    if (options.file is None) != (options.target is None):
        raise ValueError("--file and --target go together: name a table and its column to predict.")
    if options.file is None:
        return select(options.tables)
    if options.tables:
        raise ValueError("--tables chooses from the panels. Leave it out when you give --file.")
    data = study.read(options)
    for note in data.notes:
        print(note, file=sys.stderr)
    return {Path(options.file).name: data}


def _computed(asked: Results, tables: dict[str, Dataset], seed: int) -> list[Cell]:
    """Progress goes to standard error, a line for each cell."""
    from workbook.atlas import RUNS, computing

    jobs = computing.jobs_for(asked.rules.values(), tables, RUNS, seed)
    cells = {}
    try:
        with computing.all_cores() as executor:
            for number, cell in computing.finished(jobs, executor):
                cells[number] = cell
                where = f"{cell.rule} on {cell.table}, {cell.recipe}"
                why = "" if cell.applies else f". {cell.evidence}"
                print(f"[{len(cells)}/{len(jobs)}] {where}: {cell.verdict}{why}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        raise
    return [cells[number] for number in sorted(cells)]


def _facts(cell: Cell) -> dict[str, object]:
    facts = _picked(cell, FACTS)
    for ladder in ("goals", "doses"):
        if findings := getattr(cell, ladder):
            facts[ladder] = [_picked(finding, AT_A_LEVEL) for finding in findings]
    if not cell.applies:
        facts["reason"] = cell.evidence
    return facts


def _picked(source: object, names: tuple[str, ...]) -> dict[str, object]:
    """Some attributes. JSON has no infinity, so a number that is not finite becomes null."""
    picked: dict[str, object] = {}
    for name in names:
        value = getattr(source, name)
        picked[name] = None if isinstance(value, float) and not math.isfinite(value) else value
    return picked


def _wrapped(summary: object) -> str:
    lines = []
    for line in str(summary).splitlines():
        in_table = "  " in line
        lines.append(line if in_table else textwrap.fill(line, 96, break_on_hyphens=False))
    return "\n".join(lines)
