"""A chapter as a lecture: its question, what it shows, what it says about that, its take-aways."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from workbook.publishing.execute import Executed
from workbook.publishing.prose import Block, blocks

_PREDICT = re.compile(r"Predict[.:]\s*")
_EXERCISE = re.compile(r"Exercise\b[^.:]{0,12}[.:]")
_TAKE_AWAY = re.compile(r"take[- ]?aways?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Exhibit:
    """A figure, a lab or a claim, and the prose around its cell."""

    record: dict[str, Any]
    section: str
    before: list[str]
    prediction: str  # the question that the reader is asked first, if any
    after: list[str]


@dataclass(frozen=True)
class Outline:
    """A notebook need not have the book's shape: whatever it lacks is empty here."""

    title: str
    question: str
    introduction: list[str]
    exhibits: list[Exhibit]
    take_aways: list[str]


def outline(chapter: Executed) -> Outline:
    prose = blocks(chapter.notebook)
    title = next((block.text for block in prose if block.kind == "title"), chapter.path.stem)
    shown = chapter.records("figure", "lab", "claim")
    cells = [record["cell"] for record in shown]
    opening = _section(prose[1:] if prose and prose[0].kind == "title" else prose)
    opening = [block for block in opening if not cells or block.cell < cells[0]]
    question = next((block.text for block in opening if block.kind == "bold"), "")
    ends = [i for i, b in enumerate(prose) if b.kind == "heading" and _TAKE_AWAY.search(b.text)]
    return Outline(
        title,
        question,
        _lines([block for block in opening if block.text != question]),
        [_exhibit(record, cells, prose, title) for record in shown],
        [block.text for block in _section(prose[ends[-1] + 1 :])] if ends else [],
    )


def _exhibit(record: dict[str, Any], cells: list[int], prose: list[Block], title: str) -> Exhibit:
    here = record["cell"]
    last = max((cell for cell in cells if cell < here), default=-1)
    # Exhibits with no prose between them share the explanation that follows.
    resumes = min((block.cell for block in prose if block.cell > here), default=here)
    following = min((cell for cell in cells if cell > resumes), default=float("inf"))
    headings = [block.text for block in prose if _heads(block) and block.cell < here]
    before = _section([block for block in prose if last < block.cell < here][::-1])[::-1]
    before = [block for i, block in enumerate(before) if not _in_exercise(before[: i + 1])]
    asked = [block.text for block in before if _PREDICT.match(block.text)]
    after = takewhile(
        lambda block: not (_PREDICT.match(block.text) or _EXERCISE.match(block.text)),
        _section([block for block in prose if here < block.cell < following]),
    )
    return Exhibit(
        record,
        section=headings[-1] if headings else title,
        before=_lines([block for block in before if block.text not in asked]),
        prediction=_PREDICT.sub("", asked[-1], count=1) if asked else "",
        after=_lines(list(after)),
    )


def _heads(block: Block) -> bool:
    return block.kind in ("title", "heading")


def _section(prose: Sequence[Block]) -> list[Block]:
    """The blocks up to the next heading."""
    return list(takewhile(lambda block: not _heads(block), prose))


def _in_exercise(so_far: Sequence[Block]) -> bool:
    """An exercise runs from its first word to the end of its cell."""
    return any(_EXERCISE.match(b.text) for b in so_far if b.cell == so_far[-1].cell)


def _lines(prose: Sequence[Block]) -> list[str]:
    return [f"• {b.text}" if b.kind == "item" else b.text for b in prose if b.kind != "code"]
