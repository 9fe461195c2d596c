"""Showing the library's real source in a chapter, so that the two cannot drift apart."""

import inspect
import textwrap
from dataclasses import dataclass
from typing import Any

from workbook.common.table import as_html


@dataclass(frozen=True, repr=False)
class Source:
    code: str
    note: str = ""

    def __repr__(self) -> str:
        return f"{self.code}\n{self.note}".strip()

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code.rstrip()}\n```\n\n{as_html(self.note)}".strip()


def source(*things: Any) -> Source:
    """The source of functions, methods or classes."""
    return Source("\n".join(textwrap.dedent(inspect.getsource(thing)) for thing in things))
