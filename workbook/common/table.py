"""A small table of text that shows itself in a notebook and in a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any


@dataclass(frozen=True, repr=False)
class Table:
    """A title, rows of cells under a header, and notes. Every cell stays text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()

    def html(self) -> str:
        def line(tag: str, cells: Sequence[Any]) -> str:
            style = 'style="text-align:left"'
            return f"<tr>{''.join(f'<{tag} {style}>{as_html(c)}</{tag}>' for c in cells)}</tr>"

        title = f"<p><b>{as_html(self.title)}</b></p>" if self.title else ""
        body = "".join(line("td", row) for row in self.rows)
        table = f"<table><thead>{line('th', self.header)}</thead><tbody>{body}</tbody></table>"
        notes = "".join(f"<p>{as_html(note)}</p>" for note in self.notes)
        return f'<div class="tex2jax_ignore mathjax_ignore">{title}{table}{notes}</div>'

    def __repr__(self) -> str:
        rows = [[str(cell) for cell in row] for row in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([self.title, *lines, *self.notes]).strip("\n")

    def bundle(self) -> dict[str, str]:
        return {"text/html": self.html(), "text/plain": repr(self)}

    def _repr_html_(self) -> str:
        return self.html()


def as_html(text: Any) -> str:
    """Text as HTML. A dollar sign in a span of its own cannot open a formula in Jupyter."""
    return escape(str(text)).replace("$", "<span>$</span>")


def figures(value: float, digits: int = 3) -> str:
    """A number to a few significant figures, with no exponent between 0.0001 and 10 million."""
    if abs(value) == float("inf"):
        return "∞" if value > 0 else "−∞"
    plain = 10**digits - 0.5 <= abs(value) < 1e7
    return (
        (f"{value:,.0f}" if plain else f"{value + 0.0:.{digits}g}")
        .replace("e-0", "e-")
        .replace("e+0", "e")
        .replace("e+", "e")
        .replace("-", "−")
    )
