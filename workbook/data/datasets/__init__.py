"""Data to learn from: real tables that ship with the package, and made-up problems."""

from workbook.data.datasets.gaps import with_gaps
from workbook.data.datasets.generated import circle, encoder, spirals, wave, xor
from workbook.data.datasets.real import (
    breast_cancer,
    digits,
    engel,
    penguins,
    stackloss,
    sunspots,
    wine,
)
from workbook.data.datasets.series import lagged

__all__ = [
    "breast_cancer",
    "circle",
    "digits",
    "encoder",
    "engel",
    "lagged",
    "penguins",
    "spirals",
    "stackloss",
    "sunspots",
    "wave",
    "wine",
    "with_gaps",
    "xor",
]
