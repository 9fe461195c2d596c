"""The folder that a command writes to. It never loses a file that someone has changed."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from workbook.common.files import remove_drafts, write_whole


class Folder:
    """Remembers a checksum of each file that `command` wrote, and replaces only those files.

    Use it in a `with` block, which waits for any other command in the same folder. The checksums
    go into a ledger at its end. Until then each is noted in a journal *before* its file is
    written, so that after a crash the file is known for ours, whether it is the old or the new.
    """

    def __init__(self, path: Path, command: str, force: bool = False) -> None:
        if path.is_file():
            raise ValueError(f"{path} is a file. Name a folder for the {command}.")
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.force = path, force
        self.written: set[str] = set()
        self.kept: list[str] = []  # not written, as someone else's work is in the way
        self._ledger = path / f".workbook-{command}.json"
        self._journal = path / f".workbook-{command}.journal"
        self._lock = FileLock(path / ".workbook.lock")
        self._checksums: dict[str, str] = {}

    def __enter__(self) -> "Folder":
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another command in {self.path}", file=sys.stderr, flush=True)
            self._lock.acquire()
        try:
            # Without a sound ledger, every file counts as someone else's.
            with suppress(FileNotFoundError, ValueError, TypeError):
                self._checksums = dict(json.loads(self._ledger.read_bytes()))
            if self._journal.exists():
                self._recover()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        try:
            if kind is None:  # otherwise the journal stays, for the next command to read
                self._save_ledger()
        finally:
            self._lock.release()

    def known(self) -> list[str]:
        """The files that the command has written, now or earlier. Some may be gone or changed."""
        return sorted(self._checksums)

    def untouched(self, name: str) -> bool:
        """Whether this file is there, just as the command left it."""
        return name in self._checksums and checksum(self.path / name) == self._checksums[name]

    def write(self, name: str, content: bytes) -> None:
        file, new = self.path / name, sha256(content).hexdigest()
        same = checksum(file) == new
        taken = file.exists() or file.is_symlink()
        if taken and not (self.force or same or self.untouched(name)):
            if name not in self.kept:
                self.kept.append(name)
            return
        with self._journal.open("a", encoding="utf-8") as journal:
            print(json.dumps([name, new]), file=journal)
        if not same:
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.is_symlink():
                file.unlink()  # never write through a link into some other file
            write_whole(file, content)
        self._checksums[name] = new
        self.written.add(name)

    def remove_stale(self, wanted: Callable[[str], bool] = lambda name: False) -> None:
        """Delete what the command wrote at an earlier time only, unless it is changed or wanted."""
        for file in list(self.path.rglob("*")):
            name = file.relative_to(self.path).as_posix()
            earlier = name in self._checksums and name not in self.written
            if earlier and not wanted(name) and self.untouched(name):
                file.unlink()
                del self._checksums[name]

    def _recover(self) -> None:
        """Take over from a command that did not reach its end."""
        folders = {self.path}
        for line in self._journal.read_bytes().splitlines():
            with suppress(ValueError):  # the last line may be cut off
                name, noted = json.loads(line)
                folders.add((self.path / name).parent)
                if checksum(self.path / name) == noted:
                    self._checksums[name] = noted
        for folder in folders:
            remove_drafts(folder)
        self._save_ledger()

    def _save_ledger(self) -> None:
        self._journal.touch()
        write_whole(self._ledger, json.dumps(self._checksums, indent=0, sort_keys=True).encode())
        self._journal.unlink()


def checksum(file: Path) -> str | None:
    return sha256(file.read_bytes()).hexdigest() if file.is_file() else None
