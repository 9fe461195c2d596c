"""The workbook's figure: themed, laid out, and unknown to pyplot, so that it never leaks."""

from __future__ import annotations

import io
from base64 import b64encode
from html import escape
from typing import Any

import matplotlib.figure
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from PIL import Image

from workbook.common.table import Table
from workbook.plots import themes
from workbook.plots.layout import RememberedLayout, add_legend
from workbook.plots.themes import themed

FORMATS = ("png", "svg", "pdf")
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Light and dark change places and hues stay, so stills follow the theme too, with no kernel.
_IN_THE_DARK = """<style>
[data-jp-theme-light=false] .wb-drawn {filter: invert(0.933) hue-rotate(180deg)}</style>"""
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Figure(matplotlib.figure.Figure):
    def __init__(self, height: float = 3.8) -> None:
        self.theme = themes.current()
        self.styles: dict[str, int] = {}  # the colour that each label has taken
        self.keys: dict[str, Artist] = {}  # more legend entries, such as what a band means
        height = themes.WIDTH * 9 / 16 if self.theme in themes.WIDESCREEN else height
        super().__init__(figsize=(themes.WIDTH, height), dpi=96)
        FigureCanvasAgg(self)

    def draw(self, renderer: RendererBase) -> None:
        with themed(self.theme):  # ticks are made, and colours such as "C0" read, only now
            add_legend(self, self.keys)
            for ax in self.axes:
                _plain_log_ticks(ax)
            if self.get_layout_engine() is None:
                RememberedLayout().execute(self)
            super().draw(renderer)

    def colorbar(self, *arguments: Any, **settings: Any) -> Any:
        """As matplotlib's, but placed in the way that the layout can handle."""
        settings.setdefault("use_gridspec", False)
        return super().colorbar(*arguments, **settings)

    def under(self, table: Table, description: str) -> dict[str, str]:
        """What a notebook shows for a table with this figure under it."""
        return {"text/html": table.html() + img(png(self), description), "text/plain": repr(table)}

    def _repr_png_(self) -> bytes:
        return png(self)


@themed()
def panels(
    columns: int = 1, rows: int = 1, height: float = 3.8, **shared: Any
) -> tuple[Figure, Any]:
    """A new figure and its axes: one, or a flat list. Other arguments go to `Figure.subplots`."""
    figure = Figure(height)
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for ax in axes:
        # Ticks are the slowest thing to draw, and few read better from the back of a hall.
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return figure, axes[0] if len(axes) == 1 else axes


def panel(ax: Axes | None) -> tuple[Any, Axes]:
    """The given axes and their figure, or new ones."""
    return panels() if ax is None else (ax.figure, ax)


def png(figure: matplotlib.figure.Figure) -> bytes:
    """The figure for the screen, made fast: drawn once, and compressed lightly."""
    canvas = (
        figure.canvas if isinstance(figure.canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
    )
    canvas.draw()
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(physical=True), canvas.buffer_rgba())
    pixels.convert("RGB").save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()


def export(figure: matplotlib.figure.Figure, kind: str) -> bytes:
    """The figure as a file for slides or print, in one of `FORMATS`."""
    with themed(getattr(figure, "theme", None)):
        figure.savefig(file := io.BytesIO(), format=kind, dpi=1920 / 9, metadata=_UNDATED[kind])
    return file.getvalue()


def img(picture: bytes, description: str) -> str:
    """A picture as HTML, which follows Jupyter into its dark theme."""
    source = f"data:image/png;base64,{b64encode(picture).decode()}"
    tag = (
        f'<img src="{source}" alt="{escape(description)}" style="max-width:100%" class="wb-drawn">'
    )
    return tag if themes.current() == "dark" else tag + _IN_THE_DARK


def _plain_log_ticks(ax: Axes) -> None:
    """Label log axes in plain text and drop their minor ticks, which is much faster to draw."""
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            axis.set_minor_locator(NullLocator())
            if type(axis.get_major_locator()) is LogLocator:
                low, high = sorted(axis.get_view_interval())
                subs = (1,) if high > 60 * low else (1, 2, 5) if high > 4 * low else None
                locator = LogLocator(subs=subs, numticks=7) if subs else MaxNLocator(4)
                axis.set_major_locator(locator)
            if type(axis.get_major_formatter()).__name__.startswith("LogFormatter"):
                axis.set_major_formatter(FuncFormatter(_power))


def _power(value: float, position: int | None = None) -> str:
    if 1e-3 <= value < 1e5 or value <= 0:
        return f"{value:,g}"
    digits, exponent = f"{value:.1e}".split("e")
    factor = "" if digits == "1.0" else f"{float(digits):g}·"
    return f"{factor}10{str(int(exponent)).translate(_RAISED)}"
