"""Chromium, and a JupyterLab that `workbook start` has started.

def test_something(browser, server):
    name = server.write("tiny.ipynb", "1 + 1")  # or a chapter's file name
    with server.open(browser, name) as notebook:
        notebook.run_all()
        notebook.page.get_by_text("2").wait_for()
"""

import driver
import pytest


@pytest.fixture(scope="session")
def chromium_is_there(lacking, optional):
    optional("playwright.sync_api")
    if not driver.find_chromium():
        lacking("Chromium is not on the PATH")


# Not for the whole session: while Playwright runs, its event loop would disturb other tests.
@pytest.fixture(scope="module")
def browser(chromium_is_there):
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory, chromium_is_there):
    with driver.workbook_start(tmp_path_factory.mktemp("jupyter")) as server:
        yield server
