"""The upload control without a browser. tests/browser/test_upload.py has the real thing."""

import datetime
import io

import pytest

import workbook as wb
from workbook.own_data import upload

TABLE = "<b>,kind,y\n" + "".join(f"{i % 7},{'ab'[i % 2]},{i * i % 11}.5\n" for i in range(20))


@pytest.fixture(autouse=True)
def nothing_uploaded(monkeypatch):
    monkeypatch.setattr(upload, "_last", [])


def send(control, text):
    content, when = memoryview(text.encode()), datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    file = {"name": "<i>.csv", "type": "", "size": len(content), "last_modified": when}
    control.chooser.value = (file | {"content": content},)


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
