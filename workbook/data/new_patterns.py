"""Patterns to predict for, brought into the columns of the table that was trained on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from workbook.common import Array
from workbook.data.dataset import Dataset


@runtime_checkable
class _Named(Protocol):
    """Columns by name, as a dict, a DataFrame and a row of one have them."""

    def keys(self) -> Iterable[object]: ...

    def __getitem__(self, name: Any, /) -> object: ...


NewRows = Dataset | _Named | Sequence[_Named] | ArrayLike  # what a network can be asked about


def like_table(new: object, table: Dataset) -> Dataset:
    """`new` is a Dataset, a DataFrame or a row of one, a dict, a list of dicts, or an array.

    Whatever has names for its columns is matched by name.
    """
    if isinstance(new, Dataset):
        if new._prepared and not table._prepared:
            raise ValueError(
                "These patterns are already prepared, and would be prepared a second time. Give "
                "the raw ones, as in runs.predict(data[part.rows])."
            )
        return new.like(table)
    if isinstance(new, list) and new and all(isinstance(row, Mapping) for row in new):
        names = dict.fromkeys(name for row in new for name in row)
        new = {name: [row.get(name) for row in new] for name in names}
    if isinstance(new, _Named) and _has_names(list(new.keys()), table):
        if table.reading is not None and hasattr(new, "columns"):
            return table.reading.new_rows(new, like=table).like(table)
        return _by_name({str(name): new[name] for name in new.keys()}, table).like(table)  # noqa: SIM118
    try:
        x = np.asarray(new, float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The new patterns are not a table of numbers ({error}). Give words in a DataFrame or "
            "a dict, with the names of their columns. Read a file first, as with wb.read_table."
        ) from None
    if x.ndim == 1 and len(table.inputs) > 1:
        x = x[None]
    if x.ndim == 2 and x.shape[1] != len(table.inputs):
        raise ValueError(f"The new patterns have {x.shape[1]} inputs. Give these: {table.inputs}.")
    return Dataset(x, np.zeros(len(x)), inputs=table.inputs, levels=table.levels)


def _has_names(names: Sequence[object], table: Dataset) -> bool:
    """Columns go by position only if one side has no names: pandas' 0, 1, … or our x1, x2, …"""
    if set(table.inputs) & set(map(str, names)):
        return True
    unnamed = table.inputs == tuple(f"x{i + 1}" for i in range(len(table.inputs)))
    return not unnamed and any(isinstance(name, str) for name in names)


def _by_name(columns: Mapping[str, object], table: Dataset) -> Dataset:
    absent = [name for name in table.inputs if name not in columns]
    if absent:
        raise ValueError(f"The new data lacks the inputs {absent}. It has {list(columns)}.")
    x, levels = [], {}
    for name in table.inputs:
        cells = [
            None if _is_gap(cell) else cell for cell in np.array(columns[name], object, ndmin=1)
        ]
        if name in table.levels:
            levels[name], cells = _coded(name, cells, table.levels[name])
        x.append(_numbers(name, cells))
    if len({len(column) for column in x}) > 1:
        raise ValueError("The new columns differ in length. Give each a value for every pattern.")
    return Dataset(np.column_stack(x), np.zeros(len(x[0])), inputs=table.inputs, levels=levels)


def _coded(
    name: str, cells: list[object], known: tuple[object, ...]
) -> tuple[tuple[object, ...], list[object]]:
    """The levels, with any new ones last, and each cell's position among them."""
    position = {_spelling(level): i for i, level in enumerate(known)}
    values = [cell for cell in dict.fromkeys(cells) if cell is not None]
    new = [value for value in values if _spelling(value) not in position]
    if new and all(isinstance(value, Real) and value in range(len(known)) for value in values):
        if any(re.fullmatch(r"-?[\d.]+", str(level)) for level in known):
            raise ValueError(
                f"Input {name!r} has the levels {known}. So {new[0]} could be a new level, or a "
                f"position in that list. Give the levels themselves, and a new one as '{new[0]}'."
            )
        return known, cells  # they are positions already, as in `data.x`
    position |= {_spelling(level): i for i, level in enumerate(new, len(known))}
    return (*known, *new), [None if cell is None else position[_spelling(cell)] for cell in cells]


def _spelling(level: object) -> str:
    """4, 4.0 and "4" are one level."""
    return str(level).removesuffix(".0")


def _is_gap(cell: object) -> bool:
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>"))


def _numbers(name: str, cells: list[object]) -> Array:
    try:
        return np.array(cells, float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Input {name!r} must be one column of numbers ({error}).") from None
