"""A step that shrinks the training part, for learning curves."""

from __future__ import annotations

import numpy as np

from workbook.common import checks
from workbook.common.pieces import piece
from workbook.data.dataset import Dataset
from workbook.data.prepare.step import Transform, unchanged


@piece("wb.prepare")
class Subsample:
    """Train on `patterns` patterns drawn at random. The other parts stay as they are.

    With the same seed, a larger sample contains every smaller one.
    """

    patterns: int

    def __post_init__(self) -> None:
        checks.whole("patterns", self.patterns)

    def resample(self, train: Dataset, rng: np.random.Generator) -> Dataset:
        if self.patterns > len(train):
            raise ValueError(
                f"Subsample({self.patterns}) asks for more than the {len(train)} training "
                "patterns there are. Ask for fewer, or give training a larger share."
            )
        return train[rng.permutation(len(train))[: self.patterns]]

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        return unchanged
