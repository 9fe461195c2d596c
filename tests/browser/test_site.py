"""The web book in Chromium and Firefox, from disk and from a server.

It is built from a chapter and a lecturer's notebook. To try every page of a site that you
have built, name its folder in WORKBOOK_SITE, and choose those tests with `-k every`.
"""

import io
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from driver import LAPTOP, PATIENCE, expect
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from workbook.cli import main
from workbook.plots.figure import png
from workbook.publishing.site.build import TOOLS

pytestmark = pytest.mark.browser

CHAPTERS = ("19",)  # it has the fewest states to draw
PHONE = {"width": 375, "height": 740}
ODD = "R&D <script>alert(1)</script> 5% of a_b_c for $5 or $6"
LAB = """import numpy as np
import workbook as wb

@wb.lab("dots", "Some dots.", n=wb.Slider("Dots", [1, 2, 3], play=True),
        mark=wb.Choice("Mark", {"<b>round": "o", "none": "?"}), shows={"Three.": {"n": 3}})
def dots(n=1, mark="o", seed=5):
    figure, ax = wb.plots.panels(height=2)
    ax.plot(np.random.default_rng(seed).random(n), marker=mark)
    return figure
"""
HUGE = """@wb.lab("huge", "Too many at $x^2$.", n=wb.Slider("Number", range(600)))
def huge(n=0):
    if n > 1:
        raise ValueError("Too dear.")
    figure, ax = wb.plots.panels(height=1)
    ax.set_title(str(n))
    return figure
"""
OWN = [
    new_markdown_cell(
        f"# {ODD} at $\\eta^2$\n\nSee [its end](19_build_it_yourself.ipynb#Read-on), the "
        "[glossary](glossary.md), [a missing page](gone.ipynb) and ![a logo](gone.png).\n\n"
        '% is a share. <span class="jupyter-only">Run All.</span> <!-- web: Just look. -->\n\n'
        "K-fold, k-fold and k-fold again.\n\n"
        "Try `learning.but(hidden=...).run(seed=SEED).succeeded.astype(float).mean()`.\n\n"
        r"$$a = b + c + d + e + f + g + h + i + j + k + l + m + n, \qquad x = \frac{y + z}{2}$$"
    ),
    new_markdown_cell("Restart the kernel.", metadata={"tags": ["jupyter-only"]}),
    new_code_cell(
        "import workbook as wb\n"
        "wb.prediction('p', 'Is <b> $x^2$?', ['1. No', 'Yes'], answer='Yes', why='It is so.')"
    ),
    new_code_cell(LAB, metadata={"jupyter": {"source_hidden": True}}),
    new_markdown_cell("This gives it away."),
    new_markdown_cell("This does not.\n\n## Further down"),
    new_code_cell(HUGE),
    new_code_cell(
        f"wb.claim('odd', {ODD!r}, wb.lower([1, 2] * 15, than=3, measure='size'),\n"
        "         expected='holds', data='ones and twos')\n"
        "pick = wb.Exercise.choice('pick', 'b', 'As b.', {'a': 'Not a.'}, ['Think.'])"
    ),
    new_code_cell("letter = ...\n\nwb.check(pick, letter)"),
    new_code_cell(
        "@wb.figure('f', 'At $y_1$.')\ndef f():\n    return wb.plots.panels(height=1)[0]"
    ),
    new_code_cell("uploaded = wb.upload()"),
    new_code_cell(
        """%%html\n<a href="19_build_it_yourself.ipynb">More</a> <a href="gone.ipynb">Gone</a>"""
    ),
    new_code_cell("print('the answer is' + ' 42')", metadata={"tags": ["solution"]}),
]
LOADED = "image => image.complete && image.naturalWidth > 0"


@pytest.fixture(scope="module")
def site(optional, tmp_path_factory):
    if "WORKBOOK_SITE" in os.environ:
        return Path(os.environ["WORKBOOK_SITE"]).resolve()
    for name in TOOLS:
        optional(name)
    folder = tmp_path_factory.mktemp("site")
    nbformat.write(new_notebook(cells=OWN), folder / "own.ipynb")
    assert main(["site", str(folder / "book"), *CHAPTERS, str(folder / "own.ipynb")]) == 0
    return folder / "book"


class Handler(SimpleHTTPRequestHandler):
    """Serves the site under /course/. As Firefox's proxy, it refuses all else."""

    def do_GET(self):
        inside, self.path = self.path.startswith("/course/"), self.path.removeprefix("/course")
        if inside:
            super().do_GET()
        else:
            self.send_error(404)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def served(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/course"
        server.shutdown()


@pytest.fixture(params=["disk", "server"])
def home(request, site, served):
    return site.as_uri() if request.param == "disk" else served


@pytest.fixture
def page(site, served, browser):
    """A page that fails its test if it asks for anything but a file of the site that exists."""
    context = browser.new_context(viewport=LAPTOP)
    page, trouble, ours = context.new_page(), [], (site.as_uri(), served, "data:")
    context.route(lambda url: not url.startswith(ours), lambda route: route.abort())
    page.set_default_timeout(1000 * PATIENCE)
    page.on("request", lambda r: r.url.startswith(ours) or trouble.append(r.url))
    page.on("requestfailed", lambda r: "ABORTED" in r.failure or trouble.append(r.url))
    page.on("response", lambda r: r.status < 400 or trouble.append(r.url))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append("a script ran"), dialog.dismiss()))
    yield page
    context.close()
    assert trouble == []


@pytest.fixture
def own(site, page):
    page.goto((site / "chapters" / "own.html").as_uri())
    return page


@pytest.fixture(scope="module")
def firefox(lacking, optional, served):
    webdriver = optional("selenium.webdriver")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and shutil.which("geckodriver")):
        lacking("Firefox or geckodriver is not on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 1)  # so that Firefox itself stays offline
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", urlsplit(served).port)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as firefox:
        yield firefox


def with_labs(site):
    pages = [site / "index.html", *sorted(site.glob("chapters/*.html"))]
    found = [page for page in pages if "data-states" in page.read_text("utf-8")]
    assert len(found) >= 3 and found[0].name == "index.html"
    return [page.relative_to(site).as_posix() for page in found]


def uncover(page):
    for switch in page.get_by_role("button", name="Uncover the whole chapter").all()[:1]:
        switch.click()


def seen(lab):
    """What a lab shows once its picture has arrived: the picture's address, and any message."""
    picture = lab.locator(".wb-pictures img").first
    picture.scroll_into_view_if_needed()
    lab.page.wait_for_function(LOADED, arg=picture.element_handle())
    return picture.get_attribute("src"), lab.locator(".wb-message").text_content()


def test_every_page_loads_and_every_link_leads_somewhere(site, page):
    places, links = {}, set()
    for file in [*site.glob("*.html"), *site.glob("chapters/*.html")]:
        page.goto(file.as_uri())
        places[file] = {"", *page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")}
        links.update(page.eval_on_selector_all("a[href], img", "a => a.map(e => e.href ?? e.src)"))
    assert {"index", "claims", "atlas", "glossary", "reference"} <= {file.stem for file in places}
    for link in map(urlsplit, links):
        if link.scheme == "file":
            file = Path(url2pathname(link.path))
            assert file.is_file() and unquote(link.fragment) in places.get(file, {""}), link


def test_every_lab_answers_the_mouse_and_the_keyboard_in_chromium(site, home, page):
    for name in with_labs(site):
        page.goto(f"{home}/{name}")
        uncover(page)
        assert page.locator("[data-states]:not(.wb-live)").count() == 0
        for lab in page.locator(".wb-live").all():
            by_mouse, by_keys = set(), {seen(lab)}
            for control in lab.locator("input, select").all():
                for key in ("End", "Home"):
                    control.press(key)
                    by_keys.add(seen(lab))
                by_mouse.add(seen(lab))  # the mouse starts from here
                if control.get_attribute("type") == "range":
                    control.click(position={"x": control.bounding_box()["width"] - 2, "y": 15})
                else:
                    control.select_option(index=control.locator("option").count() - 1)
                by_mouse.add(seen(lab))
            assert len(by_mouse) > 1 and len(by_keys) > 1, lab.get_attribute("id")


def test_every_lab_answers_the_mouse_and_the_keyboard_in_firefox(site, home, firefox):
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def shown(lab):
        picture = lab.find_element("css selector", ".wb-pictures img")
        loaded = partial(firefox.execute_script, f"return ({LOADED})(arguments[0])", picture)
        WebDriverWait(firefox, PATIENCE, 0.05).until(lambda _: loaded())
        return picture.get_attribute("src"), lab.find_element("class name", "wb-message").text

    def centre(element):
        firefox.execute_script(f"arguments[0].scrollIntoView({middle})", element)
        return element

    middle = "{block: 'center', behavior: 'instant'}"
    for name in with_labs(site):
        firefox.get(f"{home}/{name}")
        for switch in firefox.find_elements("xpath", "//button[starts-with(., 'Uncover')]")[:1]:
            centre(switch).click()
        for lab in firefox.find_elements("css selector", "[data-states]"):
            by_mouse, by_keys = set(), {shown(centre(lab))}
            for control in lab.find_elements("css selector", "input, select"):
                for key in (Keys.END, Keys.HOME):
                    centre(control).send_keys(key)
                    by_keys.add(shown(lab))
                by_mouse.add(shown(lab))  # the mouse starts from here
                if control.tag_name == "input":
                    end = control.rect["width"] / 2 - 3
                    mouse = ActionChains(firefox, duration=0)
                    mouse.move_to_element_with_offset(centre(control), end, 0).click().perform()
                else:
                    control.find_elements("tag name", "option")[-1].click()
                by_mouse.add(shown(lab))
            assert len(by_mouse) > 1 and len(by_keys) > 1, lab.get_attribute("id")
        asked = firefox.execute_script("return performance.getEntriesByType('resource')")
        assert [entry["name"] for entry in asked if not entry["name"].startswith(home)] == []


def test_every_chapter_is_light_and_fits_a_phone(site, page):
    page.set_viewport_size(PHONE)
    asked = set()
    page.on("request", lambda request: asked.add(url2pathname(urlsplit(request.url).path)))
    for file in site.glob("chapters/*.html"):
        asked.clear()
        page.goto(file.as_uri())
        uncover(page)
        expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
        page.evaluate("document.fonts.ready.then(() => dispatchEvent(new Event('resize')))")
        assert page.locator("mjx-merror").count() == 0
        cut_off = page.eval_on_selector_all(
            "mjx-math, .wb-live :is(input, select, button, img, label)",
            """all => all.filter(e => {
                const box = e.getBoundingClientRect()
                const room = (e.closest("div.math") ?? document.body).getBoundingClientRect()
                return box.width && (box.left < room.left - 1 || box.right > room.right + 1)
            }).map(e => e.parentElement.textContent)""",
        )
        assert cut_off == [], file.name
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], file.name
        assert sum(Path(name).stat().st_size for name in asked if Path(name).is_file()) < 2e6


def test_a_lab_shows_the_notebooks_picture_for_the_code_that_it_shows(site, own):
    notebook = {}
    exec(LAB, notebook)
    uncover(own)
    lab = own.locator("#lab-dots")
    lab.get_by_role("button", name="Show code").click()
    for key, call in [("End", "3, mark='o', seed=6"), ("ArrowLeft", "2, mark='o', seed=7")]:
        lab.get_by_label("Dots", exact=True).press(key)
        lab.get_by_role("button", name="New seed").click()
        code = lab.locator("code").inner_text()
        assert code.replace('"', "'") == f"dots(n={call})"
        drawn = Image.open(io.BytesIO(png(eval(code, notebook))))
        assert Image.open(site / "chapters" / seen(lab)[0]).tobytes() == drawn.tobytes()


def test_pin_play_reset_and_the_address(own):
    own.get_by_role("button", name="Skip").click()
    lab = own.locator("#lab-dots")
    first = seen(lab)
    lab.get_by_role("button", name="Pin").click()
    lab.get_by_role("button", name="New seed").click()
    lab.get_by_role("button", name="Play").click()
    expect(lab.locator(".wb-readout")).to_have_text("3")
    assert lab.locator(".wb-pinned img").get_attribute("src") == first[0]
    assert lab.locator(".wb-pinned").inner_text() == "Pinned. Dots: 1; Mark: <b>round; seed: 5"
    link, linked = own.url, seen(lab)

    lab.get_by_label("Mark").select_option(label="none")
    expect(lab.get_by_role("status")).to_contain_text("could not be drawn")
    lab.get_by_role("button", name="Play").click()
    lab.get_by_role("button", name="Reset").click()
    own.wait_for_timeout(700)  # a film that played on would move
    assert seen(lab) == first != linked and "?" not in own.url
    expect(lab.locator(".wb-pinned")).to_be_hidden()

    own.get_by_role("button", name="Ask me again").click()
    own.goto(link)  # past the prediction that covers it
    assert seen(lab) == linked and link.endswith("?dots.n=3&dots.seed=6#lab-dots")
    own.goto(link.replace("n=3", "n=9"))
    expect(lab.get_by_role("status")).to_contain_text("n = 9, which this lab lacks")
    assert "Coarser" in own.locator("#lab-huge").inner_text()
    assert "Coarser" not in lab.inner_text()


def test_a_lab_follows_its_address_back_and_takes_a_number_in_any_spelling(own):
    readout, slider = own.locator("#lab-dots .wb-readout"), own.get_by_label("Dots", exact=True)
    own.goto(f"{own.url}?dots.n=2.0&dots.mark='o'#lab-dots")
    expect(readout).to_have_text("2")
    expect(own.locator("#lab-dots").get_by_role("status")).to_have_text("")
    own.evaluate("location.hash = 'further-down'")
    slider.press("End")
    for go, shown, position in [(own.go_back, "2", "1"), (own.go_forward, "3", "2")]:
        go()
        expect(readout).to_have_text(shown)
        expect(slider).to_have_value(position)


def test_on_a_phone_the_contents_close_after_a_tap(own):
    own.set_viewport_size(PHONE)
    own.locator(".secondary-toggle:visible").click()
    link = own.get_by_role("link", name="Further down")
    link.click()
    expect(link).not_to_be_in_viewport()
    expect(own.locator("dialog[open]")).to_have_count(0)
    expect(own.get_by_role("heading", name="Further down")).to_be_in_viewport()


def test_a_prediction_covers_its_answer_until_it_is_made(own):
    card, telling = own.locator(".wb-prediction"), own.get_by_text("This gives it away.")
    expect(card.locator("mjx-container")).to_be_visible()
    assert "Is <b>" in card.inner_text() and "It is so." not in card.inner_text()
    assert telling.is_hidden() and own.locator("#lab-dots").is_hidden()
    assert own.get_by_text("This does not.").is_visible()
    card.get_by_role("button", name="1. No").click()
    own.reload()
    assert card.get_by_role("status").inner_text() == "✘ Not so. The answer is “Yes”. It is so."
    assert telling.is_visible()
    assert own.get_by_text("def dots").is_hidden()


def test_multiple_choice_is_answered(own):
    exercise = own.locator(".wb-check")
    for option, reply in [("a", "✘ Not right yet. Not a."), ("b", "✔ Right. As b.")]:
        exercise.get_by_role("button", name=option).click()
        assert exercise.get_by_role("status").inner_text() == reply


def test_a_page_is_true_on_the_web_and_offers_its_notebook(own):
    text = own.locator("article").inner_text()
    assert "% is a share. Just look." in text and "This control needs Python." in text
    for absent in ("Run All", "kernel", "letter = ...", "Not attempted", "the answer is"):
        assert absent not in text
    assert own.get_by_role("link", name="its end").get_attribute("href").endswith(".html#read-on")
    offer = own.get_by_role("link", name="download the notebook").first
    file = Path(url2pathname(urlsplit(offer.evaluate("a => a.href")).path))
    sources = [cell.source for cell in nbformat.read(file, 4).cells]
    assert sources[:-1] == [cell.source for cell in OWN[:-1]] and "42" not in sources[-1]


def test_without_scripts_a_lab_shows_the_states_that_make_its_point(site, browser):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.goto((site / "chapters" / "own.html").as_uri())
        pictures = page.locator("#lab-dots img:visible").all()
        assert [picture.get_attribute("alt") for picture in pictures] == ["Some dots.", "Three."]


def test_a_claim_leads_to_its_evidence_and_titles_are_as_typed(site, page):
    page.goto((site / "claims.html").as_uri())
    row = page.get_by_role("row").last.inner_text()
    assert row.split() == f"odd {ODD} ones and twos ✔ holds".split()
    page.get_by_role("link", name="odd", exact=True).click()
    expect(page.locator(":target")).to_contain_text(ODD)
    assert page.title().startswith(f"{ODD} at η²")
    assert f"{ODD} at η²" in page.locator(".bd-sidebar-primary").text_content()
    assert page.locator("#lab-huge .wb-caption").inner_text() == "Too many at x²."
    assert page.locator(".wb-figure-f").inner_text().strip() == "At y₁."
    assert page.locator("article h1").inner_text().startswith(ODD)
    assert page.locator("#jb-print-docs-body h1").text_content() == f"{ODD} at η²"


def test_search_lists_first_the_chapter_that_dwells_on_the_word(site, page):
    page.goto((site / "search.html").as_uri() + "?q=k-fold")
    expect(page.locator("#search-results")).to_contain_text("found")
    assert "own.html" in page.locator("#search-results a").first.get_attribute("href")
