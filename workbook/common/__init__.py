"""What every layer needs: checks on settings, random streams, pieces and progress."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def read_only(array: Array) -> Array:
    """A view of the array that cannot be written into."""
    view = array.view()
    view.flags.writeable = False
    return view
