"""From results to figures.

Every function returns a matplotlib figure. Given `ax=`, it draws into that panel of a figure
made by `panels`. Whatever has a `label=` appears in one legend above the panels.
"""

from workbook.plots.confusion import confusion
from workbook.plots.decisions import fits, regions
from workbook.plots.diagram import diagram
from workbook.plots.figure import panels
from workbook.plots.inside import unit_lines, unit_parts
from workbook.plots.learning import arrivals, band, curves
from workbook.plots.overview import overview
from workbook.plots.ranks import critical_difference
from workbook.plots.results import dots, heat_map, sweep
from workbook.plots.saturation import saturation
from workbook.plots.style import ink, style
from workbook.plots.surfaces import paths

__all__ = [
    "arrivals",
    "band",
    "confusion",
    "critical_difference",
    "curves",
    "diagram",
    "dots",
    "fits",
    "heat_map",
    "ink",
    "overview",
    "panels",
    "paths",
    "regions",
    "saturation",
    "style",
    "sweep",
    "unit_lines",
    "unit_parts",
]
