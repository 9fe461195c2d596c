"""From a path, an upload or a DataFrame to grids of cells, within the limits."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbook.own_data.reading.cells import key, quoted, some
from workbook.own_data.reading.grid import Grid, check_size
from workbook.own_data.reading.separated import split

MOST_BYTES = 50_000_000
_NO_TABLE = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|%PDF|\{\\rtf)')
_SAVE = "Save the table as CSV or xlsx."


def grids(source: Any, sheet: Any, sep: str | None, encoding: str) -> Iterator[Grid]:
    """The cells of each sheet in turn. A text file or a DataFrame has only one."""
    content = source if isinstance(source, pd.DataFrame) else _content(source)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        yield from _sheets(content, sheet)
    elif sheet is not None:
        raise ValueError("Only an xlsx file has sheets. Leave out sheet=.")
    elif isinstance(content, pd.DataFrame):
        yield _frame(content)
    else:
        yield split(_decoded(content, encoding), sep)


def _content(source: Any) -> bytes | str:
    source = getattr(source, "value", source)  # an upload control holds a tuple of files
    if isinstance(source, tuple | list) and len(source) <= 1:
        if not source:
            raise ValueError("Nothing has been uploaded yet. Choose a file first.")
        source = source[0]
    if isinstance(source, Mapping) and "content" in source:
        source = source["content"]
    if isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    elif hasattr(source, "read"):
        content = source.read(MOST_BYTES + 1)
    elif isinstance(source, str) or hasattr(source, "__fspath__"):
        with Path(source).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    else:
        raise ValueError(
            f"A {type(source).__name__} is not a table. Give a path, an upload or a DataFrame."
        )
    _check_bytes(len(content), "The file")
    return content


def _check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"{what} is over the limit of {MOST_BYTES // 10**6} MB. Save a sample of its rows."
        )


def _decoded(content: bytes | str, encoding: str) -> str:
    try:
        text = content if isinstance(content, str) else content.decode(encoding)
    except LookupError:
        raise ValueError(f'Unknown encoding {encoding!r}. Try encoding="cp1252".') from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            f"The file is not a table in xlsx or in {encoding.upper()} text. Save it as xlsx or as "
            'CSV UTF-8, or name its encoding, as in encoding="cp1252" or encoding="utf-16".'
        )
    text = text.removeprefix("\ufeff")
    if _NO_TABLE.match(text):
        raise ValueError(f"The file is not a table, but JSON, a web page or a document. {_SAVE}")
    return text


def _sheets(content: bytes, wanted: Any) -> Iterator[Grid]:
    packed = _from_xlsx(zipfile.ZipFile, io.BytesIO(content))
    _check_bytes(sum(part.file_size for part in packed.infolist()), "Unpacked, the xlsx file")
    with _from_xlsx(pd.ExcelFile, io.BytesIO(content), engine="openpyxl") as book:
        names = book.sheet_names
        if wanted is None:
            chosen = [name for name in names if book.book[name].sheet_state == "visible"]
        else:
            chosen = [name for name in names if key(name) == key(wanted)]
            chosen = chosen or [name for n, name in enumerate(names, 1) if str(n) == str(wanted)]
        if not chosen:
            raise ValueError(
                f"There is no sheet {wanted!r}. Give sheet= one of {some(map(quoted, names), 20)}, "
                "or its number, counted from 1."
            )
        for name in chosen:
            check_size(book.book[name].max_row or 1, book.book[name].max_column or 1)
            frame = _from_xlsx(book.parse, name, header=None, dtype=object, na_filter=False)
            check_size(*frame.shape)
            note = f"Read sheet {quoted(name)}, one of {len(names)}. sheet= chooses another."
            cells = _cells(frame)
            yield Grid(cells, np.arange(1, len(cells) + 1), notes=[note] * (len(names) > 1))


def _from_xlsx(read: Any, *arguments: Any, **options: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other looks
            return read(*arguments, **options)
    except Exception as error:  # a damaged file can fail in any of three libraries
        raise ValueError(f"The file is not a table in xlsx, or is damaged. {_SAVE}") from error


def _frame(frame: pd.DataFrame) -> Grid:
    """A DataFrame's rows are numbered as `iloc` does it, so its header is row −1."""
    check_size(*frame.shape)
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame]
    cells = np.vstack([np.array(names, object), _cells(frame)])
    nominal = [
        name
        for name, (_, column) in zip(names, frame.items(), strict=True)
        if column.dtype == "category" and column.cat.categories.dtype.kind in "iuf"
    ]
    index = some(quoted(name) for name in frame.index.names if name is not None)
    notes = [f"Set aside the index {index}. reset_index() makes it a column."] * bool(index)
    return Grid(cells, np.arange(-1, len(frame)), header=-1, nominal=nominal, notes=notes)


def _cells(frame: pd.DataFrame) -> Any:
    def cell(value: Any) -> Any:
        real = isinstance(value, Real) and not isinstance(value, bool)
        return float(value) if real else str(value).strip()

    cells = np.frompyfunc(cell, 1, 1)(frame.astype(object).to_numpy())
    cells[frame.isna().to_numpy(bool)] = ""
    return cells
