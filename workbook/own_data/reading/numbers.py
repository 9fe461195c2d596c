"""Numbers as they are written: 1,234.5 or 1.234,5 or 1 234,5, perhaps with a unit."""

import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbook.common import Array
from workbook.own_data.reading.cells import DIGITS, GAP, each, kind, quoted

_PLAIN = str.maketrans("−–．，’\xa0\u202f\u2009", "--.,'   ")
_WITH_UNIT = re.compile(rf"([-−]?)([$€£¥]?)\s?({DIGITS})\s?([^\d\s+.,:()-]\D{{0,11}}[23]?)?")


def _grammar(point: str, comma: str) -> re.Pattern[str]:
    # Thousands come in threes, or as in India: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{comma}' ]\d{{3}})+|(?:[{comma}]\d\d)+[{comma}]\d{{3}})"
    return re.compile(rf"[-+]?(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Readings(NamedTuple):
    """A column read with a decimal point, and with a decimal comma. NaN where that fails."""

    point: Array
    comma: Array
    unit: str

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves: 12.5 does, and 1.250 does not."""
        point, comma = np.isfinite(self.point), np.isfinite(self.comma)
        return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}

    @property
    def readable(self) -> Array:
        return np.isfinite(self.point) | np.isfinite(self.comma)


def readings(cells: Array) -> Readings:
    codes, distinct = pd.factorize(cells)
    bare, unit = _without_unit(cells, distinct)
    point, comma = (np.array([value(cell, mark) for cell in bare], float)[codes] for mark in ".,")
    return Readings(point, comma, unit)


def value(cell: Any, mark: str) -> float:
    if not isinstance(cell, str):
        return cell
    cell = cell if cell.isascii() else cell.translate(_PLAIN)
    return float(cell.translate(_TO_PYTHON[mark])) if _GRAMMARS[mark].fullmatch(cell) else np.nan


def decided(
    name: str, cells: Array, rows: Array, read: Readings, decimal: str | None, marks: set[str]
) -> tuple[Array, list[str]]:
    """The column's numbers, and notes. `marks` are the decimal marks that the table may use."""
    doubtful = np.isfinite(read.point) & np.isfinite(read.comma) & (read.point != read.comma)
    mark, notes = decimal, []
    if doubtful.any() and mark is None:
        i, possible = doubtful.argmax(), read.marks or marks
        commas = each(lambda cell: "," in cell, cells[doubtful], bool).any()
        # Left to itself 1.040 is a little over one, but hardly in a column with 870.
        if not possible and not commas and not (abs(read.point[~doubtful]) >= 100).any():
            possible = {"."}
        if len(possible) != 1:
            raise ValueError(
                f"In column {quoted(name)}, {quoted(cells[i])} in row {rows[i]} could be "
                f"{read.point[i]:g} or {read.comma[i]:g}. "
                'Give decimal="." for the first, or decimal="," for the second.'
            )
        (mark,) = possible
        if not read.marks and (commas or mark == ","):
            meant = (read.point if mark == "." else read.comma)[i]
            notes.append(
                f"In {quoted(name)}, {quoted(cells[i])} is read as {meant:g}, going by the other "
                "columns. decimal= gives the decimal mark."
            )
    first, second = (read.comma, read.point) if mark == "," else (read.point, read.comma)
    if read.unit:
        notes.append(f"{quoted(name)} is in {quoted(read.unit)}. levels= would keep it as words.")
    values = first if decimal else np.where(np.isnan(first), second, first)
    return np.where(np.isfinite(values), values, np.nan), notes


def _without_unit(cells: Array, distinct: Array) -> tuple[Any, str]:
    """Take off a unit that most cells share, as in "12 kg", "$5" or "40%"."""

    def parts(cell: Any) -> tuple[Any, str]:
        found = _WITH_UNIT.fullmatch(cell) if isinstance(cell, str) else None
        return (found[1] + found[3], found[2] + (found[4] or "")) if found else (cell, "")

    sample = [cell for cell in cells[:: len(cells) // 500 + 1] if kind(cell) != GAP]
    unit, count = (Counter(parts(cell)[1] for cell in sample).most_common(1) or [("", 0)])[0]
    if not unit or 2 * count <= len(sample):
        return distinct, ""
    # A bare number is taken to be in that unit, but 0.4 among percentages may mean 40%.
    return [
        bare if own == unit or (not own and unit != "%") else ""
        for bare, own in map(parts, distinct)
    ], unit
