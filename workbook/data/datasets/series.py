"""From a series in time to patterns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbook.common import checks
from workbook.data.dataset import Dataset


def lagged(series: Any, lags: int, name: str = "value", notes: Sequence[str] = ()) -> Dataset:
    """Forecasting patterns: `lags` values in a row, oldest first, and the next one as target.

    Neighbouring patterns overlap, so split them with `wb.InOrder()` and never at random.
    """
    values = np.asarray(series, float)
    checks.whole("lags", lags)
    if values.ndim != 1 or len(values) <= lags:
        raise ValueError(f"Give a series of more than {lags} numbers, or fewer lags.")
    windows = np.lib.stride_tricks.sliding_window_view(values[:-1], lags)
    inputs = [f"{name}(t−{lag})" for lag in range(lags, 0, -1)]
    return Dataset(windows, values[lags:], inputs=inputs, target=name, notes=notes)
