"""`workbook update`, on a small book of which a second edition appears."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from workbook.cli import main
from workbook.publishing import chapters
from workbook.publishing.copies import updating

NAME = "01_small.ipynb"
MINE = Path("mine", NAME)
FIRST = {
    "title": "md:# Small",
    "setup": "rate = 1",
    "gone": "md:A paragraph that the next edition drops.",
    "one": 'a = ...\n\nwb.check("one", a)',
    "two": 'b = ...\n\nwb.check("two", b)',
}
SECOND = {
    "title": "md:# Small, corrected",
    "setup": "rate = 2",
    "two": FIRST["two"],
    "fresh": "md:A new paragraph.",
    "one": FIRST["one"],
}


@pytest.fixture
def publish(tmp_path, monkeypatch, write_notebook, capsys):
    """The student has copied the first edition. This installs another."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(chapters, "FOLDER", tmp_path / "book")
    write_notebook(Path("book", NAME), **FIRST)
    main(["copy", "mine"])
    capsys.readouterr()
    return lambda cells, folder="book": write_notebook(Path(folder, NAME), **cells)


@pytest.fixture
def update(capsys):
    def run(*words):
        assert main(["update", "mine", *words]) == 0
        return capsys.readouterr().out

    return run


def edit(after=None, **sources):
    notebook = nbformat.read(MINE, 4)
    for cell in list(notebook.cells):
        cell.source = sources.get(cell.id, cell.source)
        place = notebook.cells.index(cell) + 1
        notebook.cells[place:place] = (after or {}).get(cell.id, [])
    nbformat.write(notebook, MINE)


def sources():
    return [cell.source for cell in nbformat.read(MINE, 4).cells]


def test_answers_and_added_cells_are_carried_over_and_the_old_file_is_kept(publish, update):
    result = new_code_cell("print(3)", outputs=[new_output("stream", text="3")])
    edit(
        one='a = (3\nwb.check("one", a)', after={"gone": [new_markdown_cell("Hm")], "one": [result]}
    )
    before = MINE.read_bytes()
    publish(SECOND)
    said = update()
    assert sources() == [
        *("# Small, corrected", "rate = 2", "Hm", FIRST["two"], "A new paragraph."),
        *('a = (3\nwb.check("one", a)', "print(3)"),
    ]
    assert nbformat.read(MINE, 4).cells[-1].outputs[0].text == "3"
    assert "1 answer and 2 cells" in said and "Not carried" not in said
    assert Path("mine/before-update", NAME).read_bytes() == before


def test_what_is_not_carried_over_is_named(publish, update):
    edit(setup="rate = 99", gone="My notes", two='b = 5\n\nwb.check("two", b)')
    publish(SECOND | {"two": 'c = ...\n\nwb.check("other", c)'})
    lost = [line for line in update().splitlines() if "Not carried over" in line]
    assert len(lost) == 3
    assert "rate = 99" in lost[0] and "My notes" in lost[1] and 'answer to "two"' in lost[2]
    assert MINE.read_bytes() == Path("book", NAME).read_bytes()


def test_a_corrected_exercise_replaces_a_blank_and_is_pointed_out_beside_an_answer(publish, update):
    edit(one="a = 1")
    publish({name: text.replace("...", "...  # in grams") for name, text in SECOND.items()})
    assert "Read the exercise again" in update()
    assert sources()[-1] == "a = 1" and "in grams" in sources()[2]


def test_an_answer_finds_its_exercise_under_another_id(publish, update):
    edit(one='a = 1\nwb.check("one", a)')
    publish({"title": FIRST["title"], "renamed": FIRST["one"]})
    update()
    assert sources() == ["# Small", 'a = 1\nwb.check("one", a)']


def test_a_notebook_whose_editor_dropped_the_ids(publish, update):
    edit(one='a = 1\nwb.check("one", a)', after={"one": [new_code_cell("a + 1")]})
    notebook = nbformat.read(MINE, 4)
    notebook.nbformat_minor = 4
    for cell in notebook.cells:
        del cell["id"]
    nbformat.write(notebook, MINE)
    publish(SECOND)
    update()
    assert len(sources()) == 6 and sources()[-2:] == ['a = 1\nwb.check("one", a)', "a + 1"]
    nbformat.validate(nbformat.read(MINE, 4))


def test_a_copy_of_the_present_edition_is_left_alone_whatever_was_edited(publish, update):
    for edition in (FIRST, SECOND):
        publish(edition)
        update()
        edit(setup="rate = 99", one="a = 1")
        before = MINE.read_bytes()
        assert "up to date" in update() and MINE.read_bytes() == before


def test_a_second_update_keeps_the_work_and_both_old_files(publish, update):
    edit(one="a = 1", after={"setup": [new_code_cell("mine")]})
    publish(SECOND)
    update()
    publish({name: text for name, text in SECOND.items() if name != "fresh"})
    update()
    assert sources() == ["# Small, corrected", "rate = 2", "mine", FIRST["two"], "a = 1"]
    assert len(list(Path("mine/before-update").iterdir())) == 2


def test_copy_and_start_mention_it_only_when_there_is_a_newer_edition(publish, update, capsys):
    def mentions():
        main(["copy", "mine"])
        return "workbook update mine" in capsys.readouterr().out

    edit(one="a = 1", setup="rate = 99")
    assert not mentions()
    publish(SECOND)
    assert mentions()
    update()
    assert not mentions()


def test_a_lecturers_folder_brings_its_files_and_is_not_undone(publish, update, write_notebook):
    edit(one="a = 1")
    publish(SECOND, "course")
    write_notebook("course/extra.ipynb", 'wb.read_table("data/fish.csv")')
    Path("course/data").mkdir()
    Path("course/data/fish.csv").write_text("a,b")
    Path("course/marks.csv").write_text("private")
    update("--from", "course")
    assert Path("mine/data/fish.csv").is_file() and not Path("mine/marks.csv").exists()
    assert "--from" in update()
    assert sources()[0] == "# Small, corrected" and sources()[-1] == "a = 1"


def test_a_downloaded_notebook_of_an_unknown_edition_loses_nothing(publish, update):
    Path("mine/.workbook-editions.json").unlink()
    edit(one="a = 1", after={"one": [new_code_cell("mine")]})
    publish(SECOND)
    assert "rate = 1" in update()
    assert {"a = 1", "mine", "rate = 2"} <= set(sources())


@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_loses_nothing(publish, update, monkeypatch, failing):
    edit(one="a = 1")
    before, writes, write = MINE.read_bytes(), [], updating.write_whole
    publish(SECOND)

    def write_or_fail(path, content):
        writes.append(path)
        if len(writes) == failing:
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(updating, "write_whole", write_or_fail)
    assert main(["update", "mine"]) == 2 and MINE.read_bytes() == before
    update()
    assert sources()[-1] == "a = 1" and len(list(Path("mine/before-update").iterdir())) == 1


def test_a_damaged_notebook_is_named_and_left(publish, update):
    MINE.write_bytes(b"{ my work")
    publish(SECOND)
    assert "cannot be read" in update() and MINE.read_bytes() == b"{ my work"


@pytest.mark.parametrize("words", ["nowhere", "book", "mine --from nowhere", "mine --from ."])
def test_a_wrong_folder_gets_one_line(publish, capsys, words):
    assert main(["update", *words.split()]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
