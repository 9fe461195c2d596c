"""The panel: sixteen real tables, fixed before any rule was run on them."""

from collections.abc import Iterable, Mapping
from functools import cache

from workbook.common import checks
from workbook.data import datasets
from workbook.data.dataset import Dataset, made_by


def panel() -> dict[str, Dataset]:
    """The tables by name. The first ten have classes as targets, and the last six numbers."""
    return dict(_loaded())


def select(tables: Iterable[str] | Mapping[str, Dataset] | None) -> dict[str, Dataset]:
    """The whole panel, some of it by name, or tables of your own."""
    if tables is None:
        return panel()
    if isinstance(tables, Mapping):
        return dict(tables)
    if isinstance(tables, Dataset):
        raise ValueError('Give your table a name, as in tables={"mine": data}.')
    chosen = {}
    for given in [tables] if isinstance(tables, str) else tables:
        name = str(given).replace("-", "_")
        checks.one_of("table", name, _loaded())
        chosen[name] = _loaded()[name]
    return chosen


@cache
def _loaded() -> dict[str, Dataset]:
    return {
        "wine": datasets.wine(),
        "breast_cancer": datasets.breast_cancer(),
        "digits": made_by(datasets.digits()[:600], "wb.datasets.digits()[:600]"),
        "penguins_sex": datasets.penguins("sex"),
        "glass": datasets.glass(),
        "ionosphere": datasets.ionosphere(),
        "sonar": datasets.sonar(),
        "vehicle": datasets.vehicle(),
        "house_votes": datasets.house_votes(),
        "german_credit": datasets.german_credit(),
        "penguins_mass": datasets.penguins("body_mass_g"),
        "sunspots": datasets.sunspots(),
        "concrete": datasets.concrete(),
        "servo": datasets.servo(),
        "computers": datasets.computers(),
        "cars": datasets.cars(),
    }
