"""Orders that start on a few patterns and add the rest in stages. After Cloete and Ludik."""

from collections.abc import Iterator

import numpy as np

from workbook.common import Array, checks
from workbook.common.pieces import piece
from workbook.data.present.difficulty import Difficulty, check_difficulty, easiest_first
from workbook.data.present.distances import closeness
from workbook.data.present.training import Training


@piece("wb.present")
class IncreasedComplexity:
    """The easiest of `stages` equal subsets first. After `every` epochs the next one joins in."""

    difficulty: Difficulty = closeness
    stages: int = 4
    every: int = 2

    def __post_init__(self) -> None:
        check_difficulty(self.difficulty)
        checks.whole("stages", self.stages)
        checks.whole("every", self.every)

    def __call__(self, train: Training) -> Iterator[Array]:
        queue = easiest_first(self.difficulty(train.data), train)
        return grow(queue, self.stages, self.every, train)


@piece("wb.present")
class IncrementalSubset:
    """One of `stages` random subsets first. After `every` epochs another one joins in."""

    stages: int = 4
    every: int = 2

    def __post_init__(self) -> None:
        checks.whole("stages", self.stages)
        checks.whole("every", self.every)

    def __call__(self, train: Training) -> Iterator[Array]:
        return grow(train.rng.permutation(len(train)), self.stages, self.every, train)


@piece("wb.present")
class IncrementalComplexity:
    """Increased complexity, with each of its subsets joining in `parts` random parts."""

    difficulty: Difficulty = closeness
    stages: int = 4
    parts: int = 2
    every: int = 1

    def __post_init__(self) -> None:
        check_difficulty(self.difficulty)
        for name in ("stages", "parts", "every"):
            checks.whole(name, getattr(self, name))

    def __call__(self, train: Training) -> Iterator[Array]:
        queue = easiest_first(self.difficulty(train.data), train)
        for subset in np.split(queue, _ends(len(queue), self.stages)):
            train.rng.shuffle(subset)  # a view, so this shuffles its stretch of the queue
        return grow(queue, self.stages * self.parts, self.every, train)


def grow(queue: Array, stages: int, every: int, train: Training) -> Iterator[Array]:
    """Ever more of the queue, shuffled, and in the end all of it."""
    for end in _ends(len(queue), stages):
        for _ in range(every):
            yield train.rng.permutation(queue[:end])
    while True:
        yield train.rng.permutation(queue)


def _ends(patterns: int, stages: int) -> Array:
    """Where each stage ends. Every stage adds a pattern, so few patterns make fewer stages."""
    stages = min(stages, patterns)
    return patterns * np.arange(1, stages + 1) // stages
