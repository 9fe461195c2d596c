"""Preparation steps.

`step.fit(train, rng)` learns from the training part alone, and returns a function from
`Dataset` to `Dataset` that keeps every row. A step that drops or adds patterns also has
`resample(train, rng)`, which is called first and returns the new training part.
"""

from workbook.data.prepare.gaps import DropMissing, FillMissing, FlagMissing
from workbook.data.prepare.length import UnitLength, ZAxis
from workbook.data.prepare.levels import AsNumber, OneHot
from workbook.data.prepare.outliers import DropByFences, DropByZScore
from workbook.data.prepare.sampling import Subsample
from workbook.data.prepare.scaling import Centre, MinMax, Quartiles, UnitVariance, ZScore

# Scaling comes before coding: z-scores would blow up the one-hot column of a rare level.
DEFAULT = (FillMissing(), ZScore(), OneHot())

__all__ = [
    "DEFAULT",
    "AsNumber",
    "Centre",
    "DropByFences",
    "DropByZScore",
    "DropMissing",
    "FillMissing",
    "FlagMissing",
    "MinMax",
    "OneHot",
    "Quartiles",
    "Subsample",
    "UnitLength",
    "UnitVariance",
    "ZAxis",
    "ZScore",
]
