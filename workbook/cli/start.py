"""`workbook start` and `workbook copy`: getting the chapters in front of a student."""

from argparse import Namespace
from collections.abc import Container
from itertools import pairwise
from pathlib import Path
from typing import Any

from workbook.publishing import chapters

FOLDER = "my-workbook"


def add_to(commands: Any) -> None:
    about = "copy missing chapters into DIR and open JupyterLab; other flags go to JupyterLab"
    parser = commands.add_parser("start", help=about, description=about, allow_abbrev=False)
    parser.add_argument("folder", metavar="DIR", nargs="?", help=f"by default {FOLDER}")
    parser.set_defaults(run=start)

    about = "copy missing chapters into DIR; nothing is overwritten"
    parser = commands.add_parser("copy", help=about, description=about)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.set_defaults(run=copy)


def copy(options: Namespace) -> int:
    if options.folder.is_file():
        raise ValueError(f"{options.folder} is a file. Name a folder for the chapters.")
    copied, different = chapters.copy(options.folder)
    print(f"Copied {len(copied)} files to {options.folder}.", flush=True)
    if different:
        print(
            f"These differ from the shipped ones, and are left as they are: {', '.join(different)}"
        )
        print("To get a fresh one, rename yours and run this command again.", flush=True)
    return 0


def start(options: Namespace) -> int:
    from jupyterlab.labapp import LabApp

    folder, flags = _folder_and_flags(options.words, LabApp.flags)
    copy(Namespace(folder=folder))
    first = f"--LabApp.default_url=/lab/tree/{chapters.bundled()[0].name}"
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}", first, *flags])
    return 0


def _folder_and_flags(words: list[str], switches: Container[str]) -> tuple[Path, list[str]]:
    """argparse would take 8888 in `--port 8888` for DIR. Of the flags, `switches` take no value."""
    folders: list[str] = []
    flags: list[str] = []
    for before, word in pairwise(["", *words]):
        value = before.startswith("-") and "=" not in before and before.lstrip("-") not in switches
        (flags if value or word.startswith("-") else folders).append(word)
    if len(folders) > 1:
        raise ValueError(f"Name one folder, not {folders}. Put a name with spaces in quotes.")
    return Path(folders[0] if folders else FOLDER), flags
