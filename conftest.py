"""Settings shared by the tests and by the kernels that they start."""

import importlib
import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

# Kernels inherit this: a broken lab or an overturned claim then raises, and so fails its cell.
os.environ["WORKBOOK_STRICT"] = "1"
# Each core runs tests of its own, so the idle threads of BLAS and OpenMP would only take its time.
os.environ.setdefault("OMP_NUM_THREADS", "1")

STARTUP = Path(__file__).parent / "tests" / "startup"
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.getenv("PYTHONPATH")]))
runpy.run_path(str(STARTUP / "sitecustomize.py"))

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # Not at the top of the file: NumPy reads OMP_NUM_THREADS when it is first imported.
    from workbook.publishing.start_up import skip_the_iri_grammar

    skip_the_iri_grammar()


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One worker more than cores, since a test often waits for a kernel or a browser."""
    return (yield) + 1


@pytest.fixture(scope="session")
def lacking():
    """Skip a test that lacks an optional tool. In CI nothing is optional, so it fails."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def optional(lacking):
    """Import an oracle or another optional package."""

    def load(name):
        try:
            return importlib.import_module(name)
        except ImportError:
            lacking(f"{name} is not installed: see the extras in pyproject.toml")

    return load


@pytest.fixture
def metrics(optional):
    return optional("sklearn.metrics")


@pytest.fixture
def marker(optional):
    """The steps that nbgrader loads."""
    optional("nbgrader")
    return importlib.import_module("workbook.publishing.course.marker")


@pytest.fixture
def shown(monkeypatch):
    """The outputs that a notebook's cell would get, with a student's settings."""
    from workbook.teaching import records

    outputs = []
    monkeypatch.setenv("WORKBOOK_STRICT", "0")
    monkeypatch.setattr(records, "in_notebook", lambda: True)
    monkeypatch.setattr(records, "show", outputs.append)
    return outputs


@pytest.fixture
def pdflatex(lacking):
    """Compiles a LaTeX file, and gives the text of each page as one line."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        lacking("pdflatex or pdftotext is not installed")

    def pages(file):
        how = {"cwd": file.parent, "capture_output": True, "stdin": subprocess.DEVNULL}
        done = subprocess.run(["pdflatex", "-halt-on-error", file.name], **how)
        assert done.returncode == 0, done.stdout[-800:]
        text = subprocess.run(["pdftotext", "-layout", f"{file.stem}.pdf", "-"], **how).stdout
        return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]

    return pages
