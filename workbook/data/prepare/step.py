"""What the preparation steps have in common."""

from collections.abc import Callable

from workbook.data.dataset import Dataset

Transform = Callable[[Dataset], Dataset]


def unchanged(data: Dataset) -> Dataset:
    return data
