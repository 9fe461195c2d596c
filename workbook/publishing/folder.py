"""The folder that a command writes to. It never loses a file that someone has changed."""

import json
from hashlib import sha256
from pathlib import Path


class Folder:
    """Remembers a checksum of each file that `command` wrote, and replaces only those files."""

    def __init__(self, path: Path, command: str, force: bool = False) -> None:
        if path.is_file():
            raise ValueError(f"{path} is a file. Name a folder for the {command}.")
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.force = path, force
        self.written: set[str] = set()
        self.kept: list[str] = []  # not written, as someone else's work is in the way
        self._ledger = path / f".workbook-{command}.json"
        try:
            self._checksums = dict(json.loads(self._ledger.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self._checksums = {}  # then every file counts as someone else's

    def __enter__(self) -> "Folder":
        return self

    def __exit__(self, *error: object) -> None:
        self._ledger.write_text(json.dumps(self._checksums, indent=0, sort_keys=True), "utf-8")

    def untouched(self, name: str) -> bool:
        """Whether this file is there, just as the command left it."""
        file = self.path / name
        return file.is_file() and sha256(file.read_bytes()).hexdigest() == self._checksums.get(name)

    def write(self, name: str, content: bytes) -> None:
        file = self.path / name
        taken = file.exists() or file.is_symlink()
        if taken and not (self.force or self.untouched(name) or _holds(file, content)):
            self.kept.append(name)
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)  # never write through a link into some other file
        file.write_bytes(content)
        self._checksums[name] = sha256(content).hexdigest()
        self.written.add(name)

    def remove_stale(self) -> None:
        """Delete what the command wrote at an earlier time only, unless it has been changed."""
        for file in list(self.path.rglob("*")):
            name = file.relative_to(self.path).as_posix()
            if name in self._checksums and name not in self.written and self.untouched(name):
                file.unlink()
                del self._checksums[name]


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content
