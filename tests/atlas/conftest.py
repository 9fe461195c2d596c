import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Where finished cells wait: never the user's own cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "workbook" / "atlas"
