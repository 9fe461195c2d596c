"""The twin of `optimizers/rprop.py`.

`np.where` and `np.sign` branch on every weight, and RPROP's flips are too random for the
processor to guess. Arithmetic on comparisons gives the very same numbers several times faster.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbook.common import Array
from workbook.optimizers.objective import Objective, Optimizer
from workbook.optimizers.rprop import Rprop


def faster(optimizer: Optimizer) -> Optimizer:
    """The optimizer's twin if it has one, and else the optimizer."""
    return partial(rprop, optimizer) if type(optimizer) is Rprop else optimizer


def rprop(settings: Rprop, weights: Array, objective: Objective) -> Iterator[Array]:
    variant, dtype = settings.variant, weights.dtype
    least, most = np.array(settings.min_step, dtype), np.array(settings.max_step, dtype)
    factors = np.array([1, settings.grow, settings.shrink], dtype)  # for agreement 0, +1 and −1
    zero, no_sign = np.array(0, dtype), np.array(0, np.int8)
    step = np.full_like(weights, settings.initial_step)
    move, last_sign = np.zeros_like(weights), np.zeros(weights.shape, np.int8)
    error: Array = np.array(np.inf)
    while True:
        gradient = objective.gradient(weights)
        sign = (gradient > zero).view(np.int8) - (gradient < zero).view(np.int8)
        agreement = sign * last_sign
        step *= factors.take(agreement.view(np.uint8), mode="clip")  # −1 is 255, clipped to 2
        np.minimum(np.maximum(step, least, out=step), most, out=step)

        undo = agreement < no_sign
        if variant != "rprop-":
            sign *= (~undo).view(np.int8)
        if variant == "irprop+":
            last_error, error = error, objective.error(weights)
            undo &= (error > last_error)[:, None]
        if variant.endswith("+"):
            move *= undo
            np.negative(move + sign * step, move)
            weights = weights + move
        else:
            weights = weights - sign * step
        last_sign = sign
        yield weights
