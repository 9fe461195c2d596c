"""Punching gaps into a table, so that their cures can be tried where the truth is known."""

from collections.abc import Sequence

import numpy as np

from workbook.common import checks
from workbook.common.streams import stream
from workbook.data.dataset import Dataset, made_by


def with_gaps(
    data: Dataset,
    share: float,
    inputs: str | Sequence[str] | None = None,
    by_value: bool = False,
    seed: int = 0,
) -> Dataset:
    """The table with `share` of the values of each of `inputs` (by default all) made gaps.

    They are chosen at random. With `by_value`, they are the largest, as when a gauge overflows.
    """
    checks.number("share", share, at_least=0, at_most=1)
    checks.whole("seed", seed, at_least=0)
    names = data.inputs if inputs is None else [inputs] if isinstance(inputs, str) else inputs
    rng, x = stream(seed, 1, "data"), data.x.copy()  # stream 0 may have made the table
    for name in dict.fromkeys(names):
        checks.one_of("input", name, data.inputs)
        column = x[:, data.inputs.index(name)]
        rows = rng.permutation(np.flatnonzero(~np.isnan(column)))
        if by_value:
            rows = rows[np.argsort(-column[rows], kind="stable")]
        column[rows[: round(share * len(rows))]] = np.nan
    gappy = {name for name, column in zip(data.inputs, x.T, strict=True) if np.isnan(column).any()}
    call = f"wb.datasets.with_gaps({data!r}, {share}, {inputs!r}, {by_value=}, {seed=})"
    return made_by(data._but(x=x, gappy=data.gappy | gappy), call)
