"""Data to learn from: real tables that ship with the package, and made-up problems."""

from workbook.data.datasets.gaps import with_gaps
from workbook.data.datasets.generated import circle, encoder, spirals, wave, xor
from workbook.data.datasets.real import (
    breast_cancer,
    cars,
    computers,
    concrete,
    digits,
    engel,
    german_credit,
    glass,
    house_votes,
    ionosphere,
    penguins,
    servo,
    sonar,
    stackloss,
    sunspots,
    vehicle,
    wine,
)
from workbook.data.datasets.series import lagged, mackey_glass
from workbook.data.datasets.variations import varied

__all__ = [
    "breast_cancer",
    "cars",
    "circle",
    "computers",
    "concrete",
    "digits",
    "encoder",
    "engel",
    "german_credit",
    "glass",
    "house_votes",
    "ionosphere",
    "lagged",
    "mackey_glass",
    "penguins",
    "servo",
    "sonar",
    "spirals",
    "stackloss",
    "sunspots",
    "varied",
    "vehicle",
    "wave",
    "wine",
    "with_gaps",
    "xor",
]
