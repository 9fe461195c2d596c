import pytest

from workbook.teaching import records


@pytest.fixture
def shown(monkeypatch):
    """The outputs that a notebook's cell would get, with a student's settings."""
    outputs = []
    monkeypatch.setenv("WORKBOOK_STRICT", "0")
    monkeypatch.setattr(records, "in_notebook", lambda: True)
    monkeypatch.setattr(records, "show", outputs.append)
    return outputs
