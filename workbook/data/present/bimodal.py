"""Removing outliers while training goes on."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.present.training import Training


@piece("wb.present")
class BimodalRemoval:
    """Bimodal distribution removal (Slade and Gedeon 1993), read from a second-hand account.

    Each time `every` epochs have passed, scale the pattern errors to [0, 1]. If their variance
    is under `start`, take those above the mean, and remove for good the patterns that reach
    this subset's mean + `alpha` · its standard deviation. Remove no more once the errors that
    are left have a variance under `stop`. The patterns are shuffled in each epoch.

    The account can be read in another way, which is `errors="raw"`: the errors are not scaled,
    and the variance is compared with `stop` before a cut, not after it.
    """

    alpha: float = 0.5
    every: int = 50
    start: float = 0.1
    stop: float = 0.01
    errors: str = "scaled"

    def __post_init__(self) -> None:
        checks.number("alpha", self.alpha, at_least=0, at_most=1)
        checks.whole("every", self.every)
        checks.number("start", self.start, above=0)
        checks.number("stop", self.stop, at_least=0, below=self.start)
        checks.one_of("kind of errors", self.errors, ("scaled", "raw"))

    def __call__(self, train: Training) -> Iterator[Array]:
        rows, removing = np.arange(len(train)), True
        for epoch in count(1):
            yield train.rng.permutation(rows)
            if not removing or epoch % self.every:
                continue
            errors = train.errors()[rows]
            if self.errors == "scaled":
                errors = _from_0_to_1(errors)
            elif errors.var() < self.stop:
                removing = False
            if removing and 0 < errors.var() < self.start:
                suspects = errors[errors > errors.mean()]
                cut = suspects.mean() + self.alpha * suspects.std()
                kept = errors < cut - 1e-9  # equal suspects reach the cut, however it rounds
                rows = rows[kept]
                removing = self.errors == "raw" or errors[kept].var() >= self.stop


def _from_0_to_1(errors: Array) -> Array:
    """All zeros if the errors tell no pattern from another: all equal, or not finite."""
    if not np.isfinite(errors).all() or np.ptp(errors) == 0:
        return np.zeros(len(errors))
    return (errors - errors.min()) / np.ptp(errors)
