"""From a series in time to patterns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from workbook.common import Array, checks
from workbook.data.dataset import Dataset, made_by
from workbook.data.origin import Origin, SideColumn

LONGEST = 100_000  # time units of the Mackey-Glass series, which take a second or so
STEPS = 10  # of integration, to a time unit
SETTLING = 200  # time units that are left out, while the series forgets its start


def lagged(
    series: ArrayLike,
    lags: int,
    name: str = "value",
    notes: Sequence[str] = (),
    *,
    spacing: int = 1,
    horizon: int = 1,
) -> Dataset:
    """Forecasting patterns: `lags` past values, oldest first, and a later one as target.

    The inputs lie `spacing` steps apart, and the target `horizon` steps after the last of them.
    Neighbouring patterns overlap, so an experiment splits them in time order, and not at random.
    """
    values = np.asarray(series, float)
    checks.whole("lags", lags)
    checks.whole("spacing", spacing)
    checks.whole("horizon", horizon)
    oldest = horizon + (lags - 1) * spacing
    if values.ndim != 1 or len(values) <= oldest:
        raise ValueError(
            f"Give a series of more than {oldest} numbers, or fewer lags, or a smaller spacing "
            "or horizon."
        )
    ages = range(oldest, horizon - 1, -spacing)  # how far each input lies before its target
    x = np.column_stack([values[oldest - age : len(values) - age] for age in ages])
    inputs = [f"{name}(t−{age})" for age in ages]
    data = Dataset(x, values[oldest:], inputs=inputs, target=name, notes=notes)
    time = SideColumn("", "times", np.arange(len(data), dtype=float))
    return data._but(origin=Origin(side_columns=(time,), stated=True))


def mackey_glass(
    patterns: int = 1000, lags: int = 4, *, spacing: int = 6, horizon: int = 6, delay: int = 17
) -> Dataset:
    """Forecast the Mackey-Glass series, which is chaotic at a `delay` τ of 17 or more.

    dx/dt = 0.2 x(t − τ) / (1 + x(t − τ)¹⁰) − 0.1 x(t)

    It is sampled once in each unit of time, and cut into patterns as by `lagged`.
    """
    settings = {"lags": lags, "spacing": spacing, "horizon": horizon, "delay": delay}
    for name, value in {"patterns": patterns, **settings}.items():
        checks.whole(name, value)
    length = patterns + horizon + (lags - 1) * spacing
    if length + delay > LONGEST:
        raise ValueError(f"The series has at most {LONGEST:,} values. Ask for fewer patterns.")
    series = _integrate(SETTLING + length, delay)[SETTLING:]
    notes = [f"The equation of Mackey and Glass (1977), with a delay of {delay}."]
    data = lagged(series, lags, "x", notes, spacing=spacing, horizon=horizon)
    arguments = ", ".join(f"{name}={value}" for name, value in settings.items())
    return made_by(data, f"wb.datasets.mackey_glass({patterns}, {arguments})")


def _integrate(length: int, delay: int) -> Array:
    """x(0), x(1), ... by the trapezoid rule, from a past in which x was always 1.2."""

    def inflow(delayed: float) -> float:
        # Products, unlike powers, round alike on every machine, and chaos magnifies rounding.
        fifth = delayed * delayed * delayed * delayed * delayed
        return 0.2 * delayed / (1 + fifth * fifth)

    half_step, back = 0.5 / STEPS, delay * STEPS
    x = [1.2] * (back + 1)
    for _ in range((length - 1) * STEPS):
        gained = half_step * (inflow(x[-1 - back]) + inflow(x[-back]))
        x.append((x[-1] * (1 - 0.1 * half_step) + gained) / (1 + 0.1 * half_step))
    return np.array(x[back::STEPS])
