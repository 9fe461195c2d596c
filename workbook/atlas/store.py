"""The results that ship with the package: a file for each rule, with what made it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbook.atlas import fingerprint
from workbook.atlas.cell import Cell
from workbook.atlas.contest import Rule
from workbook.atlas.tables import panel
from workbook.common.files import write_whole

FOLDER = Path(__file__).parent / "stored"


def load(rule: Rule) -> list[Cell]:
    return [Cell.from_json(cell) for cell in _file(rule).get("cells", [])]


def is_stale(rule: Rule) -> bool:
    """Whether the rule, the protocol's constants or a table has changed since it was stored."""
    return _file(rule).get("made by") != _made_by(rule)


def save(rule: Rule, cells: Sequence[Cell]) -> None:
    # A line for each cell, so that a diff shows which have changed.
    lines = ",\n".join(json.dumps(cell.to_json(), ensure_ascii=False) for cell in cells)
    text = f'{{"made by": {json.dumps(_made_by(rule))},\n"cells": [\n{lines}\n]}}\n'
    write_whole(FOLDER / f"{rule.id}.json", text.encode())


def _file(rule: Rule) -> dict[str, Any]:
    path = FOLDER / f"{rule.id}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def _made_by(rule: Rule) -> dict[str, object]:
    return {
        "rule": fingerprint.of_rule(rule),
        "panel": fingerprint.digest(*map(fingerprint.of_table, panel().values())),
        "protocol": fingerprint.protocol_settings(),
    }
