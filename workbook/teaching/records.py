"""What a cell leaves in its output for the tests and for `workbook claims`, `figures` and `slides`.

They steer a chapter through environment variables:

- WORKBOOK_STRICT=1 makes a broken lab or an overturned claim raise, where a student gets a message
- WORKBOOK_FORMATS=png,svg adds each figure to its record in those formats
"""

from __future__ import annotations

import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from workbook.common.progress import in_notebook

if TYPE_CHECKING:  # matplotlib is slow to load, and marking an exercise does not need it
    from matplotlib.figure import Figure

MIME = "application/vnd.workbook+json"
Bundle = dict[str, object]  # one output of a cell, in each of its formats

# What is done with a figure before it is put into a record as files, such as making it 16:9.
BEFORE_EXPORT: list[Callable[[Figure], None]] = []


def strict() -> bool:
    """Whether a broken lab or an overturned claim should raise, as it does in the tests."""
    return os.environ.get("WORKBOOK_STRICT") == "1"


def check_name(name: str) -> None:
    """Names become file names and link targets, so they are kept plain."""
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name):
        raise ValueError(
            f"The name {name!r} will be a file name. Use small letters, digits and hyphens, "
            'as in "rate-race", and put the title in the caption.'
        )


def record(kind: str, name: str, figure: Figure | None, **facts: object) -> Bundle:
    """The part of an output that programs read."""
    formats = os.environ.get("WORKBOOK_FORMATS", "")
    files = {}
    if figure and formats:
        from workbook.plots.figure import export

        for action in BEFORE_EXPORT:
            action(figure)
        files = {form: b64encode(export(figure, form)).decode() for form in formats.split(",")}
    return {MIME: {"kind": kind, "name": name, "files": files, **facts}}


def of_figure(kind: str, name: str, figure: Figure, **facts: object) -> Bundle:
    """The record of a figure that has been drawn. For the tests, it lists the figure's faults."""
    from workbook.plots.faults import faults

    return record(kind, name, figure, faults=faults(figure) if strict() else [], **facts)


def folded(title: str, body: str) -> str:
    """HTML that shows its title, and its body after a click. Both are given as HTML."""
    style = "cursor:pointer;display:list-item"
    return f'<details><summary style="{style}">{title}</summary>{body}</details>'


def show(bundle: Mapping[str, object], **how: object) -> None:
    """Put an output under the current cell, as IPython's `display` does. Elsewhere, do nothing."""
    if in_notebook():
        from IPython.display import display

        display(bundle, raw=True, **how)
