"""Carrying a student's answers and added cells over into a new edition of a notebook."""

import copy
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from nbformat import NotebookNode

from workbook.publishing.copies.editions import Edition, checksum
from workbook.publishing.statements import has_a_blank, parse

# A pattern and no parser, since a student's cell may have a syntax error.
CHECK = re.compile(r"""^[^#\n]*\b(?:wb|workbook)\.check\(\s*["']?([\w.-]+)""", re.MULTILINE)


@dataclass
class Merged:
    cells: list[NotebookNode]
    answers: int = 0  # carried over
    added: int = 0
    notes: list[str] = field(default_factory=list)


def merge(old: list[NotebookNode], base: Edition, new: list[NotebookNode]) -> Merged:
    """The `new` cells, with the work in `old`, which began as a copy of `base`."""
    merged = Merged(copy.deepcopy(new))
    places = _places(old, new)
    old_ids = {cell.get("id") for cell in old}
    # The book's cells that are there under another id, or in a format without ids.
    moved = {entry.split(":")[1] for entry in base.cells if entry.split(":")[0] not in old_ids}
    following: dict[int, list[NotebookNode]] = defaultdict(list)
    anchor = -1
    for number, cell in enumerate(old):
        place = places.get(number)
        anchor = anchor if place is None else place
        text = checksum(cell.source)
        untouched = f"{cell.get('id', '')}:{text}" in base.cells or text in moved
        same = place is not None and text == checksum(new[place].source)
        if untouched or same or not cell.source.strip():
            continue
        if place is not None and is_answer(new[place]):
            merged.cells[place] = _answer(cell, new[place])
            merged.answers += 1
            if base.cells and checksum(new[place].source) not in base.checksums:
                merged.notes.append(
                    f"Your answer to {_name(cell)} is carried over, but the book's cell has "
                    "changed. Read the exercise again."
                )
        elif place is not None and not base.cells:
            merged.notes.append(f"Replaced, with any change of yours: {_name(cell)}.")
        elif cell.get("id") in base.ids or place is not None:
            what = "answer to" if CHECK.search(cell.source) else "change to"
            merged.notes.append(f"Not carried over: your {what} {_name(cell)}, cell {number + 1}.")
        else:
            following[anchor].append(cell)
            merged.added += 1
    cells = list(following[-1])
    for place, cell in enumerate(merged.cells):
        cells += [cell, *following[place]]
    merged.cells = cells
    return merged


def is_answer(cell: NotebookNode) -> bool:
    """Whether a student is meant to write in this cell of a fresh notebook."""
    if "nbgrader" in cell.metadata:
        return bool(cell.metadata.nbgrader.get("solution"))
    if cell.cell_type == "code":
        with suppress(SyntaxError):
            return bool(CHECK.search(cell.source)) or has_a_blank(parse(cell.source))
    return False


def _places(old: list[NotebookNode], new: list[NotebookNode]) -> dict[int, int]:
    """For each old cell that has one, the index of its counterpart among the new cells."""
    places: dict[int, int] = {}
    for key in (_id_and_exercise, _exercise, _id, _text):  # the surest sign first
        free = {key(cell): place for place, cell in enumerate(new) if place not in places.values()}
        for number, cell in enumerate(old):
            if number not in places and key(cell) and key(cell) in free:
                exercises = {_exercise(cell), _exercise(new[free[key(cell)]])} - {""}
                if len(exercises) < 2:  # an answer never lands in another exercise
                    places[number] = free.pop(key(cell))
    return places


def _id(cell: NotebookNode) -> str:
    return cell.get("id", "")


def _exercise(cell: NotebookNode) -> str:
    found = CHECK.search(cell.source) if cell.cell_type == "code" else None
    return found[1] if found else ""


def _id_and_exercise(cell: NotebookNode) -> str:
    return f"{_id(cell)} {_exercise(cell)}" if _id(cell) else ""


def _text(cell: NotebookNode) -> str:
    return cell.source.strip()


def _answer(cell: NotebookNode, place: NotebookNode) -> NotebookNode:
    answer = copy.deepcopy(cell)
    answer.metadata = place.metadata
    if "id" in place:
        answer.id = place.id
    return answer


def _name(cell: NotebookNode) -> str:
    first_line = cell.source.strip().split("\n")[0]
    return f'"{_exercise(cell) or first_line[:50]}"'
