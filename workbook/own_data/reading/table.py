"""`read_table`: the columns of a table, put together as a `Dataset`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbook.common import Array, checks
from workbook.data.dataset import MOST_GUESSED_CLASSES, Dataset
from workbook.own_data.reading import files
from workbook.own_data.reading.cells import (
    NUMBER,
    UNSTORED,
    quoted,
    rows_named,
    several,
    some,
    text,
)
from workbook.own_data.reading.columns import Column, Fault, Habits
from workbook.own_data.reading.layout import Sheet, table_in
from workbook.own_data.reading.useless import ROW_NUMBERS, counts_rows, useless

LEAST_ROWS = 4  # two to train on, one to validate and one to test
MOST_INPUTS = 2_000  # after one-hot coding
MOST_CLASSES = 100
_SERIES = "For a series in time, wb.datasets.lagged makes inputs of its earlier values."
_NEW_ROWS = "For new rows, give like= the data that you trained on."


@dataclass(frozen=True)
class Reading:
    """How each column of a dataset was written, by its name."""

    habits: tuple[tuple[str, Habits], ...]

    def new_rows(self, source: Any, like: Dataset) -> Dataset:
        return read_table(source, like=like)


def read_table(
    source: Any,
    target: Any = None,
    *,
    inputs: Sequence[Any] | None = None,
    task: str | None = None,
    levels: Sequence[Any] = (),
    numbers: Sequence[Any] = (),
    missing: Sequence[Any] | Mapping[Any, Any] = (),
    like: Dataset | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    header: int | bool | None = None,
    rows: Collection[int] | None = None,
    sheet: str | int | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Read a path, an upload or a DataFrame. Display the result to see how it was read.

    - `target`: the column to predict. Columns without a header are named 1, 2, …
    - `inputs`: the columns to predict it from. By default all but ids, dates and free text
    - `task`: "classes" or "numbers"
    - `levels`: columns to read as labels, just as they are written
    - `numbers`: columns to read as numbers, in which every word is a gap
    - `missing`: more markers of a gap, as in [-200, "unknown"], or by column: {"pulse": [0]}
    - `like`: for new rows, the dataset to read them like. They need no target
    - `decimal`, `sep`: the decimal mark, "." or ",", and what separates the cells
    - `header`: the number of the row of names, from 1, or False if there is none
    - `rows`: the numbers of the rows to read, such as range(2, 101)
    - `sheet`: the name of a sheet, or its number from 1
    - `encoding`: of a text file, such as "cp1252"
    """
    checks.one_of("task", task, (None, "classes", "numbers"))
    checks.one_of("decimal mark", decimal, (None, ".", ","))
    if like is not None and not isinstance(like, Dataset):
        raise ValueError("like must be the Dataset that the networks were trained on.")
    new, targets = like is not None, [] if target is None else [target]
    inputs = inputs if like is None else like.inputs
    wanted = [] if inputs is None else several(inputs)
    table = find_table(source, targets + wanted, header, rows, sheet, sep, encoding, new)
    if not new:
        _check_table(table, target)
    elif not table.headed and len(table.names) == len(wanted):
        note = f"The columns are taken to be {some(map(quoted, wanted))}, in that order."
        table = replace(table, names=wanted, notes=[*table.notes, note])

    places = table.find(targets + wanted)
    if targets and places[0] in places[1:]:
        raise ValueError(f"{quoted(target)} is the target. Leave it out of inputs=.")
    names = {i: table.names[i] for i in places}
    if like is not None:
        names = dict(zip(places, [like.target, *wanted] if targets else wanted, strict=True))
    elif inputs is None:
        names |= dict(enumerate(table.names))
    columns = _columns(table, names, [*several(levels), *table.grid.nominal], missing, like)
    amounts = {names.get(i) for i in table.find(several(numbers))}
    goal = columns.pop(0) if targets else None
    notes = list(table.notes)
    if inputs is None:
        columns = _useful(columns, amounts, notes)
    if not columns:
        raise ValueError(" ".join(["No column is left as an input.", *notes, _SERIES]))
    used = columns if goal is None else [goal, *columns]

    if like is not None:
        amounts = {name for name in wanted if name not in like.levels}
        task = task or like.task
    else:
        amounts |= {column.name for column in columns if _holds_amounts(column)}
    if goal is not None and _is_amount(goal, task or ("numbers" if goal.name in amounts else None)):
        amounts.add(goal.name)
    marks = set().union(*(column.numbers.marks for column in used if column.name in amounts))
    if marks == {","} and decimal is None:
        notes.append("Numbers have decimal commas. decimal= gives the decimal mark.")
    if not marks and table.grid.sep == ";":
        marks = {".", ","}  # semicolons go with either
    values, found = _read(used, amounts, decimal, marks, like)

    x = np.column_stack([values[column.name] for column in columns])
    t, kept, name = np.full(len(x), "unknown"), np.ones(len(x), bool), like.target if like else ""
    if goal is not None:
        name, kept = goal.name, ~np.isnan(values[goal.name])
        t, task = _targets(goal, values[name][kept], found.pop(name, None), task)
    else:
        task = "classes"
    notes += [note for column in used for note in column.notes]
    if not kept.all():
        notes.append(f"Set aside {rows_named(table.rows[~kept])} with a gap in the target.")
    _check_inputs(len(columns), found)
    if like is None:
        _check_target(name, t, task)
    else:
        notes += _strange(x, found, like)
    wanted = [column.name for column in columns]
    data = Dataset(x[kept], t, inputs=wanted, levels=found, task=task, target=name, notes=notes)
    return data._but(reading=Reading(tuple((column.name, column.habits) for column in used)))


def find_table(
    source: Any,
    hints: Sequence[Any],
    header: int | bool | None = None,
    rows: Collection[int] | None = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    encoding: str = "utf-8",
    new: bool = False,
) -> Sheet:
    """The first sheet with a table that has the columns in `hints`, or else the likeliest one."""
    if rows is not None and not isinstance(rows, Collection):
        raise ValueError(f"rows cannot be {rows!r}. Give row numbers, as in rows=range(2, 101).")
    tables, errors = [], []
    for grid in files.grids(source, sheet, sep, encoding):
        try:
            tables.append(table := table_in(grid, hints, header, rows, new))
        except ValueError as error:
            errors.append((grid.cells.size, str(error)))
            continue
        sound = len(table.rows) >= LEAST_ROWS and len(table.names) > 1
        sound &= not errors or max(errors)[0] < grid.cells.size  # else that was the real table
        if sound and (
            all(map(table.matches, hints)) if hints else np.mean(table.kinds == NUMBER) > 0.2
        ):
            return table
    if errors and max(errors)[0] >= max((table.grid.cells.size for table in tables), default=0):
        raise ValueError(max(errors)[1])
    return max(tables, key=lambda table: (all(map(table.matches, hints)), table.cells.size))


def _columns(
    table: Sheet, names: dict[int, str], levels: list[Any], missing: Any, like: Dataset | None
) -> list[Column]:
    """The named columns, each with what the arguments and the training data say about it."""
    by_column = dict(missing) if isinstance(missing, Mapping) else {...: missing}
    everywhere = several(by_column.pop(..., ()))
    markers = dict(zip(table.find(list(by_column)), by_column.values(), strict=True))
    remembered = dict(like.reading.habits) if getattr(like, "reading", None) else {}
    nominal, columns = table.find(levels), []
    for i, name in names.items():
        old = remembered.get(name, Habits())
        gaps = (*old.missing, *everywhere, *several(markers.get(i, ())))
        habits = old._replace(missing=gaps, as_written=old.as_written or i in nominal)
        columns.append(Column(name, table.cells[:, i], table.rows, habits))
    if unstored := [quoted(column.name) for column in columns if UNSTORED in set(column.cells)]:
        raise ValueError(
            f"The formulas in {some(unstored, 30)} have no stored values. Open the file in a "
            "spreadsheet program and save it again, or choose other columns with inputs=."
        )
    return columns


def _useful(columns: list[Column], amounts: set[Any], notes: list[str]) -> list[Column]:
    guessed = [c for c in columns if not c.habits.as_written and c.name not in amounts]
    reasons = {column.name: reason for column in guessed if (reason := useless(column))}
    counting = [c.name for c in guessed if c.name not in reasons and counts_rows(c)]
    if len(reasons) + len(counting) < len(columns):  # as the only input, 1, 2, 3 is meant
        reasons |= dict.fromkeys(counting, ROW_NUMBERS)
    for reason in dict.fromkeys(reasons.values()):
        names = some((quoted(name) for name in reasons if reasons[name] == reason), 10)
        notes.append(f"Set aside {names}: {reason}. inputs= chooses the columns.")
    for column in guessed:
        steps = np.diff(np.sort(column.numbers.point))
        if column.name not in reasons and len(steps) >= 9 and (steps == 1).all():
            notes.append(f"{quoted(column.name)} is an input. If it only counts, leave it out.")
    return [column for column in columns if column.name not in reasons]


def _holds_amounts(column: Column) -> bool:
    empty = column.gaps.all() and useless(column)
    return not column.habits.as_written and bool(column.holds_numbers or empty)


def _is_amount(goal: Column, task: str | None) -> bool:
    """Whether the target is read as numbers. Whole numbers may still become classes."""
    if task is None and not goal.habits.as_written and (reason := useless(goal)):
        name = quoted(goal.name)
        raise ValueError(f"The target {name} holds {reason}. Choose another, or give task=.")
    if goal.habits.as_written or (task == "classes" and goal.strays.any()):
        return False
    return task == "numbers" or goal.holds_numbers


def _read(
    columns: list[Column], amounts: set[Any], decimal: Any, marks: set[str], like: Dataset | None
) -> tuple[dict[str, Array], dict[str, list[Any]]]:
    """Each column's values, and the levels of the nominal ones. One error has all the faults."""
    known = {} if like is None else {like.target: like.classes} | like.levels
    values, levels = {}, {}
    faults: dict[str, list[str]] = {}
    for column in columns:
        name = column.name
        try:
            if name in amounts:
                values[name] = column.as_numbers(decimal, marks, like is not None)
            else:
                values[name], levels[name] = column.as_levels(known.get(name, ()))
        except Fault as error:
            fault, cure = error.args
            faults.setdefault(cure, []).append(f"Column {quoted(name)} {fault}.")
    if faults:
        raise ValueError(" ".join(" ".join([*found, cure]) for cure, found in faults.items()))
    return values, levels


def _targets(goal: Column, t: Array, labels: list[Any] | None, task: Any) -> tuple[Array, str]:
    if labels is not None:
        return np.array(labels)[t.astype(int)], "classes"
    whole, different = not (t % 1).any() and (abs(t) < 1e15).all(), len(np.unique(t))
    if task is None:
        few = different <= min(MOST_GUESSED_CLASSES, 2 * np.sqrt(len(t)), len(t) - 1)
        task, other = ("classes", "numbers") if whole and few else ("numbers", "classes")
        if whole and different <= 2 * MOST_GUESSED_CLASSES:
            goal.notes.append(
                f"The target {quoted(goal.name)} has {different} different whole numbers, and "
                f'they are read as {task}. task="{other}" reads them as {other}.'
            )
    return t.astype(int) if whole and task == "classes" else t, task


def _strange(x: Array, found: dict[str, Any], like: Dataset) -> list[str]:
    """Notes on what in new rows the networks have never met."""
    notes = []
    for name, new, old in zip(like.inputs, x.T, like.x.T, strict=True):
        if name in found:
            if unseen := found[name][len(like.levels[name]) :]:
                notes.append(f"No network has seen {some(map(quoted, unseen))} in {quoted(name)}.")
        elif (old := old[~np.isnan(old)]).size:
            room = old.max() / 2 - old.min() / 2
            if (far := (new < old.min() - room) | (new > old.max() + room)).any():
                notes.append(
                    f"{text(new[far][0])} in {quoted(name)} lies far outside the known values, "
                    f"{text(old.min())} to {text(old.max())}. Check its unit and decimal=."
                )
    return notes


def _check_table(table: Sheet, target: Any) -> None:
    if target is None:
        raise ValueError(f"Name the column to predict: target= {table.listed()}. {_NEW_ROWS}")
    if len(table.names) < 2:
        raise ValueError(
            "The file is not a table: it has only one column, and a target needs inputs. "
            f"If there are more, say what separates them with sep=. {_SERIES}"
        )
    _check_rows(len(table.rows), "")


def _check_rows(count: int, which: str) -> None:
    if count < LEAST_ROWS:
        raise ValueError(
            f"Too few rows: the table has {count}{which}, and training needs at least "
            f"{LEAST_ROWS}. {_NEW_ROWS}"
        )


def _check_inputs(count: int, levels: dict[str, Any]) -> None:
    if (coded := count + sum(len(own) - 1 for own in levels.values())) > MOST_INPUTS:
        many = [name for name in levels if len(levels[name]) > 100]
        blame = "".join(f" {quoted(name)} alone has {len(levels[name]):,} levels." for name in many)
        raise ValueError(
            f"After coding there would be {coded:,} inputs, and the limit is {MOST_INPUTS:,}."
            f"{blame} Choose fewer columns with inputs=."
        )


def _check_target(name: str, t: Array, task: str) -> None:
    _check_rows(len(t), f" with a value for {quoted(name)}")
    different = np.unique(t)
    if len(different) == 1:
        raise ValueError(
            f"The target {quoted(name)} has only one class or value, {quoted(t[0])}, so there is "
            f"nothing to learn. Choose another. {_NEW_ROWS}"
        )
    if task == "classes" and len(different) > MOST_CLASSES:
        raise ValueError(
            f"The target {quoted(name)} has {len(different):,} classes, and the limit is "
            f"{MOST_CLASSES}. Merge the rare ones, or choose another target."
        )
