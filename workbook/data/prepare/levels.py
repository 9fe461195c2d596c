"""Steps that turn nominal inputs into numbers."""

from __future__ import annotations

import numpy as np

from workbook.common import checks
from workbook.common.pieces import piece
from workbook.data.dataset import Dataset
from workbook.data.prepare.step import Transform, matched


@piece("wb.prepare")
class OneHot:
    """One input for each level: 1 for the pattern's own level and 0 for the others.

    A level that the whole table lacks is 0 in all of them, and a gap stays a gap.
    """

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        if not train.levels:
            return lambda data: data.like(train)
        names: list[str] = []  # of the new columns
        source: list[int] = []  # the old column of each
        level: list[int] = []  # the level that each stands for, or −1 for a number
        for column, name in enumerate(train.inputs):
            levels = train.levels.get(name)
            names += [name] if levels is None else [f"{name}={value}" for value in levels]
            level += [-1] if levels is None else range(len(levels))
            source += [column] * (len(level) - len(source))
        wanted = np.array(level)
        gappy = frozenset(
            name
            for name, old in zip(names, source, strict=True)
            if train.inputs[old] in train.gappy
        )

        def code(data: Dataset) -> Dataset:
            cure = "Leave out the inputs with very many levels."
            checks.fits_in_memory(24 * len(data) * len(names), "One-hot coding", cure)
            x = data.like(train).x[:, source]
            x = np.where((wanted < 0) | np.isnan(x), x, x == wanted)
            return data.with_inputs(x, names, {})._but(gappy=gappy)

        return code


@piece("wb.prepare")
class AsNumber:
    """One input for all levels: 0 for the first level, 1 for the second, and so on.

    That gives the levels an order and distances, which a network will take seriously.
    A level that the whole table lacks gets a number past the known ones.
    """

    def fit(self, train: Dataset, rng: np.random.Generator | None = None) -> Transform:
        def code(data: Dataset) -> Dataset:
            data = matched(data, train)
            return data.with_inputs(data.x, levels={})

        return code
