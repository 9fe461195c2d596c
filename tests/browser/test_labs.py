"""Labs, claims and exercises as a student meets them: in real Jupyter, in Chromium."""

import pytest
from driver import expect

from workbook.publishing import chapters

pytestmark = pytest.mark.browser

SETUP = """
import threading, time
import ipywidgets
import workbook as wb
from workbook.common.progress import progress
from workbook.teaching.lab_view import VIEWS

drawn = []
gate = threading.Event()  # the lab waits here, for as long as a test keeps it shut
gate.set()
"""
LAB = """
@wb.lab(
    "tiny",
    "A line that rises.",
    slope=wb.Slider("Slope", range(30), play=True),
    mood=wb.Choice("Mood", ["calm", "busy", "broken"]),
)
def tiny(slope=3, mood="calm", seed=0):
    drawn.append(slope)
    if mood == "broken":
        raise ValueError("No <b>such</b> line.")
    with progress() as bar:
        while mood == "busy" and not gate.wait(0.05):
            bar(0.5)
    gate.wait()
    figure, ax = wb.plots.panels(height=2)
    ax.plot([0, 1], [seed, slope])
    ax.set(ylim=(0, 30), title=mood)
    return figure
"""
EXERCISE = 'wb.check("rprop-frozen", "a")'
CLAIM = """
evidence = wb.lower([1, 2, 3, 2], than=9, measure="cost in $ and $")
wb.claim("cheap", "It is <i>cheap</i>.", evidence, expected="fails")
"""
WATCH = """box => {
    window.frames_seen = new Set()
    const picture = box.querySelector('.wb-picture'), caption = box.querySelector('i:not(.fa)')
    const look = () => {
        const top = caption.getBoundingClientRect().top - box.getBoundingClientRect().top
        frames_seen.add([picture.isConnected, picture.clientHeight, top].join())
        requestAnimationFrame(look)
    }
    look()
}"""


@pytest.fixture(scope="module")
def notebook(browser, server):
    with server.open(browser, server.write("tiny.ipynb", SETUP, LAB, EXERCISE, CLAIM)) as notebook:
        notebook.run_all()
        assert notebook.errors() == []
        yield notebook


@pytest.fixture
def lab(notebook):
    """The tiny lab as it opens, with nothing drawn or remembered yet."""
    notebook.evaluate("gate.set(), VIEWS['tiny'].reset(), VIEWS['tiny'].remembered.cache_clear()")
    drawn(notebook)
    notebook.evaluate("drawn.clear()")
    return notebook.lab("tiny")


def drawn(notebook):
    """The slopes that the lab has worked on, once it has come to rest."""
    notebook.page.wait_for_timeout(300)  # for messages that are on their way to the kernel
    return eval(notebook.evaluate("VIEWS['tiny'].job.result() or drawn"))


def wait_for_kernel(notebook, condition):
    for _ in range(600):
        if notebook.evaluate(f"bool({condition})") == "True":
            return
        notebook.page.wait_for_timeout(100)
    pytest.fail(f"Never true: {condition}")


def test_only_the_live_picture_shows_and_it_is_named(notebook, lab):
    expect(notebook.page.get_by_role("img", name="A line that rises.")).to_have_count(1)
    expect(notebook.page.get_by_text("This is a still picture")).to_be_hidden()
    assert lab.picture.evaluate("picture => picture.naturalWidth") > 0


def test_the_keyboard_reaches_and_works_the_controls(notebook, lab):
    keyboard = notebook.page.keyboard
    with lab.changing():
        lab.controls.first.press("ArrowRight")
    for _ in range(4):  # the value, play, stop, menu
        keyboard.press("Tab")
    expect(lab.box.get_by_label("Mood")).to_be_focused()
    with lab.changing():
        keyboard.press("ArrowDown")
    for _ in range(3):  # Pin, New seed, Reset
        keyboard.press("Tab")
    with lab.changing():
        keyboard.press("Enter")
    expect(lab.box.locator(".widget-readout")).to_have_text("3")
    assert drawn(notebook) == [4, 4]


def test_a_drag_draws_once_on_release(notebook, lab):
    mouse = notebook.page.mouse
    lab.controls.first.hover()
    handle = lab.controls.first.bounding_box()
    mouse.down()
    mouse.move(handle["x"] + 400, handle["y"], steps=8)
    assert drawn(notebook) == []
    with lab.changing():
        mouse.up()
    assert drawn(notebook) == [29]


def test_moves_made_while_it_works_are_not_queued(notebook, lab):
    notebook.evaluate("gate.clear()")
    lab.step()
    wait_for_kernel(notebook, "drawn")
    for _ in range(6):
        lab.step()
    wait_for_kernel(notebook, "VIEWS['tiny'].controls['slope'].index == 10")
    notebook.evaluate("gate.set()")
    assert drawn(notebook) == [4, 10]


def test_long_work_shows_progress_and_a_move_ends_it(notebook, lab):
    notebook.evaluate("gate.clear()")
    lab.step(1)
    lab.box.get_by_role("progressbar").wait_for()
    lab.press("Reset")
    lab.box.get_by_role("progressbar").wait_for(state="detached")


def test_25_moves_neither_flicker_nor_jump_nor_leak(notebook, lab):
    census = (
        "__import__('gc').collect() * 0, len(ipywidgets.widgets.widget._instances), "
        "sum(type(o).__name__ == 'Figure' for o in __import__('gc').get_objects())"
    )
    before = notebook.evaluate(census), len(notebook.outputs())
    lab.box.evaluate(WATCH)
    for _ in range(25):
        with lab.changing():
            lab.step()
    assert notebook.page.evaluate("frames_seen.size") == 1
    assert (notebook.evaluate(census), len(notebook.outputs())) == before


def test_play_steps_through_the_values(notebook, lab):
    play, stop = lab.box.locator(".widget-play button").all()[:2]
    play.click()
    wait_for_kernel(notebook, "max(drawn, default=0) >= 6")
    stop.click()
    expect(lab.box.locator(".widget-readout")).to_have_text("0")
    assert drawn(notebook)[-1] == 0


def test_a_pinned_picture_stays_beside_the_next(lab):
    lab.press("Pin")
    pinned = lab.box.get_by_alt_text("Pinned. Slope: 3; Mood: calm; seed: 0")
    kept = pinned.get_attribute("src")
    with lab.changing():
        lab.step()
    assert pinned.get_attribute("src") == kept
    assert pinned.bounding_box()["y"] == pytest.approx(lab.picture.bounding_box()["y"], abs=4)
    lab.press("Unpin")
    pinned.wait_for(state="detached")


def test_the_code_follows_the_picture(lab):
    lab.press("Show code")
    lab.box.get_by_text("tiny(slope=3, mood=").wait_for()
    with lab.changing():
        lab.press("New seed")
    lab.box.get_by_text("seed=1)").wait_for()
    lab.press("Hide code")
    lab.box.locator("code").wait_for(state="detached")


def test_save_figure_downloads_files(lab):
    lab.press("Save figure")
    for kind, start in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        with lab.page.expect_download() as download:
            lab.box.get_by_role("link", name=kind).click()
        assert download.value.suggested_filename == f"tiny.{kind}"
        assert download.value.path().read_bytes().startswith(start)


def test_an_error_is_shown_in_place_and_goes_away(notebook, lab):
    lab.box.get_by_label("Mood").select_option("broken")
    assert "No <b>such</b> line." in lab.box.get_by_role("alert").inner_text()
    lab.press("Reset")
    lab.box.get_by_role("alert").wait_for(state="detached")
    assert notebook.errors() == []


def test_hints_open_one_at_a_time(notebook):
    notebook.scroll_to("wb.check")
    check = notebook.page.locator(".wb-check")
    expect(check).to_contain_text("Not right yet")
    expect(check.get_by_text("Hint 2")).to_be_hidden()
    check.get_by_text("Hint 1").click()
    expect(check.get_by_text("Hint 2")).to_be_visible()
    expect(check.get_by_text("wb.solution")).to_be_hidden()


def test_an_overturned_claim_says_so_calmly_and_its_text_stays_text(notebook):
    notebook.scroll_to("wb.claim")
    claim = notebook.page.locator(".wb-claim")
    for words in ("It is <i>cheap</i>.", "Verdict: holds", "expects “fails”", "in $ and $"):
        expect(claim).to_contain_text(words)


def test_the_next_day_there_is_a_still_and_running_wakes_it(browser, server):
    name = server.write("saved.ipynb", SETUP, LAB)
    with server.open(browser, name) as notebook:
        notebook.run_all()
        notebook.lab("tiny")
        notebook.command("docmanager:save")
    with server.open(browser, name) as notebook:
        page = notebook.page
        notebook.scroll_to("wb.lab")
        page.get_by_alt_text("A line that rises.").wait_for()
        page.get_by_text("This is a still picture").wait_for()
        page.get_by_text("model not found").wait_for(state="attached")
        expect(page.get_by_text("model not found")).to_be_hidden()
        notebook.run_all()
        lab = notebook.lab("tiny")
        with lab.changing():
            lab.step()

        notebook.restart()
        page.locator(".wb-live.jupyter-widgets-disconnected").wait_for()
        assert "Run All" in lab.box.evaluate("box => getComputedStyle(box, ':before').content")


def test_workbook_start_lands_on_the_welcome_chapter(open_notebook):
    page = open_notebook(None).page
    page.get_by_role("heading", name="Welcome").wait_for()


def work_through(notebook):
    notebook.run_all()
    assert notebook.errors() == []
    assert notebook.labs()
    for name in notebook.labs():
        lab = notebook.lab(name)
        with lab.changing():
            lab.step()


@pytest.mark.notebook
@pytest.mark.parametrize("chapter", chapters.bundled(), ids=lambda path: path.stem)
def test_a_chapter_runs_and_its_labs_answer(open_notebook, chapter):
    work_through(open_notebook(chapter.name))


@pytest.mark.notebook
def test_labs_answer_in_notebook_7_too(open_notebook):
    work_through(open_notebook("00_welcome.ipynb", app="notebook"))
