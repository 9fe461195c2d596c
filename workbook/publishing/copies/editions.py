"""Which edition of a chapter a copy was made from. That tells a student's cells from the book's.

A folder remembers the editions that were put into it, as a checksum of each cell. The first
release kept no such record, so its checksums are in `first_release.json`.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from workbook.common.files import remove_drafts, write_whole

RECORD = ".workbook-editions.json"
FIRST_RELEASE = Path(__file__).with_name("first_release.json")
BOOK = "the book"


@dataclass(frozen=True)
class Edition:
    cells: list[str]  # "id:checksum" of each cell. A file that is no notebook is one cell.
    origin: str = field(default=BOOK, compare=False)  # or the path of a lecturer's folder

    @classmethod
    def of(cls, file: Path, origin: str = BOOK) -> Edition:
        if file.suffix.lower() != ".ipynb":
            return cls([f":{checksum(file.read_bytes())}"], origin)
        try:
            cells = json.loads(file.read_bytes())["cells"]
            return cls(
                [f"{c.get('id', '')}:{checksum(''.join(c['source']))}" for c in cells], origin
            )
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ValueError(f"{file} is not a Jupyter notebook.") from None

    @property
    def ids(self) -> set[str]:
        return {cell.split(":")[0] for cell in self.cells} - {""}

    @property
    def checksums(self) -> set[str]:
        return {cell.split(":")[1] for cell in self.cells}

    def likeness(self, other: Edition) -> int:
        """How many ids and texts the two share, less those of `self` that `other` lacks."""
        mine, theirs = self.ids | self.checksums, other.ids | other.checksums
        return len(mine & theirs) - len(mine - theirs)


class Record:
    """The editions of each file that a folder has had, the latest first."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.editions = _read(folder / RECORD)
        self._first_release = _read(FIRST_RELEASE)

    def base_of(self, name: str, *others: Edition) -> Edition | None:
        """The known edition that the folder's file is most like, if it is like any."""
        copy = Edition.of(self.folder / name)
        known = [*self.editions.get(name, []), *self._first_release.get(name, []), *others]
        if len(copy.cells) > 1:
            known = [edition for edition in known if edition.checksums & copy.checksums]
        return max(known, key=lambda edition: edition.likeness(copy), default=None)

    def note(self, name: str, edition: Edition) -> None:
        earlier = [other for other in self.editions.get(name, []) if other != edition]
        self.editions[name] = [edition, *earlier]
        plain = {name: [vars(e) for e in editions] for name, editions in self.editions.items()}
        write_whole(self.folder / RECORD, json.dumps(plain).encode())


@contextmanager
def writing_to(folder: Path) -> Iterator[Record]:
    """Wait for other commands in the folder, and clear away what a killed one has left."""
    with FileLock(folder / ".workbook.lock"):
        remove_drafts(folder)
        yield Record(folder)


def checksum(content: str | bytes) -> str:
    if isinstance(content, str):
        content = content.strip().encode(errors="replace")
    return sha256(content).hexdigest()[:10]


def _read(file: Path) -> dict[str, list[Edition]]:
    with suppress(FileNotFoundError, ValueError, TypeError, AttributeError):
        plain = json.loads(file.read_bytes())
        return {name: [Edition(**e) for e in editions] for name, editions in plain.items()}
    return {}
