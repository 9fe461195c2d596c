"""From results to figures.

Every function returns a matplotlib figure. Given `ax=`, it draws into that panel of a figure
made by `panels`. Whatever has a `label=` appears in one legend above the panels.
"""

from workbook.plots.decisions import fits, regions
from workbook.plots.figure import panels
from workbook.plots.learning import arrivals, band, curves, overview
from workbook.plots.results import dots, heat_map, sweep
from workbook.plots.style import style

__all__ = [
    "arrivals",
    "band",
    "curves",
    "dots",
    "fits",
    "heat_map",
    "overview",
    "panels",
    "regions",
    "style",
    "sweep",
]
