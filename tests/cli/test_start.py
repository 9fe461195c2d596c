"""`workbook copy` and `workbook start`. The browser tests start the real JupyterLab."""

from pathlib import Path

import pytest

from workbook.cli import main
from workbook.publishing import chapters

WELCOME = "00_welcome.ipynb"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def launched(monkeypatch):
    """The arguments that JupyterLab gets."""
    given = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", given.extend)
    return given


def test_copy_gives_every_chapter():
    assert main(["copy", "my course/wöche 1"]) == 0
    assert chapters.bundled()
    for chapter in chapters.bundled():
        assert Path("my course/wöche 1", chapter.name).read_bytes() == chapter.read_bytes()


def test_copy_adds_what_is_missing_and_keeps_and_names_what_differs(capsys):
    main(["copy", "book"])
    Path("book", WELCOME).write_bytes(b"my answers")
    Path("book/14_rprop.ipynb").unlink()
    capsys.readouterr()
    assert main(["copy", "book"]) == 0
    assert Path("book", WELCOME).read_bytes() == b"my answers"
    assert Path("book/14_rprop.ipynb").is_file()
    said = capsys.readouterr().out
    assert WELCOME in said and "01_network" not in said


@pytest.mark.parametrize(
    "words, folder, flags",
    [
        ("", "my-workbook", ""),
        ("book --no-browser", "book", "--no-browser"),
        ("--no-browser book", "book", "--no-browser"),
        ("--port 8899", "my-workbook", "--port 8899"),
        ("--port 8899 book --no-browser", "book", "--port 8899 --no-browser"),
        ("--port=8899 book", "book", "--port=8899"),
    ],
)
def test_start_opens_the_first_page_and_passes_flags_on(launched, words, folder, flags):
    assert main(["start", *words.split()]) == 0
    assert [path.name for path in Path().iterdir()] == [folder]
    assert Path(folder, WELCOME).is_file()
    assert launched == [
        f"--ServerApp.root_dir={Path(folder).resolve()}",
        f"--LabApp.default_url=/lab/tree/{WELCOME}",
        *flags.split(),
    ]


@pytest.mark.parametrize(
    "words, cause",
    [
        ("copy notes.txt", "is a file"),
        ("start notes.txt", "is a file"),
        ("copy notes.txt/book", "notes.txt"),
        ("start my course", "one folder"),
    ],
)
def test_a_bad_folder_gets_one_line(launched, capsys, words, cause):
    Path("notes.txt").write_bytes(b"mine")
    assert main(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not launched
    assert Path("notes.txt").read_bytes() == b"mine"


@pytest.mark.parametrize("words", ["", "begin", "copy", "copy book --port=8899"])
def test_a_bad_command_gets_one_line(capsys, words):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert "--help" in line and not list(Path().iterdir())
