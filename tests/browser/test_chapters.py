"""The book in real Jupyter: the first chapter, a practice step, and a student's own file.

JupyterLab takes seconds to load. So it is loaded once, and each test opens a tab in it.
"""

from contextlib import ExitStack

import pytest
from driver import expect

import workbook as wb

pytestmark = pytest.mark.browser

SORTS = ["<b>", "$x_1$", "=1+1"]
ROWS = [f"{i % 3 * 4 + i % 5},5;{SORTS[i % 3]};{i * i % 17 if i % 10 else 999}" for i in range(60)]
TABLE = "\r\n".join(["Catch of the day", "Größe;sort;depth", *ROWS])


@pytest.fixture(scope="module")
def first_page(browser, server):
    """JupyterLab at the server's own address, and the notebook that it has opened there."""
    with server.open(browser, None) as notebook:
        yield notebook, notebook.path()


@pytest.fixture
def open_notebook(first_page):
    window, _ = first_page
    with ExitStack() as opened:
        yield lambda name: opened.enter_context(window.tab(name))


def work_through(notebook):
    """`tests/test_book.py` moves the controls of all other chapters, without a browser."""
    notebook.run_all()
    assert notebook.errors() == []
    assert notebook.labs()
    notebook.uncover()
    for name in notebook.labs():
        lab = notebook.lab(name)
        with lab.changing():
            lab.step()


@pytest.mark.notebook
def test_workbook_start_lands_on_the_welcome_chapter_whose_labs_answer(first_page, open_notebook):
    _, landed_on = first_page
    notebook = open_notebook(landed_on)
    notebook.page.get_by_role("heading", name="Welcome").wait_for()
    work_through(notebook)


@pytest.mark.notebook
def test_labs_answer_in_notebook_7_too(browser, server):
    with server.open(browser, "00_welcome.ipynb", app="notebook") as notebook:
        work_through(notebook)


def test_a_slip_is_named_and_new_numbers_come_with_no_kernel(server, open_notebook):
    cells = 'import workbook as wb\nwb.worked("adam")', 'wb.worked.practice("weight-update")'
    notebook = open_notebook(server.write("practice.ipynb", *cells))
    notebook.run_all()
    first, second = type(wb.worked)().practice("weight-update").steps[:2]
    card = notebook.page.locator(".wb-practice")
    expect(notebook.page.locator(".wb-worked math").first).to_be_visible()
    expect(card.get_by_text("The new weight is")).to_be_hidden()

    def reply_to(typed):
        card.get_by_label("Your answer").fill("")
        card.get_by_label("Your answer").press_sequentially(typed)
        card.get_by_label("Your answer").press("Enter")
        return card.get_by_role("status")

    expect(reply_to("a")).to_contain_text("Type one number")
    expect(reply_to(str(next(iter(first.slips.values()))))).to_contain_text("stepped uphill")
    expect(reply_to(str(first.answer).replace(".", ","))).to_contain_text("Right.")
    notebook.restart()
    card.get_by_role("button", name="New numbers").click()
    expect(reply_to(str(first.answer))).to_contain_text("Not right yet")
    expect(reply_to(str(second.answer))).to_contain_text("Right.")


def test_upload_a_file_correct_its_reading_and_see_a_result(open_notebook):
    notebook = open_notebook("15_your_own_data.ipynb")
    notebook.run_all()
    notebook.scroll_to("table = wb.upload()")
    page, box = notebook.page, notebook.page.locator(".wb-upload")
    expect(box).to_contain_text("342 patterns")
    expect(page.locator(".wb-upload-still")).to_be_hidden()

    def send(text):
        with page.expect_file_chooser() as chooser:
            box.get_by_role("button", name="Upload a table").click()
        file = {"name": "catch.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
        chooser.value.set_files(file)

    send("1,2\n" * 3_000_000)
    expect(box.get_by_role("alert")).to_contain_text("12.0 MB, which is too large")
    send("a;b")
    expect(box.get_by_role("alert")).to_contain_text("only a header")
    send(TABLE)
    expect(box).to_contain_text("60 patterns")
    box.get_by_label("Target", exact=True).select_option(label="sort")
    expect(box).to_contain_text("<b> (20)")
    box.get_by_text("Change how it is read", exact=True).click()
    box.get_by_label("Gap codes of depth").fill("999")
    box.get_by_label("Gap codes of depth").press("Enter")
    expect(box).to_contain_text("missing={'depth': [999]}")
    expect(box.get_by_role("row", name="depth numbers 6 0 to 16")).to_be_visible()
    box.get_by_label("Read Größe as").select_option(label="levels")
    expect(box).to_contain_text("levels=['Größe']")
    box.get_by_role("button", name="Run the study").click()
    expect(box).to_contain_text("Predicting sort in catch.csv (60 patterns): 30 runs")
    expect(box.get_by_role("img")).to_be_visible()
    for name in ("Größe", *(f"recall of {sort} (20)" for sort in SORTS)):
        expect(box).to_contain_text(name)

    notebook.scroll_to("result = wb.study(data")
    study = page.locator(".jp-Cell", has_text="result = wb.study(data")
    expect(study).to_contain_text("body_mass_g in penguins.csv (342 patterns)")
    notebook.scroll_to("table = wb.upload()")
    expect(page.locator(".wb-upload-still")).to_contain_text("catch.csv")  # what a save keeps

    notebook.run_all()  # the rest of the chapter now works on the upload
    assert notebook.errors() == []
    assert notebook.evaluate("len(result.data), result.data.target") == "(60, 'sort')"
    assert (
        notebook.evaluate("result.data.gappy, len(result.data.levels)")
        == "(frozenset({'depth'}), 1)"
    )
    notebook.scroll_to("result = wb.study(data")
    expect(study).to_contain_text("sort in catch.csv (60 patterns)")
