"""The upload control without a browser. tests/browser/test_upload.py has the real thing."""

import datetime
import html
import io
import re
from types import SimpleNamespace

import pandas as pd
import pytest

import workbook as wb
from workbook.teaching import widget_versions
from workbook.teaching.upload import control as upload

TABLE = "<b>,kind,y\n" + "".join(f"{i % 7},{'ab'[i % 2]},{i * i % 11}.5\n" for i in range(20))


@pytest.fixture(autouse=True)
def nothing_uploaded(monkeypatch):
    monkeypatch.setattr(upload, "_last", [])


def send(control, text):
    content = text.encode() if isinstance(text, str) else text
    content, when = memoryview(content), datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    file = {"name": "<i>.csv", "type": "", "size": len(content), "last_modified": when}
    if widget_versions.IS_7:
        control.chooser.set_trait("value", {file["name"]: {"metadata": file, "content": content}})
    else:
        control.chooser.value = (file | {"content": content},)


def test_a_button_of_ipywidgets_7_gives_its_file(monkeypatch):
    monkeypatch.setattr(widget_versions, "IS_7", True)
    button = SimpleNamespace(value={"t.csv": {"metadata": {}, "content": TABLE.encode()}})
    file = widget_versions.uploaded_file(button)
    assert file == {"name": "t.csv", "content": TABLE.encode()}
    assert wb.read_table(button, "y") == wb.read_table(file, "y")


def test_the_penguins_stand_in_until_a_file_comes():
    control = wb.upload()
    assert control.data == wb.datasets.penguins("body_mass_g")
    send(control, TABLE)
    assert (control.data.inputs, control.data.target) == (("<b>", "kind"), "y")
    assert "&lt;i&gt;.csv" in control.reading.value


def test_another_target_is_read_and_clears_the_old_result():
    send(control := wb.upload(), TABLE)
    control.button.click()
    assert "Predicting y" in control.result.value
    control.target.value = "kind"
    assert control.data.classes == ("a", "b") and control.result.value == ""


def test_running_the_cell_again_keeps_file_and_target_and_takes_options():
    send(control := wb.upload(), TABLE)
    control.target.value = "kind"
    data = wb.upload(missing=[6]).data
    assert (data.target, data.gappy) == ("kind", {"<b>"})


def test_a_bad_file_leaves_nothing_of_the_last_one():
    send(control := wb.upload(), "a,b\n")
    assert 'role="alert"' in control.reading.value
    assert control.button.disabled and not control.target.options
    with pytest.raises(ValueError, match="only a header"):
        _ = control.data
    send(control, TABLE)
    assert len(control.data) == 20 and not control.button.disabled


def test_a_named_table(tmp_path):
    (path := tmp_path / "t.csv").write_text(TABLE, encoding="utf-8")
    assert wb.upload(path, " KIND").data.target == "kind"
    assert wb.upload(io.StringIO(TABLE)).data.target == "y"
    assert "absent.csv" in wb.upload(tmp_path / "absent.csv").reading.value


def row(control, name):
    return next(row for row in control.editor.rows if row.name == name)


def by_the_call(control):
    """What the line of code under the summary gives."""
    line = html.unescape(re.search("<code>(.*)</code>", control.call.value)[1])
    return eval(line.replace("'<i>.csv'", "file"), {"wb": wb, "file": control.file})


def test_the_editor_changes_the_reading_and_shows_the_call():
    send(control := wb.upload(missing=[5]), TABLE)
    assert [r.role.value for r in control.editor.rows[:3]] == ["numbers", "levels", "target"]
    row(control, "<b>").gaps.value = "0, 6"
    assert sum(pd.isna(control.data.x[:, 0])) == 8 and control.data == by_the_call(control)
    row(control, "<b>").role.value = "levels"
    assert control.data.levels["<b>"] == ("1", "2", "3", "4")
    row(control, "kind").role.value = "left out"
    assert control.data.inputs == ("<b>",) and control.data == by_the_call(control)
    row(control, "kind").role.value = "target"
    assert (control.data.inputs, control.target.value) == (("<b>", "y"), "kind")
    assert control.data == by_the_call(control)


def test_the_editor_mends_what_could_not_be_read():
    send(control := wb.upload(), f"a,b,c\n{TABLE}".replace("kind", "Größe").encode("cp1252"))
    assert "encoding=" in control.reading.value
    control.editor.menus["encoding"].value = "cp1252"
    control.editor.menus["header"].value = 2
    assert (control.data.inputs, control.data.target) == (("<b>", "Größe"), "y")


def test_the_editor_offers_the_sheets_and_pages_a_wide_table():
    wide = pd.DataFrame({f"c{j}": [(i * j) % 7 + 0.5 for i in range(9)] for j in range(1, 21)})
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as book:
        pd.read_csv(io.StringIO(TABLE)).to_excel(book, sheet_name="first", index=False)
        wide.to_excel(book, sheet_name="wide", index=False)
    send(control := wb.upload(), file.getvalue())
    control.editor.menus["sheet"].value = "wide"
    control.editor.page.index = 1
    row(control, "c17").role.value = "left out"
    assert control.data.target == "c20" and "c17" not in control.data.inputs


def test_choices_do_not_spoil_the_next_file():
    send(control := wb.upload(levels=["kind"]), TABLE)
    row(control, "<b>").gaps.value = "1"
    control.editor.menus["header"].value = 1
    send(control, "A title\n" + TABLE.replace("kind", "sort"))
    assert control.data == wb.read_table(control.file, "y")


def test_a_named_file_keeps_choices_and_uploads_until_the_call_is_edited(tmp_path):
    (path := tmp_path / "t.csv").write_text(TABLE, encoding="utf-8")
    wb.upload(f"{path}", "y").target.value = "kind"
    assert (control := wb.upload(f"{path.parent}/t.csv", "y")).data.target == "kind"
    send(control, TABLE.replace("<b>", "c"))
    assert wb.upload(str(path), "y").data.inputs[0] == "c"
    assert wb.upload(str(path), "c").data.target == "c"


def test_a_last_column_of_comments_is_not_the_first_target():
    lines = TABLE.splitlines()
    send(control := wb.upload(), "\n".join(f"{line},remark {i}" for i, line in enumerate(lines)))
    assert control.data.target == "y"


def test_the_saved_summary_follows_the_upload(monkeypatch):
    shown = []
    monkeypatch.setattr(upload.records, "show", lambda bundle, **how: shown.append((bundle, how)))
    control = wb.upload()
    first = shown[-1][1]
    send(control, TABLE)
    bundle, how = shown[-1]
    assert how == {"display_id": first["display_id"], "update": True} and not first["update"]
    assert "&lt;i&gt;.csv" in bundle["text/html"] and "penguins" not in str(bundle)
    control.stamp()
    assert shown[-1][0]["text/plain"] == "The table is y in <i>.csv (20 patterns)."


def test_a_gap_code_may_have_a_decimal_comma():
    lines = [f"{['9', '-99,9', '1,5', '2,5'][i % 4]};{i * i % 11},5" for i in range(20)]
    send(control := wb.upload(), "\n".join(["a;y", *lines]))
    for typed in ("-99,9", "-99,90", "777, -99,9"):
        row(control, "a").gaps.value = typed
        assert set(pd.Series(control.data.x[:, 0]).dropna()) == {9, 1.5, 2.5}
    assert row(control, "a").gaps.value == "777; -99,9"


def test_the_sheet_that_is_shown_is_the_one_that_is_read():
    frame = pd.read_csv(io.StringIO(TABLE))
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as book:
        frame[:12].to_excel(book, sheet_name="small", index=False)
        frame.assign(y=frame.y + 100).to_excel(book, sheet_name="large", index=False)
    send(control := wb.upload(), file.getvalue())
    assert control.editor.menus["sheet"].value == "large" and len(control.data) == 20
    assert "100.5" in row(control, "y").values.value and control.data == by_the_call(control)


WITH_IDS = "id,a,b,kind,y\n" + "".join(
    f"{i + 1},{i % 7},{i * 3 % 5},{'ab'[i % 2]},{i * i % 4}\n" for i in range(20)
)


@pytest.mark.parametrize("for_a_moment", ["id", "b"])
def test_a_column_that_was_the_target_for_a_moment_stays_out(for_a_moment):
    send(control := wb.upload(), WITH_IDS)
    row(control, "b").role.value = "left out"
    control.target.value = for_a_moment
    control.target.value = "y"
    assert control.data.inputs == ("a", "kind")


def test_the_targets_row_says_what_it_holds():
    send(control := wb.upload(), WITH_IDS)
    for role, task in [("numbers", "numbers"), ("levels", "classes")]:
        row(control, "y").role.value = role
        assert (control.data.target, control.data.task) == ("y", task)


def test_a_corrected_file_keeps_the_choices():
    send(control := wb.upload(), WITH_IDS)
    row(control, "b").role.value = "left out"
    row(control, "a").gaps.value = "6"
    send(control, WITH_IDS + "21,6,1,a,0\n")
    assert (len(control.data), control.data.inputs) == (21, ("a", "kind"))
    assert control.data.gappy == {"a"}


def test_the_editor_says_how_the_rows_are_related():
    send(control := wb.upload(), WITH_IDS)
    row(control, "a").role.value = "groups"
    assert "groups that it has not seen" in control.reading.value and "a" not in control.data.inputs
    row(control, "id").role.value = "time"
    assert "latest rows" in control.reading.value and "groups" not in control.options
    control.editor.relation.value = "independent"
    assert "at random" in control.reading.value and "groups=False" in control.call.value
    assert control.data == by_the_call(control)


def test_an_interrupted_study_leaves_no_bar(monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(upload, "study", interrupted)
    (control := wb.upload()).button.click()
    assert "interrupted" in control.result.value and "<progress" not in control.result.value
