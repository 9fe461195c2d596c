"""Small notebooks, and the chapters as they were first released."""

import subprocess
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "6e5ccca"


@pytest.fixture
def write_notebook():
    """A text that starts with "md:" is Markdown, and one that starts with "hidden:" is tagged."""

    def write(path, *texts, **by_id):
        cells = []
        for id, text in [*((f"cell{i}", text) for i, text in enumerate(texts)), *by_id.items()]:
            prose = text.startswith("md:")
            make = nbformat.v4.new_markdown_cell if prose else nbformat.v4.new_code_cell
            cells.append(make(text.removeprefix("md:").removeprefix("hidden:"), id=id))
            if text.startswith("hidden:"):
                cells[-1].metadata.tags = ["solution"]
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        return Path(path)

    return write


@pytest.fixture(scope="session")
def released():
    """The files that `workbook copy` gave in the first release, by name."""

    def git(*words):
        return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=True).stdout

    try:
        names = git("ls-tree", "--name-only", f"{FIRST_RELEASE}:chapters").decode().split()
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("the project's history is not here")
    return {name: git("show", f"{FIRST_RELEASE}:chapters/{name}") for name in names}
