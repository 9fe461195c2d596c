"""The one rule from a network's outputs to a class."""

from workbook.common import Array


def chosen(o: Array) -> Array:
    """Each pattern's class by its position in `classes`, from (..., outputs) to (...).

    The largest output wins, and the first among equals. Two classes share one output,
    which chooses the second when it is over ½.
    """
    if o.shape[-1] == 1:
        return (o[..., 0] > 0.5).astype(int)
    return o.argmax(axis=-1)
