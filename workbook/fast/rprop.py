"""The twin of `optimizers/rprop.py`.

`np.where` branches on every weight, and RPROP's flips are too random for the processor to guess.
Arithmetic on the signs, in arrays that already exist, gives the same numbers several times faster.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbook.common import Array
from workbook.optimizers.objective import Objective, Optimizer
from workbook.optimizers.rprop import Rprop


def faster(optimizer: Optimizer) -> Optimizer:
    """The optimizer's twin if it has one, and else the optimizer."""
    if type(optimizer) is Rprop and optimizer.grow <= 2:  # the twin clips 2 down to `grow`
        return partial(rprop, optimizer)
    return optimizer


def rprop(settings: Rprop, weights: Array, objective: Objective) -> Iterator[Array]:
    variant = settings.variant
    bounds = (settings.shrink, settings.grow, settings.min_step, settings.max_step)
    shrink, grow, least, most = (np.array(x, weights.dtype) for x in bounds)
    step = np.full_like(weights, settings.initial_step).clip(least, most)
    last_step, sign, last_sign, agreement, back = np.zeros((5, *weights.shape), weights.dtype)
    ones = np.ones_like(weights)
    error: Array = np.array(np.inf)
    while True:
        np.sign(objective.gradient(weights), sign)
        # The agreement is 0 at a flip, 2 where the sign holds, and 1 where either sign is zero.
        np.add(np.multiply(sign, last_sign, agreement), ones, agreement)
        step, last_step = last_step, step
        agreement.clip(shrink, grow, step)
        np.multiply(step, last_step, step).clip(least, most, step)

        if variant == "rprop-":
            last_sign[...] = sign
        else:  # forget the sign at a flip
            np.multiply(sign, np.minimum(agreement, ones, out=agreement), last_sign)
        # To undo a move is to take the last step again, with the new sign. Only at a flip
        # is the last step the longer one.
        if variant == "rprop+":
            np.multiply(sign, np.maximum(step, last_step, out=back), back)
        elif variant == "irprop+":
            last_error, error = error, objective.error(weights)
            np.multiply(last_sign, step, back)
            back += (sign - last_sign) * last_step * (error > last_error)[:, None]
        else:
            np.multiply(last_sign, step, back)
        weights = weights - back
        yield weights
