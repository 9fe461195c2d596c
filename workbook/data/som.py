"""A small self-organizing map (Kohonen), which leaves any gaps out of its sums.

The map is a grid of neurons. Each has a codebook vector, with one weight for each input.
"""

import numpy as np
from numpy.typing import ArrayLike

from workbook.common import Array, checks
from workbook.common.streams import stream

__all__ = ["best_matching", "train"]


def best_matching(codebook: Array, x: ArrayLike) -> Array:
    """The number of each pattern's nearest neuron, counted row by row.

    A gap, and the weight that goes with it, are left out of the distance.
    """
    vectors = codebook.reshape(-1, codebook.shape[-1])  # (neurons, inputs)
    differences = _patterns(x, *vectors.shape)[:, None] - vectors  # NaN at a gap
    return np.nansum(differences**2, axis=-1).argmin(axis=1)


def train(x: ArrayLike, side: int = 6, epochs: int = 20, seed: int = 0) -> Array:
    """The codebook, (side, side, inputs), of a map of the scaled patterns in the rows of `x`.

    In each epoch every weight becomes a mean of its input's known values. A pattern counts
    for exp(−d² / 2r²), where d is the distance on the grid to its best-matching neuron. The radius
    r shrinks, so the map first unfolds and then settles.
    """
    checks.whole("side", side)
    checks.whole("epochs", epochs)
    x = _patterns(x, side**2)
    known, values = ~np.isnan(x), np.nan_to_num(x)
    grid = np.indices((side, side)).reshape(2, -1).T
    codebook = values[stream(seed, 0, "init").integers(len(x), size=side**2)]
    for radius in np.geomspace(side / 2, 0.5, epochs):
        squared_distance = ((grid[:, None] - grid[best_matching(codebook, x)]) ** 2).sum(axis=-1)
        influence = np.exp(-squared_distance / (2 * radius**2))  # (neurons, patterns)
        total = influence @ known
        np.divide(influence @ values, total, out=codebook, where=total > 0)
    return codebook.reshape(side, side, -1)


def _patterns(x: ArrayLike, neurons: int, inputs: int | None = None) -> Array:
    x = np.asarray(x, float)
    if x.ndim != 2 or x.size == 0 or x.shape[1] != (inputs or x.shape[1]):
        raise ValueError(
            f"x has shape {x.shape}. Give a table of (patterns, {inputs or 'inputs'})."
        )
    if (np.abs(x) > 1e150).any():
        raise ValueError("x holds values too large to square. Scale it, and mark gaps with NaN.")
    cure = "Use a smaller side, or fewer patterns."
    checks.fits_in_memory(32 * neurons * (x.size + len(x)), "This map", cure)
    return x
