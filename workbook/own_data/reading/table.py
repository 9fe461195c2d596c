"""`read_table`: the columns of a table, put together as a `Dataset`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbook.common import Array, checks
from workbook.data.dataset import MOST_GUESSED_CLASSES, Dataset
from workbook.own_data.reading import files
from workbook.own_data.reading.cells import NUMBER, quoted, rows_named, some, text
from workbook.own_data.reading.columns import Column
from workbook.own_data.reading.grid import Grid
from workbook.own_data.reading.layout import Sheet, table_in
from workbook.own_data.reading.numbers import readings

LEAST_ROWS = 4  # two to train on, one to validate and one to test
MOST_INPUTS = 2_000  # after one-hot coding
MOST_CLASSES = 100


def read_table(
    source: Any,
    target: Any = None,
    *,
    inputs: Sequence[Any] | None = None,
    task: str | None = None,
    levels: Sequence[Any] = (),
    missing: Sequence[Any] = (),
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
    - `missing`: more markers of a gap, such as -200 or "unknown"
    - `like`: for new rows, the dataset whose columns and levels they have. They need no target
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
    wanted = like.inputs if like is not None else None if inputs is None else _several(inputs)
    hints = [*([] if target is None else [target]), *(wanted or ())]
    grid, table = _first_table(source, hints, header, rows, sheet, sep, encoding)
    if target is None and like is None:
        raise ValueError(
            f"Say which column to predict, with target= and one of {table.listed()}. "
            "For new rows that have no target, give like= the data that you trained on."
        )
    if like is None:
        _check_enough(table)
    elif not table.headed and len(table.names) == len(like.inputs):
        note = f"The columns are taken to be {some(map(quoted, like.inputs))}, in that order."
        table = replace(table, names=list(like.inputs), notes=[*table.notes, note])
    if rows is None and like is None:
        table = table.without(_closing_total(table), "totals or averages. rows= chooses the rows.")

    goal = None if target is None else table.find(target)
    chosen = [i for i in range(len(table.names)) if i != goal]
    if wanted is not None:
        chosen = list(dict.fromkeys(map(table.find, wanted)))
    if goal in chosen:
        raise ValueError(f"{quoted(target)} is the target. Leave it out of inputs=.")
    nominal = {table.find(name) for name in (*_several(levels), *grid.nominal)}
    columns = {
        i: Column(
            table.names[i], table.cells[:, i], table.kinds[:, i], table.rows, _several(missing)
        )
        for i in ([] if goal is None else [goal]) + chosen
    }
    notes = list(table.notes)
    if wanted is None:
        chosen = _useful({i: columns[i] for i in chosen}, nominal, notes)
    if not chosen:
        raise ValueError(f"No column is left as an input. {' '.join(notes)}")
    used = {i: columns[i] for i in ([] if goal is None else [goal]) + chosen}
    marks = set().union(*(c.read.marks for c in used.values() if c.holds_numbers))
    if marks == {","} and decimal is None:
        notes.append("Numbers have decimal commas. decimal= gives the decimal mark.")
    marks = marks or ({".", ","} if grid.sep == ";" else set())  # semicolons go with either

    x, found = np.empty((len(table.rows), len(chosen))), {}
    names = list(like.inputs) if like is not None else [table.names[i] for i in chosen]
    for j, (i, name) in enumerate(zip(chosen, names, strict=True)):
        column, known = columns[i], like.levels.get(name) if like is not None else None
        words = i in nominal or not (column.holds_numbers or column.useless() == "no values")
        if words if like is None else known is not None:
            x[:, j], found[name] = column.as_levels(i in nominal, known or ())
        else:
            x[:, j] = column.as_numbers(decimal, marks, sure=like is not None)
    _check_inputs(names, found)

    if goal is None:
        t, task, kept = np.full(len(x), "unknown"), "classes", np.ones(len(x), bool)
    else:
        task = task or (like.task if like is not None else "classes" if goal in nominal else None)
        t, task, kept = _target(columns[goal], task, goal in nominal, decimal, marks, like)
    notes += [note for column in used.values() for note in column.notes]
    if not kept.all():
        notes.append(f"Set aside {rows_named(table.rows[~kept])} with a gap in the target.")
    name = like.target if like is not None else table.names[table.find(target)]
    if like is None:
        _check_target(name, t, task)
    else:
        notes += _strange(x, found, like)
    return Dataset(x[kept], t, inputs=names, levels=found, task=task, target=name, notes=notes)


def column_names(source: Any, target: Any = None, **options: Any) -> list[str]:
    """The names that `read_table` would find with these options."""
    header, rows, sheet, sep = map(options.get, ("header", "rows", "sheet", "sep"))
    hints, encoding = [] if target is None else [target], options.get("encoding", "utf-8")
    return _first_table(source, hints, header, rows, sheet, sep, encoding)[1].names


def _first_table(
    source: Any, hints: Sequence[Any], header: Any, rows: Any, sheet: Any, sep: Any, encoding: str
) -> tuple[Grid, Sheet]:
    """The first sheet with a table that has the wanted columns, or else the likeliest one."""
    if rows is not None and not isinstance(rows, Collection):
        raise ValueError(f"rows cannot be {rows!r}. Give row numbers, as in rows=range(2, 101).")
    tables, errors = [], []
    for grid in files.grids(source, sheet, sep, encoding):
        try:
            table = table_in(grid, hints, header, rows)
        except ValueError as error:
            errors.append((grid.cells.size, str(error)))
            continue
        named = all(map(table.matches, hints))
        sound = len(table.rows) >= LEAST_ROWS and len(table.names) > 1
        sound &= not errors or max(errors)[0] < grid.cells.size  # else that was the real table
        if named and sound and (hints or (table.kinds == NUMBER).mean() > 0.2):
            return grid, table
        tables.append((named, grid, table))
    if errors and max(errors)[0] >= max((grid.cells.size for _, grid, _ in tables), default=0):
        raise ValueError(max(errors)[1])
    return max(tables, key=lambda found: (found[0], found[1].cells.size))[1:]


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _closing_total(table: Sheet) -> Array:
    """The last row, if it holds the sums or the means of the others, under whatever label."""
    sums, means = [], []
    for i in np.flatnonzero(table.kinds[-1] == NUMBER):
        read = readings(table.cells[:, i])
        v = read.comma if read.marks == {","} else read.point
        above, last = v[:-1][np.isfinite(v[:-1])], v[-1]
        if len(above) < 5:
            continue
        with np.errstate(all="ignore"):
            towers = abs(last) > 2 * abs(above).max()  # unlike the end of 1, 2, 4, 8, …
            sums.append(towers and abs(above.sum() - last) < 1e-3 * abs(last))
            means.append(abs(above.mean() - last) < 0.01 * above.std())
        if len(sums) > 3 and not any(sums + means):
            break
    found = 0 < len(sums) <= 2 * sum(sums) or 1 < len(means) == sum(means)
    return found & (table.rows == table.rows[-1])


def _useful(columns: dict[int, Column], nominal: set[int], notes: list[str]) -> list[int]:
    why = {i: None if i in nominal else column.useless() for i, column in columns.items()}
    counting = [
        i for i, c in columns.items() if not why[i] and i not in nominal and c.counts_rows()
    ]
    if list(why.values()).count(None) > len(counting):  # as the only input, 1, 2, 3 is meant
        why |= dict.fromkeys(counting, "row numbers or ids")
    for reason in dict.fromkeys(filter(None, why.values())):
        names = some((quoted(columns[i].name) for i in why if why[i] == reason), 10)
        notes.append(f"Set aside {names}: {reason}. inputs= chooses the columns.")
    return [i for i in why if not why[i]]


def _target(
    column: Column,
    task: str | None,
    as_written: bool,
    decimal: str | None,
    marks: set[str],
    like: Dataset | None,
) -> tuple[Array, str, Array]:
    """The targets, the task, and which rows have a target."""
    name = quoted(column.name)
    if task is None and (useless := column.useless()):
        raise ValueError(f"The target {name} holds {useless}. Choose another, or give task=.")
    labels = not column.holds_numbers or (task == "classes" and column.strays.any())
    if as_written or (labels and task != "numbers"):
        codes, classes = column.as_levels(as_written, like.classes if like is not None else ())
        kept = ~np.isnan(codes)
        return np.array(classes)[codes[kept].astype(int)], "classes", kept
    values = column.as_numbers(decimal, marks, sure=task is not None)
    t = values[kept := ~np.isnan(values)]
    whole, different = not (t % 1).any() and (abs(t) < 1e15).all(), len(np.unique(t))
    if task is None:
        few = different <= min(MOST_GUESSED_CLASSES, 2 * np.sqrt(len(t)), len(t) - 1)
        task, other = ("classes", "numbers") if whole and few else ("numbers", "classes")
        if whole and different <= 2 * MOST_GUESSED_CLASSES:
            column.notes.append(
                f"The target {name} has {different} different whole numbers, and they are read "
                f'as {task}. task="{other}" reads them as {other}.'
            )
    return t.astype(int) if whole and task == "classes" else t, task, kept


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


def _check_enough(table: Sheet) -> None:
    if len(table.names) < 2:
        raise ValueError(
            "The file is not a table: it has only one column, and a target needs inputs. "
            "If there are more, say what separates them with sep=."
        )
    _check_rows(len(table.rows), "")


def _check_rows(count: int, which: str) -> None:
    if count < LEAST_ROWS:
        raise ValueError(
            f"Too few rows: the table has {count}{which}, and training needs at least "
            f"{LEAST_ROWS}. For new rows to predict, give like= the data that you trained on."
        )


def _check_inputs(names: list[str], levels: dict[str, Any]) -> None:
    if (coded := sum(len(levels.get(name, "1")) for name in names)) > MOST_INPUTS:
        worst = max(levels, key=lambda name: len(levels[name]), default=None)
        blame = f" {quoted(worst)} alone has {len(levels[worst]):,} levels." if worst else ""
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
            "nothing to learn. Choose another. For new rows, give like= the data you trained on."
        )
    if task == "classes" and len(different) > MOST_CLASSES:
        raise ValueError(
            f"The target {quoted(name)} has {len(different):,} classes, and the limit is "
            f"{MOST_CLASSES}. Merge the rare ones, or choose another target."
        )
