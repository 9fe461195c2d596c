"""All the cells of a file or a sheet, before anything is known of what they mean."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbook.common import Array

MOST_CELLS = 5_000_000
MOST_COLUMNS = 5_000


class Grid(NamedTuple):
    cells: Array  # (rows, columns), with "" for an empty one
    rows: Array  # each row's number, as an editor or a spreadsheet shows it
    widths: Array | None = None  # in a text file, the cells that each row really had
    sep: str = ""
    header: int | None = None  # the header's row, where that is certain
    nominal: Sequence[str] = ()  # the columns that are known to hold levels
    notes: Sequence[str] = ()
    short_names: Mapping[str, str] = {}  # "Leaf length" under a merged heading is also "length"


def check_size(rows: int, columns: int, cure: str = "Copy what you need to a new file.") -> None:
    if rows * columns > MOST_CELLS or columns > MOST_COLUMNS:
        raise ValueError(
            f"The table spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MOST_CELLS:,} cells in {MOST_COLUMNS:,} columns. {cure}"
        )
