"""Columns that are no inputs, but say who a row is about or when it was taken."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbook.common import Array
from workbook.data.origin import SideColumn
from workbook.experiments.parting.signs import looks_like_ids
from workbook.reading.cells import each, key, quoted, text
from workbook.reading.columns import Column
from workbook.reading.useless import DATES, counts_rows, useless

_LAST_PIECE = re.compile(r"(?<=\w)[\W_]+[^\W_]*$|(?<=\d)[^\W\d_]+\d*$")  # _2 of P01_2; b of 17b
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d[\d:.]*( ?[ap]m)?", re.I)


def guessed(column: Column, rows: Array) -> Iterator[SideColumn]:
    """What a column that is no input could say about `rows`. `parting` tries each."""
    if column.gaps[rows].mean() > 0.5:
        return
    reason = useless(column)
    if reason == DATES:
        times = _times(column)[rows]
        # The hour alone does not order the rows of several days.
        is_hour = _TIME_OF_DAY.fullmatch(text(column.cells[~column.gaps][0]))
        if np.isnan(times).mean() < 0.1 and not is_hour:
            yield SideColumn(column.name, "times", times)
    elif column.holds_numbers:
        values = _times(column)[rows]
        if len(np.unique(values)) <= 0.9 * len(values):
            is_id = looks_like_ids(column.name, ())
            yield SideColumn(column.name, "ids" if is_id else "labels", values)
        elif counts_rows(column):
            yield SideColumn(column.name, "row numbers", values)
    else:
        labels = np.where(column.gaps, "", each(key, column.cells))[rows]
        is_id = bool(reason) or looks_like_ids(column.name, tuple(set(labels) - {""}))
        for _ in range(3):  # the label as it is, and then without its last pieces
            if 1 < len(set(labels)) <= 0.9 * len(labels):
                yield SideColumn(column.name, "ids" if is_id else "labels", _codes(labels))
            labels = each(lambda label: _LAST_PIECE.sub("", label), labels)
            if not is_id:
                break


def stated_groups(column: Column, rows: Array) -> SideColumn:
    """The column that was given as `groups=`. In P01_1, P01_2, … the group is P01."""
    _refuse_gaps(column, column.gaps & (column.marked | ~_is_word(column)), rows, "group")
    labels = each(key, column.cells)[rows]
    shorter = each(lambda label: _LAST_PIECE.sub("", label), labels)
    if len(set(labels)) == len(labels) and len(set(shorter)) >= 3 and not column.holds_numbers:
        labels = shorter
    if (groups := len(set(labels))) < 3:
        raise ValueError(
            f"{quoted(column.name)} has only {groups} different labels. Give groups= a column "
            "with at least 3, since training, validation and test each need a group."
        )
    return SideColumn(column.name, "ids", _codes(labels))


def stated_times(column: Column, rows: Array) -> SideColumn:
    """The column that was given as `time=`."""
    times = _times(column)
    _refuse_gaps(column, np.isnan(times), rows, "time")
    if len(np.unique(times[rows])) < 3:
        raise ValueError(
            f"{quoted(column.name)} has fewer than 3 different times. Give time= another column."
        )
    return SideColumn(column.name, "times", times[rows])


def _is_word(column: Column) -> Array:
    """Among labels, "None" and "-" are labels too."""
    return each(lambda cell: text(cell) not in ("", "?", "NA"), column.cells, bool)


def _refuse_gaps(column: Column, gaps: Array, rows: Array, what: str) -> None:
    if (gaps := gaps & rows).any():
        at = gaps.argmax()
        example = ", as in 2024-01-31 or a number" if what == "time" else ""
        raise ValueError(
            f"Column {quoted(column.name)} has {quoted(column.cells[at])} in row "
            f"{column.rows[at]}. Give every row its {what}{example}."
        )


def _codes(labels: Array) -> Array:
    return np.where(labels == "", np.nan, pd.factorize(labels)[0])


def _times(column: Column) -> Array:
    """Numbers in the order of time, and NaN for a cell that is no time."""
    if column.holds_numbers:
        numbers = column.numbers
        values = numbers.comma if numbers.marks == {","} else numbers.point
        return np.where(column.gaps, np.nan, values)
    codes, cells = pd.factorize(np.where(column.gaps, "", each(text, column.cells)))
    readings = [_dates(cells, day_first, None)[codes] for day_first in (False, True)]
    unread = min(np.isnan(times).sum() for times in readings) - column.gaps.sum()
    if unread and len(cells) <= 5_000:  # cell by cell, which is slow
        readings += [_dates(cells, day_first, "mixed")[codes] for day_first in (False, True)]
    # 01/02 may be in January or in February. Take the reading that jumps about least.
    return min(readings, key=lambda times: (np.isnan(times).sum(), np.nansum(abs(np.diff(times)))))


def _dates(cells: Array, day_first: bool, form: str | None) -> Array:
    """Seconds since 1970."""
    with warnings.catch_warnings(action="ignore"):  # pandas says which order it has assumed
        dates = pd.to_datetime(cells, errors="coerce", dayfirst=day_first, format=form, utc=True)
    since = dates.tz_localize(None).to_numpy() - np.datetime64("1970-01-01")
    return since / np.timedelta64(1, "s")
