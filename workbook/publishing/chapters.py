"""Finding chapters, and copying them for a student."""

import shutil
from collections.abc import Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The wheel carries the chapters inside the package. A checkout has them beside it.
FOLDER = _PACKAGE / "chapters" if (_PACKAGE / "chapters").is_dir() else _PACKAGE.parent / "chapters"


def bundled() -> list[Path]:
    """The notebooks that ship with the package, in order."""
    return sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))


def find(wanted: Sequence[str]) -> list[Path]:
    """Notebooks by number (14), by name (rprop) or by path. With none given, the whole book."""
    return list(dict.fromkeys(map(_find, wanted))) or bundled()


def copy(folder: Path) -> tuple[list[str], list[str]]:
    """Copy the chapters that `folder` lacks. Returns their names, and those that differ there."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, different = [], []
    for chapter in sorted(path for path in FOLDER.iterdir() if path.suffix in (".ipynb", ".md")):
        target = folder / chapter.name
        if not target.exists() and not target.is_symlink():
            shutil.copyfile(chapter, target)
            copied.append(chapter.name)
        elif not target.is_file() or target.read_bytes() != chapter.read_bytes():
            different.append(chapter.name)
    return copied, different


def _find(wanted: str) -> Path:
    if Path(wanted).suffix.lower() == ".ipynb" and Path(wanted).is_file():
        return Path(wanted).resolve()
    for chapter in bundled():
        number, name = chapter.stem.split("_", 1)
        if wanted.lower().replace("-", "_").zfill(2) in (number, name, chapter.stem):
            return chapter
    names = ", ".join(chapter.stem for chapter in bundled())
    raise ValueError(f"There is no chapter {wanted!r}. Give a notebook's path, or one of {names}.")
