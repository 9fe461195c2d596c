"""Checks on settings. Each error names what was wrong and what to do."""

import math
import os
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def number(
    name: str,
    value: Any,
    *,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
) -> None:
    """Refuse anything but a finite number within the given bounds."""
    given: Any = value
    if (
        isinstance(value, Real)
        and math.isfinite(given)
        and (above is None or given > above)
        and (at_least is None or given >= at_least)
        and (below is None or given < below)
        and (at_most is None or given <= at_most)
    ):
        return
    bounds = {"above": above, "at least": at_least, "below": below, "at most": at_most}
    wanted = " and ".join(
        f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None
    )
    raise ValueError(f"{name} cannot be {value!r}. Give a number that is {wanted or 'finite'}.")


def whole(name: str, value: Any, at_least: int = 1) -> None:
    """Refuse anything but a whole number."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < at_least:
        raise ValueError(f"{name} cannot be {value!r}. Give a whole number, {at_least} or more.")


def one_of(name: str, value: Any, known: Collection[Any]) -> None:
    """Refuse a name that is not among the known ones."""
    if value not in list(known):
        raise ValueError(f"Unknown {name} {value!r}. Choose from {', '.join(map(repr, known))}.")


def memory_limit() -> float:
    """In bytes: 4 GB, or what WORKBOOK_MEMORY_GB allows."""
    return 1e9 * float(os.environ.get("WORKBOOK_MEMORY_GB", 4))


def fits_in_memory(n_bytes: float, what: str, cure: str) -> None:
    """Refuse a job that needs more than the limit."""
    limit = memory_limit()
    if n_bytes > limit:
        raise ValueError(
            f"{what} would need about {n_bytes / 1e9:,.1f} GB of memory, and the limit is "
            f"{limit / 1e9:g} GB. {cure} "
            "(The environment variable WORKBOOK_MEMORY_GB sets the limit.)"
        )
