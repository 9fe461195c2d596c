"""Orders by the distance from each pattern to the next. After Cloete and Ludik."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.present.distances import euclidean, hamming
from workbook.data.present.training import Training

DIFFERENCES = {"smallest": [1], "largest": [-1], "alternating": [1, -1]}  # 1 seeks near, −1 far
DISTANCES = {"euclidean": euclidean, "hamming": hamming}
GROUP = 1000  # patterns chained at a time: all pairs of a large table are too many to compare


@piece("wb.present")
class Delta:
    """Every pattern, in one chain that is laid before training and serves every epoch.

    From a random start, the next pattern is the unused one with the "smallest" `difference` from
    the last, or the "largest", or the two "alternating". The `distance` between inputs is
    "euclidean", or "hamming" for inputs with few values. If there are more than 1,000
    patterns, they are dealt into random groups, which are chained one by one.
    This is our reading of delta training.
    """

    difference: str = "smallest"
    distance: str = "euclidean"

    def __post_init__(self) -> None:
        checks.one_of("difference", self.difference, DIFFERENCES)
        checks.one_of("distance", self.distance, DISTANCES)

    def __call__(self, train: Training) -> Iterator[Array]:
        groups = np.array_split(train.rng.permutation(len(train)), math.ceil(len(train) / GROUP))
        distances, signs = DISTANCES[self.distance], DIFFERENCES[self.difference]
        yield np.concatenate([g[chain(distances(train.data.x[g]), signs)] for g in groups])


def chain(distances: Array, signs: Sequence[int]) -> list[int]:
    """From pattern 0 on, go to the unused pattern for which sign × distance is least."""
    order, barred = [0], np.zeros(len(distances))
    for sign in islice(cycle(signs), len(distances) - 1):
        barred[order[-1]] = np.inf
        order.append((sign * distances[order[-1]] + barred).argmin())
    return order
