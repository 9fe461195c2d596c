"""A table of patterns, with its targets and what is known about its columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from workbook.common import Array, checks
from workbook.common.checksums import checksum
from workbook.data.copies import sets_of_copies
from workbook.data.origin import Origin
from workbook.data.summary import summary

if TYPE_CHECKING:
    import pandas as pd

MOST_GUESSED_CLASSES = 20


class Columns(NamedTuple):
    """What a table's inputs are, without their values."""

    inputs: tuple[str, ...]
    levels: dict[str, tuple[object, ...]]


class Reader(Protocol):
    """Remembers how a table was read."""

    def new_rows(self, source: pd.DataFrame, like: Dataset) -> Dataset:
        """Other rows, read as `like` was."""


class Dataset:
    """Patterns in the rows of `x`, and their targets `t`. A dataset never changes.

    Targets that are floats, or that have several columns, are numbers. Others are class labels.
    `task` overrides this guess.

    `data[rows]` keeps the `levels`, `classes` and `gappy` of the whole table, so that all
    parts of it are coded alike. `inputs` names the columns, and `levels` lists the levels of
    each nominal one, whose values are then positions in that list.

    >>> import workbook as wb
    >>> data = wb.Dataset([[1.5, 0], [2.5, 1], [4.0, 1]], ["no", "no", "yes"],
    ...                   inputs=["size", "tree"], levels={"tree": ["ash", "oak"]})
    >>> len(data), data.classes
    (3, ('no', 'yes'))
    >>> data[1:].to_frame()
       size tree target
    0   2.5  oak     no
    1   4.0  oak    yes
    """

    x: Array  # (patterns, inputs): NaN for a gap, a level's position for a nominal input
    t: Array  # (patterns,) labels or numbers; (patterns, outputs) for several numbers
    inputs: tuple[str, ...]  # the names of the columns of x
    levels: dict[str, tuple[object, ...]]  # of each nominal input
    task: str  # "classes" or "numbers"
    target: str  # the name of t
    classes: tuple[object, ...]  # the labels, sorted; empty for numbers
    gappy: frozenset[str]  # the inputs that have a gap anywhere in the whole table
    rows: Array  # each pattern's row in the table that it was taken from
    notes: tuple[str, ...]  # where the table is from, and how it was read
    _codes: Array  # each pattern's position in `classes`
    _code: str  # the call that makes this table, where there is one
    _prepared: bool = False  # whether an experiment's steps have changed the inputs
    reading: Reader | None = None  # how `wb.read_table` read it, to read new rows alike
    origin: Origin = Origin()  # its file, and the columns that were set aside

    def __init__(
        self,
        x: ArrayLike,
        t: ArrayLike,
        *,
        inputs: Sequence[str] | None = None,
        levels: Mapping[str, Sequence[object]] | None = None,
        task: str | None = None,
        target: str = "target",
        notes: Sequence[str] = (),
    ) -> None:
        names = inputs if inputs is not None else getattr(x, "columns", None)
        x = _table(x)
        t, task = _targets(t, len(x), task)
        names = tuple(
            map(str, [f"x{i + 1}" for i in range(x.shape[1])] if names is None else names)
        )
        nominal = {name: tuple(values) for name, values in (levels or {}).items()}
        _check_columns(x, names, nominal)
        classes, codes = np.unique(t if task == "classes" else [], return_inverse=True)
        self._set(
            x=x,
            t=t,
            inputs=names,
            levels=nominal,
            task=task,
            target=target,
            classes=tuple(classes.tolist()),
            gappy=frozenset(np.array(names, object)[np.isnan(x).any(axis=0)]),
            rows=np.arange(len(x)),
            notes=tuple(notes),
            _codes=codes if task == "classes" else np.zeros(len(x), int),
            _code="",
        )

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: ArrayLike | slice) -> Dataset:
        rows = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        if not isinstance(rows, slice) and rows.size == 0:
            rows = slice(0)
        return self._but(
            x=self.x[rows],
            t=self.t[rows],
            rows=self.rows[rows],
            _codes=self._codes[rows],
            origin=self.origin.of_rows(rows),
        )

    @property
    def description(self) -> str:
        """Which table this is: its target, its file or the call that made it, and its size."""
        name = self.origin.file or self._code or "a table"
        return f"{self.target} in {name} ({len(self):,} patterns)"

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with a column for each input, and then the target. Levels are words."""
        import pandas as pd

        frame = pd.DataFrame(self.x.copy(), columns=list(self.inputs))
        for name, levels in self.levels.items():
            codes = frame[name].where(frame[name] < len(levels), -1).astype(int)  # −1 is a gap
            frame[name] = pd.Categorical.from_codes(codes, list(levels))
        targets = self.t.reshape(len(self), self.t.shape[1] if self.t.ndim == 2 else 1)
        for number, values in enumerate(targets.T, 1):
            name = f"{self.target} {number}" if self.t.ndim == 2 else self.target
            frame.insert(frame.shape[1], name, values.copy(), allow_duplicates=True)
        return frame

    @property
    def n_outputs(self) -> int:
        """The outputs that a network needs: one for each class, but one for two classes."""
        if self.task == "numbers":
            return self.t.shape[1] if self.t.ndim == 2 else 1
        return len(self.classes) if len(self.classes) > 2 else 1

    @cached_property
    def copies(self) -> Array:
        """A number from 0 up for each pattern. Patterns that are copies share their number."""
        targets = self.coded_targets() if self.task == "numbers" else self._codes[:, None]
        sets = sets_of_copies(self.x, targets)
        sets.flags.writeable = False
        return sets

    def coded_targets(self) -> Array:
        """The targets as numbers, (patterns, outputs): 1 for a pattern's class, else 0."""
        if self.task == "numbers":
            return self.t.reshape(len(self), self.n_outputs)
        wanted = np.arange(len(self.classes)) if self.n_outputs > 1 else 1
        return (self._codes[:, None] == wanted).astype(float)

    def with_inputs(
        self,
        x: Array,
        inputs: Sequence[str] | None = None,
        levels: Mapping[str, Sequence[object]] | None = None,
    ) -> Dataset:
        """The same patterns with other inputs: what a preparation step returns."""
        x, names = np.asarray(x, float).view(), self.inputs if inputs is None else tuple(inputs)
        if x.shape != (len(self), len(names)):
            raise ValueError(
                f"The new inputs have shape {x.shape}, not {(len(self), len(names))}. "
                "Keep every row, and name the columns with inputs= if you change them."
            )
        nominal = self.levels if levels is None else levels
        kept = {name: tuple(nominal[name]) for name in nominal if name in names}
        return self._but(x=x, inputs=names, levels=kept)

    def like(self, table: Dataset | Columns) -> Dataset:
        """These patterns with the columns and level codes of `table`, matched by name.

        A level that `table` lacks gets a code past the known ones, so it collides with none.
        """
        if self.inputs == table.inputs and self.levels == table.levels:
            return self
        if absent := [name for name in table.inputs if name not in self.inputs]:
            raise ValueError(f"The new data lacks the inputs {absent}. It has {self.inputs}.")
        x = self.x[:, [self.inputs.index(name) for name in table.inputs]]
        for name, column in zip(table.inputs, x.T, strict=True):
            present = ~np.isnan(column)
            if (name in self.levels) != (name in table.levels) and present.any():
                raise ValueError(
                    f"Input {name!r} holds levels in one table and numbers in the other. "
                    "Give it the same kind in both."
                )
            if name in self.levels and present.any():
                known = list(dict.fromkeys(table.levels[name] + self.levels[name]))
                codes = np.array([known.index(level) for level in self.levels[name]])
                column[present] = codes[column[present].astype(int)]
        return self.with_inputs(x, table.inputs, table.levels)

    def without_values(self) -> Dataset:
        """The columns, levels and classes, with one row of gaps in place of the patterns."""
        x, first = np.full((1, len(self.inputs)), np.nan), np.zeros(1, int)
        t = np.array(self.classes[:1]) if self.classes else np.zeros((1, *self.t.shape[1:]))
        return self._but(x=x, t=t, rows=first, _codes=first, notes=(), origin=Origin())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Dataset) and self._content() == other._content())

    def __hash__(self) -> int:
        return hash((self.x.shape, self.inputs, self.classes))  # quick, for a table of any size

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A dataset never changes. Make another with wb.Dataset(x, t).")

    def __setstate__(self, state: dict[str, object]) -> None:
        self._set(**state)

    def __repr__(self) -> str:
        if self._code:
            return self._code
        small = self.x.size <= 60 and not self.gappy
        x, t = (self.x.tolist(), self.t.tolist()) if small else (f"<x {self.x.shape}>", "<t>")
        levels = f", levels={self.levels}" if self.levels and small else ""
        inputs = f", inputs={self.inputs}" if small else ""
        return f"wb.Dataset({x}, {t}{inputs}{levels}, task={self.task!r})"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return summary(self).bundle()

    def _content(self) -> tuple[object, ...]:
        numbers = checksum(self.x.tobytes() + self.coded_targets().tobytes())
        return numbers, self.inputs, tuple(self.levels.items()), self.classes, self.gappy

    def _but(self, **changes: object) -> Dataset:
        other = object.__new__(Dataset)
        other.__dict__.update(self.__dict__, _code="")
        other.__dict__.pop("copies", None)  # they are found anew among the other's patterns
        other._set(**changes)
        return other

    def _set(self, **values: object) -> None:
        for value in values.values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        self.__dict__.update(values)


def made_by(data: Dataset, call: str) -> Dataset:
    """The same table, printing as the call that makes it."""
    return data._but(_code=call)


def _table(x: ArrayLike) -> Array:
    try:
        table = np.array(x, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"x must be a table of numbers ({error}). For a table with words, use wb.read_table."
        ) from None
    if table.ndim not in (1, 2) or table.size == 0:
        raise ValueError(f"x has shape {table.shape}. Give a table of (patterns, inputs).")
    return table.reshape(len(table), -1)


def _targets(given: ArrayLike, patterns: int, task: str | None) -> tuple[Array, str]:
    t = np.array(given)
    t = t[:, 0] if t.ndim == 2 and t.shape[1] == 1 else t
    if t.ndim not in (1, 2) or len(t) != patterns:
        raise ValueError(
            f"x has {patterns} patterns, but t has shape {t.shape}. Give one target for each row."
        )
    if t.dtype.kind in "OU":  # look at the cells as given: NumPy would turn NaN into "nan"
        cells = np.array(given, object).reshape(t.shape)
        gaps = sum(cell is None or repr(cell) in ("nan", "<NA>") for cell in cells.flat)
        t = np.array(cells.tolist())
    else:
        gaps = int(np.count_nonzero(~np.isfinite(t)))
    if gaps:
        raise ValueError(f"t has {gaps} gaps or infinities. Leave those patterns out.")
    if task is None:
        task = "numbers" if t.dtype.kind == "f" or t.ndim == 2 else "classes"
        if task == "classes" and t.dtype.kind in "iu" and len(set(t)) > MOST_GUESSED_CLASSES:
            raise ValueError(
                f"t holds {len(set(t))} different whole numbers, which could be amounts or labels. "
                'Say which, with task="numbers" or task="classes".'
            )
    checks.one_of("task", task, ("classes", "numbers"))
    if task == "classes" and t.ndim == 2:
        raise ValueError("Class targets are labels, one for each pattern. Give t one column.")
    if task == "numbers" and t.dtype.kind not in "fiub":
        raise ValueError('t holds words, not numbers. Use task="classes".')
    return (t.astype(float) if task == "numbers" else t), task


def _check_columns(x: Array, names: tuple[str, ...], levels: dict[str, tuple[object, ...]]) -> None:
    if len(names) != x.shape[1] or len(set(names)) != len(names):
        raise ValueError(f"x has {x.shape[1]} columns. Give inputs= that many different names.")
    if (infinite := np.isinf(x).any(axis=0)).any():
        raise ValueError(
            f"Input {names[infinite.argmax()]!r} holds an infinity. Use NaN to mark a gap."
        )
    for name, values in levels.items():
        checks.one_of("input", name, names)
        column = x[:, names.index(name)]
        if not np.isin(column[~np.isnan(column)], np.arange(len(values))).all():
            raise ValueError(
                f"Input {name!r} has {len(values)} levels. Code them as 0 to {len(values) - 1}."
            )
