"""Any table made smaller, noisier or worse scaled, as the playground's knobs do it."""

import numpy as np

from workbook.common import checks
from workbook.common.streams import stream
from workbook.data.dataset import Dataset, made_by
from workbook.data.datasets.generated import circle, wave

SHAPES = ("circle", "spirals", "XOR", "wave")
SHAPE_PATTERNS = 1000


def varied(
    table: Dataset | str,
    patterns: int | None = None,
    noise: float = 0.0,
    outliers: float = 0.0,
    scale: float = 1.0,
    seed: int = 0,
) -> Dataset:
    """A table, or 1,000 patterns of one of `SHAPES`, with some things changed.

    - `patterns`: keep at most so many, drawn at random
    - `noise`: in standard deviations of its column. It is added to the targets if they are
      numbers, and else to the inputs that are
    - `outliers`: the share of patterns that get a wrong class, or a number that is 3 to 6
      standard deviations too high
    - `scale`: multiplies the first input that is a number, as a change of its unit would
    """
    checks.whole("patterns", 1 if patterns is None else patterns)
    checks.number("noise", noise, at_least=0)
    checks.number("outliers", outliers, at_least=0, at_most=1)
    checks.number("scale", scale, above=0)
    checks.whole("seed", seed, at_least=0)
    data = table if isinstance(table, Dataset) else _shape(table, seed)

    # A stream for each change, so that turning one knob leaves the others' draws as they were.
    sampling, jitter, spoiling = (stream(seed, number, "data") for number in (2, 3, 4))
    data = data[np.sort(sampling.permutation(len(data))[:patterns])]
    x, t = data.x.copy(), data.t.copy()
    numeric = [i for i, name in enumerate(data.inputs) if name not in data.levels]
    spoilt = spoiling.permutation(len(data))[: round(outliers * len(data))]
    if data.classes:
        for i in numeric:
            known = x[~np.isnan(x[:, i]), i]
            if known.size:
                x[:, i] += noise * known.std() * jitter.standard_normal(len(x))
        for row in spoilt:
            labels = np.array(data.classes)
            t[row] = spoiling.choice(labels[labels != t[row]])
    else:
        spread = t.std(axis=0)
        t += noise * spread * jitter.standard_normal(t.shape)
        t[spoilt] += spread * spoiling.uniform(3, 6, t[spoilt].shape)
    x[:, numeric[:1]] *= scale

    changes = {"patterns": patterns, "noise": noise, "outliers": outliers}
    arguments = [repr(table)] + [f"{name}={value}" for name, value in changes.items() if value]
    if scale != 1:
        arguments.append(f"scale={scale}")
    made = Dataset(x, t, inputs=data.inputs, levels=data.levels, task=data.task, target=data.target)
    made = made._but(origin=data.origin)  # so its groups or its order in time still count
    return made_by(made, f"wb.datasets.varied({', '.join(arguments)}, seed={seed})")


def _shape(name: str, seed: int) -> Dataset:
    checks.one_of("shape", name, SHAPES)
    rng = stream(seed, 0, "data")
    if name == "circle":
        return circle(SHAPE_PATTERNS, seed=seed)
    if name == "wave":
        return wave(SHAPE_PATTERNS, noise=0, periods=2, seed=seed)
    if name == "XOR":
        x = rng.uniform(-1, 1, (SHAPE_PATTERNS, 2))
        return Dataset(x, np.where(x[:, 0] * x[:, 1] > 0, "same sign", "other sign"))
    arm = rng.integers(2, size=SHAPE_PATTERNS)
    radius = np.sqrt(rng.uniform(0.01, 1, SHAPE_PATTERNS))  # as many points on each length of arm
    angle = 3 * np.pi * radius + np.pi * arm
    return Dataset(np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), arm)
