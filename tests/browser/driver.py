"""Driving real JupyterLab in Chromium, for the browser tests and for benchmarks/labs.py."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat

LAPTOP = {"width": 1366, "height": 768}
PATIENCE = 180  # seconds; generous, as a busy machine must not fail a test
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
QUIET = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LanguageServerManager.autodetect=False",
]
PANEL = "window.jupyterapp.shell.currentWidget"
RECORD = "application/vnd.workbook+json"


def find_chromium():
    """The headless shell comes first: it opens a page with a tenth of the work."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)
        yield browser
        browser.close()


def expect(locator):
    """Playwright's assertions, imported late so that the tests can skip where it is lacking."""
    from playwright.sync_api import expect

    expect.set_options(timeout=1000 * PATIENCE)
    return expect(locator)


@contextmanager
def workbook_start(home):
    """Run `workbook start` on loopback, with all its files and settings under `home`."""
    folder, token = home / "my-workbook", secrets.token_hex(16)
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | {name: str(home / name.lower()) for name in places}
    env |= {"JUPYTER_TOKEN": token, "WORKBOOK_STRICT": "0"}  # as a student has it
    settings = Path(env["JUPYTER_CONFIG_DIR"], "lab", "user-settings", "@jupyterlab")
    (settings / "apputils-extension").mkdir(parents=True)
    for name, chosen in {
        "notification": {"fetchNews": "false", "checkForUpdates": False},
        "themes": {"adaptive-theme": True},  # follow the browser's light or dark
    }.items():
        file = settings / "apputils-extension" / f"{name}.jupyterlab-settings"
        file.write_text(json.dumps(chosen), encoding="utf-8")
    command = [sys.executable, "-m", "workbook", "start", str(folder), *QUIET]
    with (home / "server.log").open("wb") as log:
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log)
    try:
        server = Server(folder, _address(process, home), token)
        yield server
        server.ask("POST", "api/shutdown")
        process.wait(PATIENCE)
    finally:
        process.terminate()
        process.wait(PATIENCE)


def _address(process, home):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for file in home.glob("jupyter_runtime_dir/jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError((home / "server.log").read_text(encoding="utf-8", errors="replace"))


@dataclass
class Server:
    folder: Path
    url: str
    token: str

    def ask(self, method, path):
        headers = {"Authorization": f"token {self.token}"}
        request = Request(self.url + path, headers=headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
            return json.loads(reply.read() or "null")

    def write(self, name, *cells):
        """Put a notebook in the student's folder, and return its name. A text is a code cell."""
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    @contextmanager
    def open(self, browser, name, app="lab", dark=False):
        """A notebook in JupyterLab, or with app="notebook" in Notebook 7. Its kernel ends after.

        With no name, it is whatever the server's own address leads to.
        """
        context = browser.new_context(viewport=LAPTOP, color_scheme="dark" if dark else "light")
        context.set_default_timeout(1000 * PATIENCE)
        workspace = f"lab/workspaces/{secrets.token_hex(4)}/tree"  # no tabs left from last time
        path = f"{workspace if app == 'lab' else 'notebooks'}/{name}" if name else ""
        try:
            page = context.new_page()
            page.goto(f"{self.url}{path}?token={self.token}")
            notebook = Notebook(page)
            notebook.wait_until_idle()
            yield notebook
        finally:
            context.close()
            for session in self.ask("GET", "api/sessions"):
                if name in (None, session["path"]):
                    self.ask("DELETE", f"api/sessions/{session['id']}")


class Notebook:
    """An open notebook. `page` is Playwright's."""

    def __init__(self, page):
        self.page = page

    def wait_until_idle(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.status === 'idle' && !document.querySelector('#jupyterlab-splash')",
            polling=100,
        )

    def path(self):
        return self.page.evaluate(f"{PANEL}.context.path")

    @contextmanager
    def tab(self, name):
        """Work on a notebook in this window. Afterwards its kernel ends, and it closes unsaved."""
        self.page.evaluate(
            """async path => {
                const panel = await window.jupyterapp.commands.execute('docmanager:open', {path})
                await panel.context.ready
                await panel.sessionContext.ready
            }""",
            name,
        )
        self.page.wait_for_function(f"name => {PANEL}?.context?.path === name", arg=name)
        self.wait_until_idle()
        try:
            yield self
        finally:
            self.page.evaluate(
                f"""async () => {{
                    const panel = {PANEL}
                    await panel.sessionContext.shutdown()
                    panel.dispose()
                }}"""
            )

    def command(self, name):
        """Run one of Jupyter's menu commands to its end."""
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def start_cell(self, code):
        """Run code as a cell is run, but show nothing and do not wait."""
        kernel = f"{PANEL}.sessionContext.session.kernel"
        self.page.evaluate(f"code => {{ {kernel}.requestExecute({{code}}) }}", code)

    @contextmanager
    def narrow(self, width):
        """A narrow window for the length of the block."""
        self.page.set_viewport_size(LAPTOP | {"width": width})
        try:
            yield
        finally:
            self.page.set_viewport_size(LAPTOP)

    def restart(self):
        self.page.evaluate(f"async () => {{ await {PANEL}.sessionContext.restartKernel() }}")

    def outputs(self):
        """The outputs of all cells, as a saved notebook would hold them."""
        cells = self.page.evaluate(f"{PANEL}.model.toJSON().cells")
        return [output for cell in cells for output in cell.get("outputs", ())]

    def errors(self):
        """Exceptions, and warnings or other text on standard error."""
        return [
            output.get("text") or f"{output['ename']}: {output['evalue']}"
            for output in self.outputs()
            if output["output_type"] == "error" or output.get("name") == "stderr"
        ]

    def evaluate(self, expression):
        """The repr of a Python expression in the kernel. It does not count as running a cell."""
        reply = self.page.evaluate(
            f"""async it => (await {PANEL}.sessionContext.session.kernel.requestExecute(
                {{code: '', silent: true, user_expressions: {{it}}}}).done).content""",
            expression,
        )["user_expressions"]["it"]
        assert reply["status"] == "ok", reply
        return reply["data"]["text/plain"]

    def scroll_to(self, text):
        """Bring the first cell that holds `text` into view, since Jupyter draws no others."""
        self.page.evaluate(
            f"""text => {{
                const notebook = {PANEL}.content
                const holds = cell => cell.model.sharedModel.source.includes(text)
                return notebook.scrollToItem(notebook.widgets.findIndex(holds), 'start')
            }}""",
            text,
        )

    def labs(self):
        """The names of the labs that have been run."""
        records = (o.get("data", {}).get(RECORD) for o in self.outputs())
        return [record["name"] for record in records if record and record["kind"] == "lab"]

    def uncover(self):
        """Lift the covers of all predictions, as their switch does."""
        self.page.evaluate(f"{PANEL}.content.node.classList.add('wb-uncovered')")

    def lab(self, name):
        """Bring a lab into view."""
        self.page.evaluate(
            f"""name => {{
                const notebook = {PANEL}.content
                const shows = output => output.data?.['{RECORD}']?.name === name
                const holds = cell => cell.model.outputs?.toJSON().some(shows)
                const index = notebook.widgets.findIndex(holds)
                return notebook.scrollToItem(index, 'start')
            }}""",
            name,
        )
        return Lab(self.page.locator(f".wb-live-{name}"))


def nudge(control, back):
    """Move a slider or a menu by one notch, from the keyboard."""
    slider = control.get_attribute("role") == "slider"
    keys = ("ArrowRight", "ArrowLeft") if slider else ("ArrowDown", "ArrowUp")
    control.press(keys[back])


class Lab:
    """A live lab on the page."""

    def __init__(self, box):
        self.box, self.page = box, box.page
        self.picture = box.locator(".wb-picture")
        self.controls = box.locator("[role=slider], select")
        self.picture.scroll_into_view_if_needed()

    def source(self):
        return self.picture.get_attribute("src")

    def press(self, label):
        self.box.get_by_role("button", name=label, exact=True).click()

    def step(self, number=0):
        """Move a control by one notch from the keyboard: onwards, or at its end backwards."""
        control = self.controls.nth(number)
        at_end = control.evaluate(
            """c => c.options ? c.selectedIndex === c.options.length - 1
                              : +c.ariaValueNow === +c.ariaValueMax"""
        )
        nudge(control, back=at_end)

    @contextmanager
    def changing(self):
        """Wait, after the block, until there is another picture. An equal one is never sent."""
        before = self.source()
        yield
        self.page.wait_for_function(
            """([box, before]) => box.querySelector('[role=alert]')
                || box.querySelector('.wb-picture').src !== before""",
            arg=[self.box.element_handle(), before],
            polling=50,
        )
        assert not self.box.get_by_role("alert").all_inner_texts()
