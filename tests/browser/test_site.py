"""The web book in Chromium, opened from disk."""

from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from driver import LAPTOP, expect
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from workbook.cli import main
from workbook.publishing.site.build import TOOLS

pytestmark = pytest.mark.browser

ODD = "R&D <b> 5% of a_b_c for $5 or $6"
OWN = [
    new_markdown_cell(
        f"# {ODD}\n\nSee [the race](14_rprop.ipynb#A-race-on-real-data), the "
        "[glossary](glossary.md), [a missing page](gone.ipynb) and ![a logo](gone.png)."
    ),
    new_code_cell(
        "import workbook as wb\n"
        f"wb.claim('odd', {ODD!r}, wb.lower([1, 2] * 15, than=3, measure='size'), expected='holds')"
    ),
    new_code_cell(
        """%%html\n<a href="14_rprop.ipynb#Read-on">More</a> <a href="gone.ipynb">Gone</a>"""
    ),
    new_code_cell("print('the answer is' + ' 42')", metadata={"tags": ["solution"]}),
]


@pytest.fixture(scope="module")
def site(optional, tmp_path_factory):
    for name in TOOLS:
        optional(name)
    folder = tmp_path_factory.mktemp("site")
    nbformat.write(new_notebook(cells=OWN), folder / "own.ipynb")
    assert main(["site", str(folder / "book"), "14", str(folder / "own.ipynb")]) == 0
    return folder / "book"


@pytest.fixture
def page(site, browser):
    """A page that fails its test if it asks for anything but a file that exists."""
    context = browser.new_context(viewport=LAPTOP, offline=True)
    page, trouble = context.new_page(), []
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    page.on("requestfailed", lambda r: "ABORTED" in r.failure or trouble.append(r.url))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    yield page
    context.close()
    assert trouble == []


def test_every_page_loads_and_every_link_leads_somewhere(site, page):
    places, links_from = {}, {}
    for file in [*site.glob("*.html"), *site.glob("chapters/*.html")]:
        page.goto(file.as_uri())
        places[file] = {"", *page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")}
        links_from[file.stem] = page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert {"index", "claims", "glossary", "reference", "own"} <= {file.stem for file in places}
    for heading in ("a-race-on-real-data", "read-on"):
        assert f"{site.as_uri()}/chapters/14_rprop.html#{heading}" in links_from["own"]
    for link in map(urlsplit, set().union(*links_from.values())):
        if link.scheme == "file":
            assert unquote(link.fragment) in places[Path(url2pathname(link.path))], link


def test_a_chapter_shows_its_labs_and_its_formulas(site, page):
    page.goto((site / "chapters" / "14_rprop.html").as_uri())
    source = nbformat.read(Path(__file__).parents[2] / "chapters" / "14_rprop.ipynb", 4)
    stills = page.locator(".wb-lab img").all()
    assert len(stills) == sum(cell.source.count("@wb.lab(") for cell in source.cells) > 0
    for still in stills:
        assert still.is_visible() and still.bounding_box()["height"] > 150
        assert len(still.screenshot()) > 10_000  # a blank picture packs into far less
    assert "Hint 1" in page.locator(".wb-check").first.inner_text()
    assert "Not attempted" not in page.content()
    expect(page.locator("mjx-container").first).to_be_visible()
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    assert page.locator("mjx-merror").count() == 0


def test_a_claim_leads_to_its_evidence_and_titles_are_as_typed(site, page):
    page.goto((site / "claims.html").as_uri())
    assert page.get_by_role("row").last.inner_text().split() == f"odd {ODD} ✔ holds".split()
    page.get_by_role("link", name="odd", exact=True).click()
    expect(page.locator(":target")).to_contain_text(ODD)
    assert page.title().startswith(ODD)
    assert page.locator("article h1").inner_text().startswith(ODD)
    assert "the answer is" not in page.content()


def test_search_finds_a_chapter(site, page):
    page.goto((site / "search.html").as_uri() + "?q=resilient")
    expect(page.locator("#search-results a[href*='14_rprop']").first).to_be_visible()
