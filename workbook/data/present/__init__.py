"""Presentation orders: which patterns a run sees in each epoch, and in what order.

An order is a generator for one run. It takes a `Training` and yields each epoch's patterns:
an array of row numbers, or a `Shown` if it changes their inputs. When it ends, its last
epoch repeats.
"""

from workbook.data.present.basic import Fixed, Shuffled
from workbook.data.present.bimodal import BimodalRemoval
from workbook.data.present.delta import Delta
from workbook.data.present.distances import closeness
from workbook.data.present.growing import (
    IncreasedComplexity,
    IncrementalComplexity,
    IncrementalSubset,
)
from workbook.data.present.noise import BoundaryNoise, InputNoise
from workbook.data.present.sampling import ClusterSample, RandomSample
from workbook.data.present.selective import LargeChanges, Selective
from workbook.data.present.training import Shown, Training

__all__ = [
    "BimodalRemoval",
    "BoundaryNoise",
    "ClusterSample",
    "Delta",
    "Fixed",
    "IncreasedComplexity",
    "IncrementalComplexity",
    "IncrementalSubset",
    "InputNoise",
    "LargeChanges",
    "RandomSample",
    "Selective",
    "Shown",
    "Shuffled",
    "Training",
    "closeness",
]
