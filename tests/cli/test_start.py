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


@pytest.mark.parametrize("folder", ["my-workbook", "week 1"])
def test_start_inside_my_copy_opens_that_copy(launched, monkeypatch, folder):
    main(["copy", folder])
    monkeypatch.chdir(folder)
    Path(".workbook-editions.json").unlink()  # the first release wrote none
    assert main(["start"]) == 0
    assert launched[0] == f"--ServerApp.root_dir={Path.cwd()}"
    assert not Path("my-workbook").exists()


def test_one_downloaded_chapter_does_not_make_a_folder_my_copy(launched):
    Path(WELCOME).write_bytes(chapters.bundled()[0].read_bytes())
    main(["start"])
    assert launched[0] == f"--ServerApp.root_dir={Path('my-workbook').resolve()}"


def test_copy_mends_what_a_killed_copy_left():
    whole = chapters.bundled()[0].read_bytes()
    Path("book").mkdir()
    Path("book", WELCOME).write_bytes(whole[: len(whole) // 3])
    Path("book/.0123456789abcdef.part").write_bytes(b"{")
    assert main(["copy", "book"]) == 0
    assert Path("book", WELCOME).read_bytes() == whole and not list(Path("book").glob("*.part"))


def test_copy_on_a_full_disk_leaves_no_piece_of_a_notebook(monkeypatch):
    written = []

    def fsync(file):
        written.append(file)
        if len(written) == 4:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    assert main(["copy", "book"]) == 2
    assert [file.name for file in Path("book").glob("[!.]*")] == [WELCOME]


def test_a_chapter_is_a_number_a_name_a_path_or_a_folder():
    rprop = chapters.FOLDER / "14_rprop.ipynb"
    assert chapters.find(["14", "rprop"]) == [rprop]
    main(["copy", "course"])
    Path("course/.hidden.ipynb").touch()
    assert [path.name for path in chapters.find(["course"])] == [c.name for c in chapters.bundled()]
    Path(rprop.name).touch()
    assert chapters.find(["14"]) == [Path(rprop.name).resolve()]
    Path("empty").mkdir()
    with pytest.raises(ValueError, match="holds no notebook"):
        chapters.find(["empty"])
