"""Presentation orders: which patterns a run sees in each epoch, and in what order.

An order is a generator for one run. It takes a `Training` and yields each epoch's patterns:
an array of row numbers, or a `Shown` if it changes their inputs. When it ends, its last
epoch repeats.
"""

from workbook.data.present.basic import Fixed, Shuffled
from workbook.data.present.training import Shown, Training

__all__ = ["Fixed", "Shown", "Shuffled", "Training"]
