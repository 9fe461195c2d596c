"""The one door from results to `plots`, which lies below them and is slow to load."""

from importlib import import_module

from workbook.common.table import Table


def shown_with_picture(results: object, table: Table, description: str) -> dict[str, str]:
    """What a notebook shows for some results: their table, and `plots.overview` under it."""
    return import_module("workbook.plots").overview(results).under(table, description)
