"""Finding chapters: those that ship with the package, and a user's own."""

from collections.abc import Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The wheel carries the chapters inside the package. A checkout has them beside it.
FOLDER = _PACKAGE / "chapters" if (_PACKAGE / "chapters").is_dir() else _PACKAGE.parent / "chapters"


def bundled() -> list[Path]:
    """The notebooks that ship with the package, in order."""
    return sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))


def find(wanted: Sequence[str]) -> list[Path]:
    """Notebooks by number (14), name (rprop), path or folder. With none given, the whole book.

    A number or a name means the copy in the current folder, if there is one.
    """
    found = [notebook for one in wanted for notebook in _find(one)]
    return list(dict.fromkeys(found)) or bundled()


def notebooks_in(folder: Path) -> list[Path]:
    """The notebooks of a folder, in order, without the hidden ones and those in subfolders."""
    found = [
        path
        for path in sorted(folder.resolve().iterdir())
        if _is_notebook(path) and not path.name.startswith(".")
    ]
    if not found:
        raise ValueError(f"The folder {folder} holds no notebook.")
    return found


def _is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb" and path.is_file()


def _find(wanted: str) -> list[Path]:
    if _is_notebook(Path(wanted)):
        return [Path(wanted).resolve()]
    for chapter in bundled():
        number, name = chapter.stem.split("_", 1)
        if wanted.lower().replace("-", "_").zfill(2) in (number, name, chapter.stem) and wanted:
            copy = Path(chapter.name)
            return [copy.resolve() if copy.is_file() else chapter]
    if wanted and Path(wanted).is_dir():
        return notebooks_in(Path(wanted))
    names = ", ".join(chapter.stem for chapter in bundled())
    raise ValueError(
        f"There is no chapter {wanted!r}. Give the path of a notebook or a folder, "
        f"or one of {names}."
    )
