"""A student's own file, through the last chapter in real JupyterLab."""

import pytest
from driver import expect

pytestmark = pytest.mark.browser

SORTS = ["<b>", "$x_1$", "=1+1"]
ROWS = [f"{i % 3 * 4 + i % 5},5;{SORTS[i % 3]};{i * i % 17}" for i in range(60)]
TABLE = "\r\n".join(["Catch of the day", "Größe;sort;depth", *ROWS])


def test_upload_a_file_pick_the_target_and_see_a_result(open_notebook):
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

    send("a;b")
    expect(box.get_by_role("alert")).to_contain_text("only a header")
    send(TABLE)
    expect(box).to_contain_text("60 patterns")
    box.get_by_role("combobox").select_option(label="sort")
    expect(box).to_contain_text("<b> (20)")
    box.get_by_role("button", name="Run the study").click()
    expect(box).to_contain_text("Predicting sort: 30 runs")
    expect(box.get_by_role("img")).to_be_visible()
    for name in ("Größe", *(f"recall of {sort}" for sort in SORTS)):
        expect(box).to_contain_text(name)

    notebook.run_all()  # the rest of the chapter now works on the upload
    assert notebook.errors() == []
    assert notebook.evaluate("len(result.data), result.data.target") == "(60, 'sort')"
