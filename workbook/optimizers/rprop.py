"""Resilient backpropagation (Riedmiller and Braun 1993; the variants, Igel and Hüsken 2000)."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.optimizers.objective import Objective

# Operations for each weight: the sign (1), its product with the last one and two tests (3),
# the new Δ and its bounds (3), the move (2); then 1 to forget a sign and 1 to undo a move.
OPERATIONS = {"rprop+": 11, "rprop-": 9, "irprop+": 11, "irprop-": 10}


@piece("wb")
class Rprop:
    """Δw = −Δ · sign(∂E/∂w), with a step Δ for each weight.

    Δ grows while the sign holds and shrinks when it flips. At a flip, the variants differ:

    - rprop+ undoes its last move
    - rprop- moves as usual
    - irprop+ undoes its last move if the error rose, and otherwise waits
    - irprop- waits

    All but rprop- then forget the sign, so that the same flip does not shrink Δ twice.

    Δ starts at `initial_step`, is multiplied by `grow` or `shrink`, and stays between `min_step`
    and `max_step`.

    >>> path = wb.surfaces.descend(wb.surfaces.Ravine(), wb.Rprop(), [-9, 2], 100)
    >>> bool(np.abs(path[-1]).max() < 0.01)
    True
    """

    variant: str = "rprop+"
    initial_step: float = 0.1
    grow: float = 1.2
    shrink: float = 0.5
    min_step: float = 1e-6
    max_step: float = 50.0

    def __post_init__(self) -> None:
        if isinstance(self.variant, int | float):
            raise ValueError(f"RPROP has no rate. Write wb.Rprop(initial_step={self.variant}).")
        checks.one_of("variant", self.variant, OPERATIONS)
        checks.number("initial_step", self.initial_step, above=0)
        checks.number("grow", self.grow, at_least=1)
        checks.number("shrink", self.shrink, above=0, at_most=1)
        checks.number("min_step", self.min_step, at_least=0)
        checks.number("max_step", self.max_step, above=0, at_least=self.min_step)

    @property
    def operations(self) -> int:
        return OPERATIONS[self.variant]

    def __call__(self, weights: Array, objective: Objective) -> Iterator[Array]:
        step = np.full_like(weights, self.initial_step, dtype=np.result_type(weights, 1.0))
        last_sign, move = np.zeros_like(step), np.zeros_like(step)
        error: Array = np.array(np.inf)
        # These constants are NumPy arrays only for speed. Read them as plain numbers.
        number = partial(np.array, dtype=step.dtype)
        grow, shrink = number(self.grow), number(self.shrink)
        min_step, max_step = number(self.min_step), number(self.max_step)
        zero, one = number(0), number(1)
        while True:
            sign = np.sign(objective.gradient(weights))
            agreement = sign * last_sign  # 1 if the sign held, −1 if it flipped, and otherwise 0
            flipped = (agreement < zero).astype(step.dtype)  # 1 for yes, 0 for no

            # By default, 1 + agreement · grow is 2.2, −0.2 or 1. Clipping makes that 1.2, 0.5 or 1:
            # grow, shrink or stay. It says what two ifs would say, and is quicker than np.where.
            factor = (one + agreement * grow).clip(shrink, grow)
            step = (step * factor).clip(min_step, max_step)
            if self.variant != "rprop-":
                sign *= one - flipped  # a flipped sign becomes 0: no move, and no stored sign

            last_move, move = move, sign * step  # the move is subtracted from the weights
            if self.variant == "rprop+":
                move -= flipped * last_move
            if self.variant == "irprop+":
                last_error, error = error, np.asarray(objective.error(weights))
                rose = (error > last_error)[..., None]
                move -= flipped * rose * last_move

            weights, last_sign = weights - move, sign
            yield weights
