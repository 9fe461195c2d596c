"""Preparation steps.

`step.fit(train, rng)` learns from the training part alone, and returns a function from
`Dataset` to `Dataset` that keeps every row. A step that drops or adds patterns also has
`resample(train, rng)`, which is called first and returns the new training part.
"""

from workbook.data.prepare.gaps import FillMissing
from workbook.data.prepare.levels import OneHot
from workbook.data.prepare.sampling import Subsample
from workbook.data.prepare.scaling import MinMax, ZScore

DEFAULT = (FillMissing(), OneHot(), ZScore())

__all__ = ["DEFAULT", "FillMissing", "MinMax", "OneHot", "Subsample", "ZScore"]
