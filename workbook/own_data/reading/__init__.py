"""From a table as people save or type it to a `Dataset`.

`files` gets the cells, `layout` finds the table among them, `numbers` and `columns` read each
column, and `table` puts them together. Every guess leaves a note; what is ambiguous is refused.
"""

from workbook.own_data.reading.table import read_table

__all__ = ["read_table"]
