"""Orders that show only a sample in each epoch, for tables too large to go through."""

from collections.abc import Iterator

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.present.distances import k_means
from workbook.data.present.training import Training


@piece("wb.present")
class RandomSample:
    """A fresh sample of `patterns` different patterns in each epoch, or all if there are fewer."""

    patterns: int = 100

    def __post_init__(self) -> None:
        checks.whole("patterns", self.patterns)

    def __call__(self, train: Training) -> Iterator[Array]:
        while True:
            yield train.rng.choice(len(train), min(self.patterns, len(train)), replace=False)


@piece("wb.present")
class ClusterSample:
    """In each epoch, `each` fresh draws from every cluster, however large or small it is.

    The `clusters` are found once, by k-means on the inputs. A pattern may be drawn twice.
    """

    clusters: int = 10
    each: int = 10

    def __post_init__(self) -> None:
        checks.whole("clusters", self.clusters)
        checks.whole("each", self.each)

    def __call__(self, train: Training) -> Iterator[Array]:
        train.check_epoch(min(self.clusters, len(train)) * self.each, "Use a smaller each.")
        cluster = k_means(train.data.x, self.clusters, train.rng)
        members, sizes = np.argsort(cluster, kind="stable"), np.bincount(cluster)
        starts = sizes.cumsum() - sizes  # of each cluster's stretch of `members`
        while True:
            drawn = starts + train.rng.integers(sizes, size=(self.each, len(sizes)))
            yield train.rng.permutation(members[drawn.ravel()])
