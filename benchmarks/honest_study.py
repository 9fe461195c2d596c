"""Does a study keep its promises?

python benchmarks/honest_study.py panel               how often an ordinary table is suspected
python benchmarks/honest_study.py coverage [TABLES]   how often its interval holds the truth
python benchmarks/honest_study.py walks [TABLES]      how often it finds a win in random walks
"""

import sys

import numpy as np

import workbook as wb
from workbook.experiments.parting import parting
from workbook.reading.restated import restatements
from workbook.study.report import verdict


def is_suspected(data: wb.Dataset) -> bool:
    return not isinstance(parting(data).split, tuple)


def panel() -> None:
    """Each table as it is, shuffled, and then sorted by its target and by its first inputs."""
    print("| Table | As it is | Shuffled | Sorted copies that differ from that | Restated |")
    print("|---|---|---|---|---|")
    for name, data in wb.atlas.panel().items():
        shuffled = data[np.random.default_rng(0).permutation(len(data))]
        keys, usual = [shuffled.t, *shuffled.x.T[:10]], is_suspected(shuffled)
        differ = sum(is_suspected(shuffled[np.argsort(k, kind="stable")]) != usual for k in keys)
        restated = bool(restatements(data))
        print(f"| {name} | {is_suspected(data)} | {usual} | {differ} of {len(keys)} | {restated} |")


def drawn(kind: str, rows: int, rng: np.random.Generator) -> wb.Dataset:
    """Rows from one law. For "people", five rows in a row are one person's."""
    each = 5 if kind == "people" else 1
    x = rng.normal(size=(rows // each, 4))
    t = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=len(x))
    x, t = x.repeat(each, axis=0) + rng.normal(0, 0.1, (rows, 4)), t.repeat(each)
    return wb.Dataset(x, t if kind == "numbers" else t > 0)


def coverage(tables: int = 40) -> None:
    """The truth is the mean score on new rows of the networks from all the tables."""
    for kind in ("classes", "numbers", "people"):
        rng = np.random.default_rng(0)
        new, intervals, truths = drawn(kind, 5_000, rng), [], []
        for _ in range(tables):
            result = wb.study(drawn(kind, 200, rng))
            intervals.append(result.interval(result.main_measure, "network"))
            answers = result.predict(new)
            if new.classes:
                truths.append(np.mean(answers == new.t))
            else:
                truths.append(np.sqrt(np.mean((answers - new.t) ** 2, axis=1)).mean())
        covered = sum(each.low <= np.mean(truths) <= each.high for each in intervals)
        print(f"{kind}: {covered} of {tables} intervals hold the truth", flush=True)


def walks(tables: int = 40) -> None:
    wins = 0
    for seed in range(tables):
        series = np.random.default_rng(seed).normal(size=(300, 5)).cumsum(axis=0)
        result = wb.study(wb.Dataset(series[:, 1:], series[:, 0]))
        wins += "better" in verdict(result, "no skill")
    print(f"{wins} of {tables} studies of unrelated random walks beat guessing")


if __name__ == "__main__":
    {"panel": panel, "coverage": coverage, "walks": walks}[sys.argv[1]](*map(int, sys.argv[2:]))
