"""One column: what kind it is, and its cells as numbers or as levels."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbook.common import Array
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
from workbook.own_data.reading.numbers import closed, numbers_in, parts, value

BLANK = "(blank)"  # the level of a box that was not ticked
FEW = 20  # so many different values may well be labels


class Habits(NamedTuple):
    """How a column is written. A dataset remembers these, to read new rows alike."""

    missing: tuple[Any, ...] = ()
    as_written: bool = False
    unit: str = ""
    mark: str = ""


class Fault(ValueError):
    """What is wrong with a column, and the cure. The table reports all of them at once."""


class Column:
    def __init__(self, name: str, cells: Array, rows: Array, habits: Habits) -> None:
        self.name, self.cells, self.rows, self.habits = name, cells, rows, habits
        self.notes: list[str] = []
        self.numbers = numbers_in(cells, habits.unit)
        words = {key(marker) for marker in habits.missing}
        self.codes = [value(text(marker), mark) for marker in habits.missing for mark in ".,"]
        other = ~self.numbers.readable
        self.marked, self.gaps = np.zeros((2, len(cells)), bool)
        self.marked[other] = each(lambda cell: key(cell) in words, cells[other], bool)
        self.gaps[other] = self.marked[other] | (each(kind, cells[other], int) == GAP)
        self.strays = other & ~self.gaps  # words, where there could be numbers

    @cached_property
    def holds_numbers(self) -> bool:
        """Numbers, but for a few stray words. In doubt it is levels, since that loses nothing."""
        numbers, words = self.cells[self.numbers.readable], self.cells[self.strays]
        different, filled = len(set(numbers)), len(numbers) + len(words)
        unit_is_a_word = any(letter.isalpha() for letter in self.numbers.unit)
        if not different or self.is_tick_box or (unit_is_a_word and different < 3):  # 1Mast
            return False
        if len(words) and different <= min(FEW, filled / 2):  # as in 2, 4, 5more
            labels = unit_is_a_word or any(re.search(r"\d", text(word)) for word in words)
            return not labels and len(words) <= max(2, filled / 20)
        outweigh = len(numbers) >= len(words) or different > len(set(words))
        return outweigh and len(set(words)) <= max(5, filled / 10)

    @cached_property
    def is_tick_box(self) -> bool:
        """One word, or the number 1, and otherwise blanks."""
        ticks, blanks = set(self.cells[~self.gaps]), set(self.cells[self.gaps & ~self.marked])
        if len(ticks) > 2 or len(set(map(key, ticks))) != 1 or not blanks & {"", "NA"}:
            return False
        return _spelling(ticks.pop()) == "1" or not self.numbers.readable.any()

    def as_numbers(self, decimal: str | None, marks: set[str], new: bool) -> Array:
        """NaN for a gap or a stray word. `marks` are the decimal marks that the table may use."""
        name, unit = quoted(self.name), self.numbers.unit
        ends = np.zeros(len(self.cells), bool)
        ends[self.strays] = each(lambda cell: closed(cell) != cell, self.cells[self.strays], bool)
        if ends.sum() > 1 or (new and ends.any()):  # as gaps, just the extremes would be lost
            self.numbers = numbers_in(each(closed, self.cells), unit)
            if (ends := ends & self.numbers.readable).any():
                self.notes.append(f"In {name}, read as the number in it: {self._listed(ends)}.")
        point, comma, _ = self.numbers
        mark = decimal or self._mark(marks)
        first, second = (comma, point) if mark == "," else (point, comma)
        values = first if decimal else np.where(np.isnan(first), second, first)
        self._note_unit(new)

        strays = ~np.isfinite(values) & ~self.gaps
        for i in np.flatnonzero(strays):  # as gaps, these would take away just the negative values
            if re.fullmatch(rf"\(\W?{DIGITS}\W?\)|{DIGITS}-", text(self.cells[i])):
                raise Fault(f"has {self._at(i)}", "Write a negative number's minus sign in front.")
        if strays.any():
            good, wanted = np.isfinite(values).sum(), f"numbers in {quoted(unit)}" if unit else ""
            if not good or 2 * self.numbers.readable[strays].sum() > good:
                fault = f"should hold {wanted or 'numbers'}, but has {self._at(strays.argmax())}"
                raise Fault(fault, "Check decimal=." if decimal else "Correct the cell.")
            self.notes.append(
                f"Among the {wanted or 'numbers'} of {name}, read as a gap: "
                f"{self._listed(strays)}. levels= reads the column as labels."
            )
        missing = (*self.habits.missing, *map(text, dict.fromkeys(self.cells[strays])))
        self.habits = Habits(missing, False, unit, mark)
        return np.where(strays | np.isin(values, self.codes), np.nan, values)

    def _mark(self, marks: set[str]) -> str:
        """The decimal mark: by this column, or by the others, or as it was in training."""
        point, comma, _ = self.numbers
        possible = self.numbers.marks or marks
        if len(possible) != 1 and self.habits.mark:
            possible = {self.habits.mark}
        doubtful = np.isfinite(point) & np.isfinite(comma) & (point != comma)
        if not doubtful.any():
            return min(possible) if len(possible) == 1 else ""
        i, commas = doubtful.argmax(), any("," in cell for cell in self.cells[doubtful])
        # Left to itself 1.040 is a little over one, but hardly in a column with 870.
        if not possible and not commas and not (abs(point[~doubtful]) >= 100).any():
            possible = {"."}
        if len(possible) != 1:
            fault = f"has {self._at(i)}, which could be {point[i]:g} or {comma[i]:g}"
            raise Fault(fault, 'Give decimal="." for the first, or decimal="," for the second.')
        (mark,) = possible
        if not self.numbers.marks and (commas or mark == ","):
            self.notes.append(
                f"In {quoted(self.name)}, {quoted(self.cells[i])} is read as "
                f"{(point if mark == '.' else comma)[i]:g}. decimal= gives the decimal mark."
            )
        return mark

    def _note_unit(self, new: bool) -> None:
        name, unit = quoted(self.name), self.numbers.unit
        if unit and not new:
            self.notes.append(f"{name} is in {quoted(unit)}. levels= would keep it as words.")
        elif unit != self.habits.unit:
            self.notes.append(f"{name} is in {quoted(unit)}. Check that it was so in training.")
        elif unit == "%":
            bare = self.numbers.readable & each(lambda cell: not parts(cell)[1], self.cells, bool)
            if bare.any():
                self.notes.append(f"In {name}, taken as per cent: {self._listed(bare)}.")

    def as_levels(self, known: Sequence[Any] = ()) -> tuple[Array, list[Any]]:
        """Each cell's position among the levels, or NaN, and the levels. `known` ones lead."""
        name, as_written = quoted(self.name), self.habits.as_written
        spelt = each(_spelling, self.cells)
        gaps = each(lambda cell: bool(GAP_AMONG_WORDS.fullmatch(cell)), spelt, bool)
        if self.numbers.readable.any() and not self.strays.any():  # labels that are numbers
            gaps = self.gaps.copy()
        elif as_written:
            gaps &= spelt != "NA"
        gaps &= ~each({*map(text, known)}.__contains__, spelt, bool)
        if BLANK in known or (self.is_tick_box and not known):
            blanks = gaps & ((spelt == "") | (spelt == "NA"))
            spelt[blanks], gaps[blanks] = BLANK, False
            if not known:
                self.notes.append(f'In {name}, a blank is a level. missing=[""] makes it a gap.')
        gaps |= self.marked | np.isin(self.numbers.point, self.codes)

        counts = Counter(spelt[~gaps])
        if not as_written and not known and _case_matters(counts):
            as_written = True
            self.notes.append(f"In {name}, capitals and small letters make different levels.")
        as_written |= len(set(map(key, known))) < len(known)
        same = _spelling if as_written else lambda level: key(_spelling(level))
        chosen = {same(level): level for level in known}
        for spelling, _ in counts.most_common():  # the commonest spelling stands for its level
            chosen.setdefault(same(spelling), spelling)
        levels = [*known, *sorted(list(chosen.values())[len(known) :], key=_natural)]
        position = {same(level): float(i) for i, level in enumerate(levels)}
        codes = each(lambda cell: position.get(same(cell), np.nan), spelt, float)

        if not known and not as_written:
            self._note_levels({spelling: chosen[same(spelling)] for spelling in counts})
        return np.where(gaps, np.nan, codes), levels

    def _note_levels(self, level_of: dict[str, str]) -> None:
        where = f"In {quoted(self.name)},"
        merged = [f"{quoted(a)} as {quoted(b)}" for a, b in level_of.items() if a != b]
        if merged:
            self.notes.append(f"{where} read {some(merged, 3)}. levels= keeps spellings apart.")
        if odd := [quoted(spelling) for spelling in level_of if kind(spelling) == GAP]:
            self.notes.append(f"{where} kept as a level: {some(odd)}. missing= makes it a gap.")
        if self.strays.any() and self.numbers.readable.any():
            self.notes.append(
                f"{where} numbers stand beside {self._at(self.strays.argmax())}, so all are "
                "levels. If that marks a gap, name it in missing=."
            )

    def _at(self, i: Any) -> str:
        return f"{quoted(self.cells[i])} in row {self.rows[i]}"

    def _listed(self, which: Array) -> str:
        return some(map(self._at, np.flatnonzero(which)), 3)


def _spelling(cell: Any) -> str:
    """1 and 1.0 are one level."""
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", text(cell))


def _case_matters(counts: Counter[str]) -> bool:
    """AA, Aa and aa are codes. But Oak and oak are one word, and a rare M among m is a slip."""
    usual = {spelling.casefold(): spelling for spelling, _ in reversed(counts.most_common())}
    others = [spelling for spelling in counts if spelling != usual[spelling.casefold()]]
    pairs = [(spelling, usual[spelling.casefold()]) for spelling in others]
    twins = [spelling for pair in pairs for spelling in pair]
    odd = any(word not in (word.lower(), word.upper(), word.capitalize()) for word in twins)
    codes = all(len(word) <= 2 for word in twins) or (odd and all(map(str.isalpha, twins)))
    return codes and any(counts[a] >= max(2, counts[b] / 5) or len(usual) == 1 for a, b in pairs)


def _natural(level: str) -> tuple[float, str, str]:
    """By the number that a level starts with, and then by the alphabet."""
    start = re.match(r"-?\d+(\.\d+)?", level)
    return float(start[0]) if start else np.inf, key(level), level
