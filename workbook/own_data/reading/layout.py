"""Finding the table in a grid: its header, and the rows that are no patterns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbook.common import Array
from workbook.own_data.reading.cells import (
    NUMBER,
    WORD,
    each,
    key,
    kind,
    quoted,
    rows_named,
    some,
    text,
)
from workbook.own_data.reading.grid import Grid

TOP = 60  # rows in which the header is looked for
_TOTAL = re.compile(r"((grand |sub-?)?(totals?|sum)|summe|gesamt|summa|totalt|.+ total)\W*")
_STATISTIC = re.compile(
    r"(mean|average|avg|median|min(imum)?|max(imum)?|std?\.? ?(dev)?|sd|count|mittelwert)\W*"
)


@dataclass(frozen=True)
class Sheet:
    """Named columns, with a row for each pattern."""

    names: list[str]
    cells: Array
    kinds: Array  # GAP, NUMBER or WORD for each cell
    rows: Array
    headed: bool
    notes: list[str]

    def without(self, unwanted: Array, why: str) -> "Sheet":
        if not unwanted.any():
            return self
        note = f"Set aside {rows_named(self.rows[unwanted])}: {why}"
        return replace(self.only(~unwanted), notes=[*self.notes, note])

    def only(self, kept: Any) -> "Sheet":
        return replace(self, cells=self.cells[kept], kinds=self.kinds[kept], rows=self.rows[kept])

    def matches(self, name: Any) -> list[int]:
        """The columns of that name: spelt just so, or else in any letter case."""
        exact = [i for i, own in enumerate(self.names) if own == text(name)]
        return exact or [i for i, own in enumerate(self.names) if key(own) == key(name)]

    def find(self, name: Any) -> int:
        found = self.matches(name)
        if len(found) > 1 or f"{text(name)} (2)" in self.names:
            raise ValueError(f"Several columns are called {quoted(name)}. Give each its own name.")
        if not found:
            cure = "If another row holds the names" if self.headed else "If a row holds names"
            raise ValueError(
                f"There is no column {quoted(name)}. Choose from {self.listed()}. "
                f"{cure}, give its number as header=, or header=False if none does."
            )
        return found[0]

    def listed(self) -> str:
        return some(map(quoted, self.names), 30)


def table_in(grid: Grid, hints: Sequence[Any], header: Any, rows: Collection[int] | None) -> Sheet:
    """`hints` are names that the header should hold. `header` and `rows` replace the guesses."""
    filled = grid.cells != ""
    used = filled.any(axis=1)
    if not used.any():
        raise ValueError("The table is empty. Save it again.")
    cells, numbers, filled = grid.cells[used], grid.rows[used], filled[used]
    widths = None if grid.widths is None else grid.widths[used]
    kinds, notes = each(kind, cells, np.int8), list(grid.notes)

    header = grid.header if header is None else 1 if header is True else header
    if header is None or header is False:
        at, start = _header(cells, kinds, filled, hints, header is None)
    elif isinstance(header, int) and header in numbers:
        at = int(np.searchsorted(numbers, header))
        start = at + 1
    else:
        raise ValueError(
            f"header cannot be {header!r}. Give the number of a row that is not empty, "
            "counted from 1, or header=False."
        )
    if above := (start if at is None else at):
        notes.append(
            f"Set aside {rows_named(numbers[:above])} above the table, from "
            f"{quoted(cells[0][filled[0]][0])} on. header= gives the row of names."
        )
    if at is None:
        notes.append("No header, so the columns are named 1, 2, … header= gives the row of names.")
    if start == len(cells):
        raise ValueError("The table has only a header, and no rows. Add a row for each pattern.")

    names = np.full(cells.shape[1], "", object) if at is None else each(text, cells[at])
    body = Sheet([], cells, kinds, numbers, at is not None, notes).only(slice(start, None))
    if at is not None and widths is not None and _lacks_first_name(body, widths[at:]):
        names, widths[at] = np.roll(names, 1), widths[at] + 1
    body = replace(body, names=list(names))
    body = _patterns(body) if rows is None else body.only(np.isin(body.rows, list(rows)))
    if widths is not None and len(body.rows):
        own = widths[np.searchsorted(numbers, body.rows)]
        _check_even(body, own, None if at is None else widths[at])
    return _named(body)


def _numeric(kinds: Array) -> Array:
    """Which columns hold mostly numbers."""
    return (kinds == NUMBER).sum(axis=0) >= np.maximum((kinds == WORD).sum(axis=0), 1)


def _header(
    cells: Array, kinds: Array, filled: Array, hints: Sequence[Any], wanted: bool
) -> tuple[int | None, int]:
    """The header's position, if there is one, and that of the first row under it.

    Names give themselves away as words over numbers, or as words that never come again.
    """
    lower = slice(min(len(cells) // 2, TOP), 4 * TOP)
    numeric, width = _numeric(kinds[lower]), np.median(filled[lower].sum(axis=1))
    keys, count = each(key, cells[: 4 * TOP]), filled[:TOP].sum(axis=1)
    again = np.array([each(Counter(column).get, column, int) > 1 for column in keys.T]).T
    again = (again[:TOP] & (kinds[:TOP] == WORD)).sum(axis=1)
    words, numbers = ((kinds[:TOP, numeric] == k).sum(axis=1) for k in (WORD, NUMBER))
    wordy = words > numbers if numeric.any() else 2 * again < count
    names = {key(hint) for hint in hints if kind(text(hint)) == WORD}
    hinted = [bool(names.intersection(row)) for row in keys[:TOP]]

    wide = 2 * count > width
    plain = ~wordy & (count >= width) if numeric.any() else count >= width
    steady = plain & np.r_[plain[1:], True] & np.r_[plain[2:], True, True][: len(plain)]
    last = int(steady.argmax()) if steady.any() else len(plain) - 1
    candidates = [
        i
        for i in range(last + 1)
        if wanted and wide[i] and (wordy[i] or hinted[i] or _counts_from_zero(keys[i][filled[i]]))
    ]
    if candidates:
        at = max(candidates, key=lambda i: (wordy[i], hinted[i], len(set(keys[i]) - {""})))
        return at, at + 1
    title = ~wide & (again == 0) & (kinds[:TOP] == WORD).any(axis=1)
    return None, int(title.argmin())


def _counts_from_zero(cells: Array) -> bool:
    """pandas names columns 0, 1, 2, … when it has no better names."""
    return len(cells) > 2 and list(cells) == [str(i) for i in range(len(cells))]


def _lacks_first_name(body: Sheet, widths: Array) -> bool:
    """R and pandas print row numbers with no cell over them."""
    first = [text(cell) for cell in body.cells[:TOP, 0]]
    counts = any(first == [str(i) for i in range(n, n + len(first))] for n in (0, 1))
    return counts and (widths[1:] == widths[0] + 1).all() and (body.cells[:, widths[0]] != "").any()


def _patterns(sheet: Sheet) -> Sheet:
    """Without the rows of units, of remarks and of totals."""
    cure = "rows= chooses the rows."
    if sheet.headed:
        repeats = (sheet.cells == np.array(sheet.names, object)).all(axis=1)
        sheet = sheet.without(repeats, f"the header again. {cure}")
    numeric, filled = _numeric(sheet.kinds), sheet.cells != ""
    words, numbers = ((sheet.kinds[:, numeric] == k).sum(axis=1) for k in (WORD, NUMBER))
    wordy = (words > 0) & (numbers == 0)
    units = np.logical_and.accumulate(wordy | (words > numbers + 1)) & sheet.headed
    footer = np.logical_and.accumulate(wordy[::-1])[::-1]
    lone = (filled.sum(axis=1) == 1) & (sheet.kinds[:, filled.any(axis=0).argmax()] == WORD)
    lone &= np.median(filled.sum(axis=1)) > 2 if len(filled) else False
    for i in np.flatnonzero(~units & ~footer & (words == numeric.sum()) & (words > 1)):
        if len(set(sheet.cells[i, numeric])) == words[i]:
            raise ValueError(
                f"Row {sheet.rows[i]} looks like the header of a second table, with "
                f"{quoted(sheet.cells[i, numeric][0])} among numbers. Choose the rows of one "
                f"table, as in rows=range({sheet.rows[0]}, {sheet.rows[i]})."
            )
    if (unwanted := units | footer | lone).any():
        first = sheet.cells[unwanted][0][filled[unwanted][0]][0]
        sheet = sheet.without(unwanted, f"units or a remark, such as {quoted(first)}. {cure}")
    return sheet.without(_totals(sheet, numeric), f"totals or averages. {cure}")


def _totals(sheet: Sheet, numeric: Array) -> Array:
    """Rows labelled "Total", and a closing block of rows labelled "Mean", "SD" or the like."""
    totals, closing = np.zeros((2, len(sheet.rows)), bool)
    for cells, kinds, among_numbers in zip(sheet.cells.T, sheet.kinds.T, numeric, strict=True):
        at = np.flatnonzero(kinds == WORD)
        labels = each(key, cells[at])
        for label, count in Counter(labels).items():
            if count == 1 or among_numbers or label == "subtotal":  # else it is a level
                for found, pattern in ((totals, _TOTAL), (closing, _STATISTIC)):
                    if pattern.fullmatch(label):
                        found[at[labels == label]] = True
    return totals | np.logical_and.accumulate((totals | closing)[::-1])[::-1]


def _check_even(sheet: Sheet, widths: Array, header_width: int | None) -> None:
    """A cell too few or too many shifts all after it into the wrong columns."""
    filled = sheet.cells != ""
    reach = filled.shape[1] - filled[:, ::-1].argmax(axis=1)  # up to the last cell with a value
    if header_width is None:
        most = int(np.bincount(widths).argmax())
        least = reach[widths == most].max()
    else:
        least, most = max(i + 1 for i, name in enumerate(sheet.names) if name), header_width
        if most > least and (widths > most).any():  # every row ends in a separator
            most = least
    if (uneven := (widths < least) | (reach > most)).any():
        i = uneven.argmax()
        raise ValueError(
            f"Row {sheet.rows[i]} has {widths[i] if widths[i] < least else reach[i]} cells where "
            f"the table has {least} columns, so the file is not a table as it stands. Write ? in "
            "an empty cell, and put quotes round a cell that holds the separator. sep=, header= "
            "and rows= say how the file is laid out."
        )


def _named(sheet: Sheet) -> Sheet:
    """Without the columns that have neither name nor cells, and with a name for every other."""
    kept = (sheet.cells != "").any(axis=0) | np.array(sheet.names, bool)
    names, notes, seen = [], list(sheet.notes), Counter[str]()
    for position, given in enumerate(np.array(sheet.names, object)[kept], 1):
        name = given or (f"Unnamed: {position}" if sheet.headed else str(position))
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        if seen[name] > 1:
            notes.append(f"Column {position} repeats a name, and is called {quoted(names[-1])}.")
    cells, kinds = sheet.cells[:, kept], sheet.kinds[:, kept]
    return replace(sheet, names=names, cells=cells, kinds=kinds, notes=notes)
