"""`read_table`: the columns of a table, put together as a `Dataset`."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from workbook.common import Array, checks
from workbook.data.dataset import MOST_GUESSED_CLASSES, Dataset
from workbook.data.origin import Origin
from workbook.experiments.parting.signs import numbers_things, parting
from workbook.reading import files, sides
from workbook.reading.cells import UNSTORED, Name, quoted, several, some, text
from workbook.reading.columns import Column, Habits
from workbook.reading.layout import Sheet, table_in
from workbook.reading.restated import restatements, without
from workbook.reading.useless import IDS, are_drawn_ids, counts_rows, useless

LEAST_ROWS = 4  # two to train on, one to validate and one to test
MOST_INPUTS = 2_000  # after one-hot coding
MOST_CLASSES = 100
MOST_SIDES = 50  # columns that are no inputs, and are searched for groups and times
_SERIES = "For a series in time, wb.datasets.lagged makes inputs of its earlier values."
_NEW_ROWS = "For new rows, give like= the data that you trained on."

Names = Sequence[Name] | Name
Markers = Sequence[str | float] | str | float
Missing = Markers | Mapping[Any, Markers]  # by a column's name, or by ... for all columns


@dataclass(frozen=True)
class Reading:
    """How each column of a dataset was written, by its name."""

    habits: tuple[tuple[str, Habits], ...]

    def new_rows(self, source: files.Source, like: Dataset) -> Dataset:
        return read_table(source, like=like)


def read_table(
    source: files.Source,
    target: Name | None = None,
    *,
    inputs: Names | None = None,
    task: str | None = None,
    levels: Names = (),
    numbers: Names = (),
    missing: Missing = (),
    groups: Name | Literal[False] | None = None,
    time: Name | Literal[False] | None = None,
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
    - `inputs`: the columns to predict it from. By default all but ids, dates, free text,
      and columns that restate the target
    - `task`: "classes" or "numbers"
    - `levels`: columns to read as labels, just as they are written
    - `numbers`: columns to read as numbers, in which every word is a gap
    - `missing`: more markers of a gap, as in [-200, "unknown"], or by column: {"pulse": [0]}
    - `groups`: the column that says who a row is about. A study then tests on other people
    - `time`: the column that orders the rows. A study then tests on the latest ones. By default
      the rows show whether either is needed, and False says that they are independent
    - `like`: for new rows, the dataset to read them like. They need no target
    - `decimal`, `sep`: the decimal mark, "." or ",", and what separates the cells
    - `header`: the number of the row of names, from 1, or False if there is none
    - `rows`: the numbers of the rows to read, such as range(2, 101)
    - `sheet`: the name of a sheet, or its number from 1
    - `encoding`: of a text file, such as "cp1252"

    >>> from io import StringIO
    >>> text = "size;tree;yield\\n1,5;oak;20,5\\n2,5;ash;31\\n3;oak;38\\n4;ash;?\\n5;ash;52"
    >>> data = read_table(StringIO(text), target="yield")
    >>> len(data), data.levels
    (4, {'tree': ('ash', 'oak')})
    """
    checks.one_of("task", task, (None, "classes", "numbers"))
    checks.one_of("decimal mark", decimal, (None, ".", ","))
    if like is not None and not isinstance(like, Dataset):
        raise ValueError("like must be the Dataset that the networks were trained on.")
    if rows is not None and not isinstance(rows, Collection):
        raise ValueError(f"rows cannot be {rows!r}. Give row numbers, as in rows=range(2, 101).")
    inputs = inputs if like is None else like.inputs
    wanted = ([] if target is None else [target]) + ([] if inputs is None else several(inputs))
    layout = {"header": header, "rows": rows, "sheet": sheet, "sep": sep, "encoding": encoding}
    table = find_table(source, wanted, layout, new=like is not None)
    if like is None:
        _check_table(table, target)
    elif not table.headed and len(table.names) == len(like.inputs):
        table = replace(table, names=list(like.inputs))
        table.notes.append(f"The columns are taken to be {table.listed()}, in that order.")

    places = table.find(wanted)
    if target is not None and places[0] in places[1:]:
        raise ValueError(f"{quoted(target)} is the target. Leave it out of inputs=.")
    names = {i: name for i, name in enumerate(table.names) if inputs is None or i in places}
    if like is not None:  # as it spells them
        names |= zip(reversed(places), [*reversed(like.inputs), like.target], strict=False)
    side = _stated_side(table, groups, time, places[:1]) if like is None else None
    if side is not None and inputs is None:
        del names[side]
    columns = _columns(table, names, levels, numbers, missing, like)
    goal = None if target is None else columns[places[0]]
    order = names if inputs is None else dict.fromkeys(places)
    chosen = [columns[i] for i in order if columns[i] is not goal]
    guessed = [column.name for column in chosen if column.numeric is None and inputs is None]
    if inputs is None:
        chosen = _useful(chosen, table.notes)
    if not chosen:
        raise ValueError(" ".join(["No column is left as an input.", *table.notes, _SERIES]))
    data = _dataset(table, chosen, goal, task or getattr(like, "task", None), decimal, like)
    origin = Origin(files.name_of(source))
    if like is not None or goal is None:
        return data._but(origin=origin)

    def column_at(i: int) -> Column:
        return columns.get(i) or Column(table.names[i], table.cells[:, i], table.rows, Habits())

    kept = ~np.isnan(goal.values)
    if side is not None:
        read_side = sides.stated_times if groups is None or groups is False else sides.stated_groups
        origin = origin._replace(side_columns=(read_side(column_at(side), kept),), stated=True)
    elif groups is False or time is False:
        origin = origin._replace(stated=True)
    else:
        unused = [i for i in range(len(table.names)) if columns.get(i) not in (goal, *chosen)]
        found = [s for i in unused[:MOST_SIDES] for s in sides.guessed(column_at(i), kept)]
        origin = origin._replace(side_columns=tuple(found))
    data = data._but(origin=origin)
    return _without_restatements(_without_ids(data, guessed), guessed) if guessed else data


def _stated_side(
    table: Sheet, groups: Name | None, time: Name | None, target: list[int]
) -> int | None:
    """The position of the column that was given as `groups` or as `time`."""
    named = [name for name in (groups, time) if name is not None and name is not False]
    if len(named) == 2:
        raise ValueError(
            "Give groups= to test on new people, or time= to test on later rows, but not both."
        )
    if not all(isinstance(name, str | int) and name is not True for name in named):
        raise ValueError("groups= and time= take the name of one column, or False.")
    if (found := table.find(named)) == target:
        raise ValueError(f"{quoted(named[0])} is the target. Give groups= or time= another column.")
    return found[0] if found else None


def _without_ids(data: Dataset, guessed: list[str]) -> Dataset:
    """Set aside the inputs that only the whole table shows to be ids."""
    inputs = dict(zip(data.inputs, data.x.T, strict=True))
    targets = data.coded_targets()
    ids = [name for name in guessed if name in inputs and are_drawn_ids(inputs[name], targets)]
    origin = data.origin
    side = parting(data).column
    # A measurement may tell who is who as well, as a person's height does. It stays an input.
    only_names = side and (side.kind != "labels" or numbers_things(side.values))
    if side and only_names and side.name in inputs and side.name in guessed:
        ids.append(side.name)
        side = side._replace(kind="ids") if side.kind == "labels" else side
        origin = origin._replace(side_columns=(*origin.side_columns, side))
    if not ids or len(set(ids)) == len(inputs):
        return data
    return _set_aside(data._but(origin=origin), tuple(ids), IDS)


def _without_restatements(data: Dataset, guessed: list[str]) -> Dataset:
    found = [each.inputs for each in restatements(data) if each.sure]
    names = tuple(name for inputs in found if set(inputs) <= set(guessed) for name in inputs)
    if not names:
        return data
    data = data._but(origin=data.origin._replace(restating=names))
    return _set_aside(data, names, f"{quoted(data.target)} can be worked out from that")


def _set_aside(data: Dataset, names: tuple[str, ...], reason: str) -> Dataset:
    return without(data, names)._but(notes=(*data.notes, _note_on_set_aside(names, reason)))


def _note_on_set_aside(names: Iterable[str], reason: str) -> str:
    return f"Set aside {some(map(quoted, names), 10)}: {reason}. inputs= chooses the columns."


def find_table(
    source: files.Source, hints: list[Name], layout: dict[str, Any], new: bool = False
) -> Sheet:
    """The first sheet with a table that has the columns in `hints`, or else the largest one."""
    tried: list[tuple[int, Sheet | ValueError]] = []
    how = layout.get("sheet"), layout.get("sep"), layout.get("encoding", "utf-8")
    for grid in files.grids(source, *how):
        try:
            table = table_in(grid, hints, layout.get("header"), layout.get("rows"), new)
        except ValueError as error:
            tried.append((grid.cells.size, error))
            continue
        broken = any(size > grid.cells.size and isinstance(it, ValueError) for size, it in tried)
        enough = new or len(table.rows) >= LEAST_ROWS
        if hints and all(map(table.matches, hints)) and enough and not broken:
            return table
        tried.append((grid.cells.size, table))
    _, largest = max(tried, key=lambda sized: sized[0])
    if isinstance(largest, ValueError):
        raise largest
    return largest


def _columns(
    table: Sheet,
    names: dict[int, str],
    levels: Names,
    numbers: Names,
    missing: Missing,
    like: Dataset | None,
) -> dict[int, Column]:
    """The named columns, each with what the arguments and the training data say about it."""
    by_column: dict[Any, Markers] = (
        dict(missing) if isinstance(missing, Mapping) else {...: missing}
    )
    everywhere = several(by_column.pop(..., ()))
    markers = dict(zip(table.find(list(by_column)), by_column.values(), strict=True))
    remembered = (
        dict(like.reading.habits) if like is not None and isinstance(like.reading, Reading) else {}
    )
    nominal = table.find([*several(levels), *table.grid.nominal])
    numeric, columns = table.find(several(numbers)), {}
    for i, name in names.items():
        old = remembered.get(name, Habits())
        gaps = (*old.missing, *everywhere, *several(markers.get(i, ())))
        habits = old._replace(missing=gaps, as_written=old.as_written or i in nominal)
        columns[i] = column = Column(name, table.cells[:, i], table.rows, habits)
        if like is not None and name in like.inputs:
            column.numeric, column.levels = name not in like.levels, list(like.levels.get(name, ()))
        elif like is not None:
            column.levels = list(like.classes)
        elif i in numeric:
            column.numeric = True
    if unstored := [quoted(names[i]) for i in names if UNSTORED in table.cells[:, i]]:
        cure = "Open and save the file in a spreadsheet program, or choose others with inputs=."
        raise ValueError(f"The formulas in {some(unstored, 30)} have no stored values. {cure}")
    return columns


def _useful(columns: list[Column], notes: list[str]) -> list[Column]:
    guessed = [column for column in columns if column.numeric is None]
    reasons = {column: reason for column in guessed if (reason := useless(column))}
    counting = [column for column in guessed if column not in reasons and counts_rows(column)]
    if len(reasons) + len(counting) < len(columns):  # as the only input, 1, 2, 3 is meant
        reasons |= dict.fromkeys(counting, IDS)
    for reason in dict.fromkeys(reasons.values()):
        names = (column.name for column in reasons if reasons[column] == reason)
        notes.append(_note_on_set_aside(names, reason))
    for column in guessed:
        if len(column.cells) >= 10 and (np.diff(np.sort(column.numbers.point)) == 1).all():
            column.notes.append(f"If {quoted(column.name)} only numbers the rows, leave it out.")
    return [column for column in columns if column not in reasons]


def _dataset(
    table: Sheet,
    inputs: list[Column],
    goal: Column | None,
    task: str | None,
    decimal: str | None,
    like: Dataset | None,
) -> Dataset:
    used = inputs if goal is None else [goal, *inputs]
    if goal is not None and goal.numeric is None:
        if task is None and (reason := useless(goal)):
            cure = "Choose another, or give task=."
            raise ValueError(f"The target {quoted(goal.name)} holds {reason}. {cure}")
        if task == "numbers" or (task == "classes" and goal.strays.any()):
            goal.numeric = task == "numbers"
    _read(used, table, decimal, like is not None)
    x, names = np.column_stack([c.values for c in inputs]), [c.name for c in inputs]
    levels = {column.name: column.levels for column in inputs if not column.numeric}
    if (coded := sum(max(len(column.levels), 1) for column in inputs)) > MOST_INPUTS:
        many = [
            f"{quoted(n)} alone has {len(own):,} levels."
            for n, own in levels.items()
            if len(own) > 100
        ]
        fault = f"After coding there would be {coded:,} inputs, and the limit is {MOST_INPUTS:,}."
        raise ValueError(" ".join([fault, *many, "Choose fewer columns with inputs=."]))
    if goal is None:
        t, task, target = np.full(len(x), "unknown"), "classes", like.target if like else ""
    else:
        (t, task), target, gaps = _targets(goal, task), goal.name, np.isnan(goal.values)
        x, table = x[~gaps], table.without(gaps, " with a gap in the target.")
    notes = table.notes + [note for column in used for note in column.notes]
    if like is None:
        _check_target(quoted(target), t, task)
    else:
        notes += _strange(inputs, like)
    data = Dataset(x, t, inputs=names, levels=levels, task=task, target=target, notes=notes)
    return data._but(reading=Reading(tuple((column.name, column.habits) for column in used)))


def _read(columns: list[Column], table: Sheet, decimal: str | None, new: bool) -> None:
    """Give each column its values. One error has the faults of all."""
    for column in columns:
        if column.numeric is None:
            column.numeric = column.holds_numbers or useless(column) == "no values"
    marks = set().union(*(column.numbers.marks for column in columns if column.numeric))
    if marks == {","} and decimal is None:
        table.notes.append("Numbers have decimal commas. decimal= gives the decimal mark.")
    if not marks and table.grid.sep == ";":
        marks = {".", ","}  # semicolons go with either
    faults: dict[str, str] = {}
    for column in columns:
        try:
            column.read(decimal, marks, new)
        except ValueError as error:
            fault, cure = error.args
            faults[cure] = f"{faults.get(cure, '')}Column {quoted(column.name)} {fault}. "
    if faults:
        raise ValueError(" ".join(found + cure for cure, found in faults.items()))


def _targets(goal: Column, task: str | None) -> tuple[Array, str]:
    t = goal.values[~np.isnan(goal.values)]
    if not goal.numeric:
        return np.array(goal.levels)[t.astype(int)], "classes"
    whole, different = not (t % 1).any() and (abs(t) < 1e15).all(), len(np.unique(t))
    if task is None:
        few = different <= min(MOST_GUESSED_CLASSES, 2 * np.sqrt(len(t)), len(t) - 1)
        task, other = ("classes", "numbers") if whole and few else ("numbers", "classes")
        if whole and different <= 2 * MOST_GUESSED_CLASSES:
            numbers = f"The {different} different whole numbers of {quoted(goal.name)}"
            goal.notes.append(f'{numbers} are read as {task}. task="{other}" changes that.')
    return t.astype(int) if whole and task == "classes" else t, task


def _strange(columns: list[Column], like: Dataset) -> Iterator[str]:
    """Notes on what in new rows the networks have never met."""
    for column, old in zip(columns, like.x.T, strict=True):
        name, new, old = quoted(column.name), column.values, old[~np.isnan(old)]
        if unseen := column.levels[len(like.levels.get(column.name, ())) :]:
            yield f"No network has seen {some(map(quoted, unseen))} in {name}."
        elif column.numeric and old.size:
            low, high, room = old.min(), old.max(), old.max() / 2 - old.min() / 2
            if (far := new[(new < low - room) | (new > high + room)]).size:
                known = f"the known values, {text(low)} to {text(high)}"
                yield f"{text(far[0])} in {name} lies far outside {known}. Check its unit."


def _check_table(table: Sheet, target: object) -> None:
    if target is None:
        raise ValueError(f"Name the column to predict: target= {table.listed()}. {_NEW_ROWS}")
    if len(table.names) < 2:
        raise ValueError(f"One column is not a table. If there are more, give sep=. {_SERIES}")
    if len(table.rows) < LEAST_ROWS:
        raise ValueError(f"Too few rows: {len(table.rows)}, of at least {LEAST_ROWS}. {_NEW_ROWS}")


def _check_target(name: str, t: Array, task: str) -> None:
    different = len(np.unique(t))
    if len(t) < LEAST_ROWS:
        raise ValueError(f"Too few rows have a value for {name}: {len(t)}. {_NEW_ROWS}")
    if different == 1:
        raise ValueError(f"{name} has only one class or value. Choose another target. {_NEW_ROWS}")
    if task == "classes" and different > MOST_CLASSES:
        cure = "Merge the rare ones, or choose another target."
        raise ValueError(f"{name} has {different:,} classes; the limit is {MOST_CLASSES}. {cure}")
