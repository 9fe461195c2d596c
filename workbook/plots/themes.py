"""How figures look. The environment variable WORKBOOK_THEME chooses among the themes."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib
from cycler import cycler

from workbook.common import checks

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#8C6D31"]
BRIGHT = ["#56B4E9", "#FF8F40", "#2FD1A0", "#EE9FCB", "#F0E442", "#9FA8FF", "#CCCCCC", "#C9A66B"]
GREYS = ["#000000", "#666666", "#333333", "#888888", "#1A1A1A", "#777777", "#4D4D4D", "#999999"]


def _inks(ink: str, paper: str, colours: list[str]) -> dict[str, Any]:
    inked = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
    return {
        **dict.fromkeys((*inked, "patch.edgecolor", "hatch.color"), ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), paper),
        "axes.prop_cycle": cycler(color=colours),
    }


_NOTEBOOK = _inks("#222222", "white", COLOURS) | {
    "figure.figsize": (9, 3.8),
    "font.size": 12,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "figure.titlesize": "medium",
    "figure.labelsize": "medium",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "lines.linewidth": 2.2,
    "legend.frameon": False,
    "image.cmap": "cividis",
    "text.parse_math": False,  # a name such as $x_1$ stays as typed, and drawing is faster
    "svg.hashsalt": "workbook",  # the same figure gives the same file
    "svg.fonttype": "none",  # text stays text, to be searched and edited
    "pdf.fonttype": 42,
}
# A third larger in the page and in the text alike, so what fits in a notebook fits here.
_SLIDES = _NOTEBOOK | {
    "figure.figsize": (12, 6.75),
    "font.size": 16,
    "lines.linewidth": 3,
    "lines.markersize": 8,
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 1.2),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 5),
    **dict.fromkeys(("figure.constrained_layout.h_pad", "figure.constrained_layout.w_pad"), 0.08),
}
THEMES: dict[str, Any] = {
    "notebook": _NOTEBOOK,
    "slides": _SLIDES,
    "dark": _SLIDES | _inks("#EEEEEE", "#16181D", BRIGHT),
    "print": _NOTEBOOK | _inks("black", "white", GREYS) | {"image.cmap": "gray"},
}
WIDESCREEN = ("slides", "dark")  # 16:9, whatever height a figure asks for

# matplotlib's settings are global, and a lab draws on a thread beside the cells. Threads share the
# theme: the first block to open applies it, and the last to close takes it away. None waits.
_open_blocks: list[str] = []  # their themes, in all threads
_applied = ExitStack()
_lock = threading.Lock()
_current: ContextVar[str | None] = ContextVar("theme", default=None)


def current() -> str:
    return _current.get() or os.environ.get("WORKBOOK_THEME", "notebook")


def __getattr__(name: str) -> float:
    """`WIDTH` is a figure's width in inches, in the current theme."""
    if name != "WIDTH":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return THEMES[current()]["figure.figsize"][0]


@contextmanager
def themed(name: str | None = None) -> Iterator[None]:
    """Use a theme inside a `with` block or a decorated function, and change nothing outside."""
    name = name or current()
    checks.one_of("theme", name, THEMES)
    outer = _current.set(name)
    try:
        with _following_the_newest_block():
            _open_blocks.append(name)
        yield
    finally:
        with _following_the_newest_block():
            _open_blocks.reverse()  # so that the newest block of this theme is the one removed
            _open_blocks.remove(name)
            _open_blocks.reverse()
        _current.reset(outer)


@contextmanager
def _following_the_newest_block() -> Iterator[None]:
    with _lock:
        before = _open_blocks[-1:]
        yield
        if _open_blocks[-1:] != before:
            _applied.close()
            if _open_blocks:
                _applied.enter_context(matplotlib.rc_context(THEMES[_open_blocks[-1]]))
