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
    return partial(rprop, optimizer) if type(optimizer) is Rprop else optimizer


def rprop(settings: Rprop, weights: Array, objective: Objective) -> Iterator[Array]:
    variant = settings.variant
    step = np.full_like(weights, settings.initial_step)
    last_sign, back, agreement, factor = np.zeros((4, *weights.shape), weights.dtype)
    minus_one, zero, one, huge = (np.array(x, weights.dtype) for x in (-1, 0, 1, 1e30))
    bounds = (settings.shrink, settings.grow, settings.min_step, settings.max_step)
    shrink, grow, least, most = (np.array(x, weights.dtype) for x in bounds)
    error: Array = np.array(np.inf)
    while True:
        sign = np.sign(objective.gradient(weights))
        np.multiply(sign, last_sign, agreement)
        # An agreement of −1, 0 or +1 becomes −huge, 1 or +huge, and then shrink, 1 or grow.
        np.add(np.multiply(agreement, huge, factor), one, factor)
        step *= factor.clip(shrink, grow, factor)
        step.clip(least, most, step)

        minus_flipped = agreement.clip(minus_one, zero, agreement)
        if variant != "rprop-":
            sign += np.multiply(sign, minus_flipped, factor)
        if variant == "irprop+":
            last_error, error = error, objective.error(weights)
            minus_flipped *= (error > last_error)[:, None]
        if variant.endswith("+"):
            back *= minus_flipped  # `back` is minus the move
            back += np.multiply(sign, step, factor)
        else:
            np.multiply(sign, step, back)
        weights, last_sign = weights - back, sign
        yield weights
