"""What every layer needs: checks on settings, random streams, pieces and progress."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
