"""How a table's rows should be parted, so that the test is on rows that are really new.

A random split is fair only if the rows are independent. If one person has several rows, or the
rows are a series in time, a test row has close relatives in the training part.
"""

from workbook.experiments.parting.signs import parting
from workbook.experiments.parting.ways import SHARES, Parting

__all__ = ["SHARES", "Parting", "parting"]
