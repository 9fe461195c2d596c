"""Named figures: the pictures that a lecturer can export."""

import sys
from base64 import b64encode
from collections.abc import Callable
from typing import Any, TypeVar

from matplotlib.figure import Figure

from workbook.common.progress import in_notebook
from workbook.common.table import as_html
from workbook.plots.figure import img, png
from workbook.plots.themes import themed
from workbook.teaching import records

Draw = TypeVar("Draw", bound=Callable[..., Any])


def figure(name: str, caption: str) -> Callable[[Draw], Draw]:
    """Show what the decorated function draws, under a stable name. The caption is its alt text."""
    records.check_name(name)

    def decorate(draw: Draw) -> Draw:
        if in_notebook():
            drawn = drawn_by(draw)
            shown = still("figure", name, caption, png(drawn))
            records.show(shown | records.of_figure("figure", name, drawn, caption=caption))
        return draw

    return decorate


def drawn_by(draw: Callable[..., Any], **settings: Any) -> Figure:
    """Call a function that draws, in the current theme."""
    with themed():
        result = draw(**settings)
    drawn = getattr(result, "figure", result)  # axes will do as well
    if not isinstance(drawn, Figure):
        raise ValueError(
            f"{draw.__name__} gave {result!r} and no figure. End it with `return figure`."
        )
    if drawn.canvas.manager:  # pyplot would keep it open, and show it a second time
        sys.modules["matplotlib.pyplot"].close(drawn)
    return drawn


def still(kind: str, name: str, caption: str, picture: bytes, below: str = "") -> dict[str, Any]:
    """A picture with its caption, as an output that needs no kernel."""
    html = (
        f'<div class="wb-{kind} wb-{kind}-{name} tex2jax_ignore mathjax_ignore">'
        f"{img(picture, caption)}<p><i>{as_html(caption)}</i></p>{below}</div>"
    )
    return {"text/html": html, "image/png": b64encode(picture).decode(), "text/plain": caption}
