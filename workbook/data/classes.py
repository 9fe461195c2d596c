"""From a network's outputs to a class, and to the probabilities of the classes."""

import numpy as np

from workbook.common import Array


def chosen(o: Array, net: Array | None = None) -> Array:
    """Each pattern's class by its position in `classes`, from (..., outputs) to (...).

    The largest output wins. Saturated outputs round to the same number, so among equal outputs
    the largest `net` input wins, if it is given, and then the first. Two classes share one
    output, which chooses the second when it is over ½.
    """
    if o.shape[-1] == 1:
        return (o[..., 0] > 0.5).astype(int)
    if net is None:
        return o.argmax(axis=-1)
    largest = o == o.max(axis=-1, keepdims=True)
    return np.where(largest, net, -np.inf).argmax(axis=-1)


def probabilities(o: Array) -> Array:
    """Outputs as probabilities, from (patterns, outputs) to (patterns, classes).

    Each output estimates the probability of its own class, but nothing makes them add up to 1.
    So we divide them by their sum. A single output is the probability of the second class.
    """
    if o.shape[1] == 1:
        second = o.clip(0, 1)
        return np.hstack([1 - second, second])
    positive = np.maximum(o, np.finfo(float).tiny)  # if all are 0, all classes are equally likely
    return positive / positive.sum(axis=1, keepdims=True)


def chosen_fairly(p: Array, sizes: Array) -> Array:
    """The class with the largest probability ÷ its size in the training part, (patterns,).

    This gives the highest balanced accuracy: 10% is a strong sign of a class with 1% of the rows.
    """
    return np.argmax(p / np.where(sizes > 0, sizes, np.inf), axis=1)
