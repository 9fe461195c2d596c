"""Orders that make new patterns, by adding noise to the inputs of old ones."""

from collections.abc import Iterator

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.present.training import Shown, Training


@piece("wb.present")
class InputNoise:
    """Every pattern as x + σ ε with its own target, where ε is standard normal and always new.

    `sd` is σ, in the units of the prepared inputs: by default, their standard deviations.
    An epoch holds `copies` noisy copies of each pattern.
    """

    sd: float = 0.1
    copies: int = 1

    def __post_init__(self) -> None:
        checks.number("sd", self.sd, at_least=0)
        checks.whole("copies", self.copies)

    def __call__(self, train: Training) -> Iterator[Shown]:
        train.check_epoch(self.copies * len(train), "Use fewer copies.")
        while True:
            rows = train.rng.permutation(self.copies * len(train)) % len(train)
            x = train.data.x[rows]
            yield Shown(rows, x + train.rng.normal(0, self.sd, x.shape))


@piece("wb.present")
class BoundaryNoise:
    """Every pattern as it is, and a noisy copy of the `share` nearest to the decision boundary.

    The boundary is the network's own at the start of each epoch, and the nearest patterns are
    those that it is least sure of. Finding them costs a forward pass. After Engelbrecht.
    """

    sd: float = 0.1
    share: float = 0.25

    def __post_init__(self) -> None:
        checks.number("sd", self.sd, at_least=0)
        checks.number("share", self.share, above=0, at_most=1)

    def __call__(self, train: Training) -> Iterator[Shown]:
        if not train.data.classes:
            raise ValueError(
                "Targets that are numbers have no decision boundary. Use wb.present.InputNoise()."
            )
        x, new = train.data.x, max(1, round(self.share * len(train)))
        halfway = (train.t.min() + train.t.max()) / 2
        while True:
            near = np.argsort(_lead(train.outputs(), halfway))[:new]
            copies = x[near] + train.rng.normal(0, self.sd, x[near].shape)
            rows, inputs = np.append(np.arange(len(x)), near), np.concatenate([x, copies])
            mixed = train.rng.permutation(len(rows))
            yield Shown(rows[mixed], inputs[mixed])


def _lead(o: Array, halfway: float) -> Array:
    """How far each pattern's winning class is ahead of the next. It is zero on the boundary."""
    if o.shape[1] == 1:
        return np.abs(o[:, 0] - halfway)
    ranked = np.sort(o, axis=1)
    return ranked[:, -1] - ranked[:, -2]
