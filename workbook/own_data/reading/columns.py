"""One column: as numbers, as levels, or as something that no network should be fed."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbook.common import Array
from workbook.own_data.reading import numbers
from workbook.own_data.reading.cells import (
    DIGITS,
    GAP,
    GAP_AMONG_WORDS,
    each,
    key,
    kind,
    quoted,
    some,
    text,
)

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(|t|uary|ruary|ch|il|e|y|ust|\w*ber)"
_YEAR = r"(19|20)\d\d"
_DATE = re.compile(
    rf"(\w+,? )?(\d{{1,4}} ?[-/.年] ?\d\d? ?[-/.月] ?\d{{1,4}}|\d\d?:\d\d).*"  # 31.1.2024, 12:30
    rf"|{_YEAR}[-/ ]?([qw]\d\d?|[-/]\d\d?)|(\d\d?|q\d)[-/ ]{_YEAR}"  # 2024-01, Q1 2024
    rf"|(\w+,? )?\d\d?(st|nd|rd|th|\.)?[- ]?([^\W\d]+\.?[- ,]*{_YEAR}|{_MONTH}\b).*"  # 3 mars 2024
    rf"|(\w+,? |{_YEAR}-)?{_MONTH}\.?[- ]\d.*"  # Jan 3, 2024
    rf"|{_YEAR}(0[1-9]|1[0-2])[0-3]\d(t?\d{{4,6}}z?)?"  # 20240131
)
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|nr|index)|id[\W_].*|#|no\.?|.* no\.?|row|obs|unnamed: \d+"
    r"|(row|case|sample|serial|student|record|order)[\W_]?(number|no|id)?)|.*[a-z]I[dD]"
)
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datum|timestamp)")
_DAY_NAME = re.compile(r"date|datum|day|time|when")


class Column:
    def __init__(self, name: str, cells: Array, kinds: Array, rows: Array, missing: Sequence[Any]):
        self.name, self.cells, self.rows = name, cells, rows
        self.notes: list[str] = []
        self.read = numbers.readings(cells)
        words, other = {key(marker) for marker in missing}, ~self.read.readable
        self.codes = [numbers.value(text(marker), mark) for marker in missing for mark in ".,"]
        self.marked = np.zeros(len(cells), bool)  # by the user, as gaps
        self.marked[other] = each(lambda cell: key(cell) in words, cells[other], bool)
        self.gaps = (kinds == GAP) | self.marked  # as a column of numbers has them
        self.strays = ~self.read.readable & ~self.gaps

    @property
    def holds_numbers(self) -> bool:
        """Whether numbers outweigh words: in cells, or in different values."""
        values, words = self.cells[self.read.readable], self.cells[self.strays]
        return len(values) > 0 and (len(values) >= len(words) or len(set(values)) > len(set(words)))

    def useless(self) -> str | None:
        """What the column holds, if it is nothing to learn from."""
        cells = self.cells[~self.gaps]
        if not len(cells):
            levels = set(self.cells[~self.marked]) - {"", "?", "NA"}
            return None if len(levels) > 1 else "no values"
        sample = [key(cell) for cell in cells[:: len(cells) // 200 + 1]]
        dates = sum(len(cell) < 60 and bool(_DATE.fullmatch(cell)) for cell in sample)
        different = len(set(cells))
        if dates > 0.8 * len(sample) or (_DATE_NAME.fullmatch(key(self.name)) and different > 10):
            return "dates or times"
        if self.holds_numbers:
            days = self.read.point[self.read.readable]  # a spreadsheet counts them from 1900
            if _DAY_NAME.search(key(self.name)) and ((days > 30_000) & (days < 60_000)).all():
                return "dates or times"
            words = set(self.cells[self.strays])
            if len(words) > max(5, len(cells) / 10):
                i = self.strays.argmax()
                return f"numbers and text, such as {quoted(self.cells[i])} in row {self.rows[i]}"
            return None
        different = len(set(each(key, cells)))
        if different > 0.9 * len(cells) > 1 or different > max(10, len(cells) / 2):
            with_units = sum(bool(re.fullmatch(rf"{DIGITS} ?\D+", cell)) for cell in sample)
            return (
                "numbers in several units" if 2 * with_units > len(sample) else "ids or free text"
            )
        if different == 1 and not self.gaps.any():
            return "only one class or level"
        wordy = np.median([cell.count(" ") for cell in sample]) >= 5
        return "ids or free text" if wordy and different > 20 else None

    def counts_rows(self) -> bool:
        """Whether these are row numbers or ids: all different, and in a run or named so."""
        values = self.read.point[np.isfinite(self.read.point)]
        if not self.holds_numbers or len(values) < 2 or (values % 1).any():
            return False
        different = len(np.unique(values))
        if _ID_NAME.fullmatch(self.name):
            return different > 0.9 * len(values) or ("id" in key(self.name) and different > 20)
        in_a_run = different == len(self.cells) == np.ptp(values) + 1
        return in_a_run and (different >= 10 or (values == np.arange(different) + values[0]).all())

    def as_numbers(self, decimal: str | None, marks: set[str], sure: bool) -> Array:
        """NaN for a gap or a stray word. Unless `sure`, ask about what may well be levels."""
        values, notes = numbers.decided(self.name, self.cells, self.rows, self.read, decimal, marks)
        strays = np.flatnonzero(np.isnan(values) & ~self.gaps)
        self.notes += notes
        for i in strays:  # as gaps, these would take away just the negative values
            if re.fullmatch(rf"\(\W?{DIGITS}\W?\)|{DIGITS}-", text(self.cells[i])):
                raise ValueError(
                    f"Column {quoted(self.name)} has {quoted(self.cells[i])} in row "
                    f"{self.rows[i]}. If that is a negative number, write its minus sign in front."
                )
        if len(strays):
            cells = [f"{quoted(self.cells[i])} in row {self.rows[i]}" for i in strays[:3]]
            more = f" and {len(strays) - 3:,} more cells" * (len(strays) > 3)
            word, count = Counter(self.cells[strays]).most_common(1)[0]
            good = values[~np.isnan(values)]
            if not len(good) or (decimal and 2 * self.read.readable[strays].sum() > len(good)):
                cure = "Check decimal=." if decimal else "Correct the cell."
                raise ValueError(
                    f"Column {quoted(self.name)} should hold numbers, but has {cells[0]}. {cure}"
                )
            if not sure and count > max(2, len(values) / 20) and len(np.unique(good)) <= 10:
                row = self.rows[strays][self.cells[strays] == word][0]
                raise ValueError(
                    f"Column {quoted(self.name)} mixes a few numbers with {quoted(word)}, as in "
                    f"row {row}. If that marks a gap, give missing=[{quoted(word)}]. If all are "
                    f"labels, give levels=[{quoted(self.name)}]."
                )
            self.notes.append(
                f"Among the numbers of {quoted(self.name)}, read as a gap: {', '.join(cells)}"
                f"{more}. levels= reads the column as labels."
            )
        return np.where(np.isin(values, self.codes), np.nan, values)

    def as_levels(self, as_written: bool, known: Sequence[Any] = ()) -> tuple[Array, list[Any]]:
        """Each cell's position among the levels, or NaN, and the levels. `known` ones lead."""
        if self.holds_numbers:  # so that 1 and 1.0 are one level
            gaps = self.gaps | np.isin(self.read.point, self.codes)
            whole = (self.read.point == self.read.comma) | each(_ends_in_zero, self.cells, bool)
            whole &= (abs(self.read.point) < 1e15) & (not self.read.unit)
            whole &= ~each(lambda cell: bool(re.match(r"0\d", text(cell))), self.cells, bool)
            spelt = each(text, np.where(whole, self.read.point.astype(object), self.cells))
        else:
            spelt = each(text, self.cells)
            markers = (lambda cell: not cell) if as_written else GAP_AMONG_WORDS.fullmatch
            gaps = each(lambda cell: bool(markers(cell)), spelt, bool) | self.marked
            gaps |= np.isin(self.read.point, self.codes)
        # The commonest spelling stands for its level, unless the level is known already.
        as_written |= len(set(map(key, known))) < len(known)
        same = text if as_written else key
        spellings = [spelling for spelling, _ in Counter(spelt[~gaps]).most_common()]
        chosen: dict[str, Any] = {}
        for spelling in (*known, *spellings):
            chosen.setdefault(same(spelling), spelling)
        levels = [*known, *sorted(list(chosen.values())[len(known) :], key=_natural)]
        position = {same(level): float(i) for i, level in enumerate(levels)}
        codes = each(lambda cell: position.get(same(cell), np.nan), spelt, float)
        self._note_spellings(spellings, {s: chosen[same(s)] for s in spellings}, as_written)
        return np.where(gaps, np.nan, codes), levels

    def _note_spellings(self, spellings: list[str], level: dict[str, Any], given: bool) -> None:
        merged = [f"{quoted(s)} as {quoted(level[s])}" for s in spellings if text(level[s]) != s]
        if merged:
            self.notes.append(
                f"In {quoted(self.name)}, read {some(merged, 3)}. levels= keeps spellings apart."
            )
        if not given and (odd := [quoted(s) for s in spellings if kind(s) == GAP]):
            self.notes.append(
                f"In {quoted(self.name)}, kept as a level: {some(odd)}. missing= makes it a gap."
            )


def _ends_in_zero(cell: Any) -> bool:
    return isinstance(cell, str) and cell.endswith(".0")


def _natural(level: str) -> tuple[float, str, str]:
    """Numbers by size, then words by the alphabet."""
    size = numbers.value(level, ".")
    return np.inf if pd.isna(size) else size, key(level), level
