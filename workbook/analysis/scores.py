"""Which results are better."""

from __future__ import annotations

import numpy as np

from workbook.common import Array


def higher_is_better(measure: str) -> bool:
    return measure in ("accuracy", "succeeded")


def badness(values: Array, higher: bool) -> tuple[float, int, float]:
    """Rivals are ordered by their median, then by their failures, and then by their mean."""
    bad = -values.astype(float) if higher else values.astype(float)
    failed = ~np.isfinite(bad)
    return float(np.median(bad)), int(failed.sum()), float(bad[~failed].sum())
