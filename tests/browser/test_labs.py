"""Labs, predictions, claims and exercises as a student meets them: in real Jupyter, in Chromium."""

import io
import re

import nbformat
import pytest
from driver import expect
from PIL import Image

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
title = ""


def never_yields(weights, objective):
    while True:
        objective.gradient(weights)
    yield
"""
LAB = """
@wb.lab(
    "tiny",
    "A line that rises.",
    slope=wb.Slider("Slope", range(30), play=True),
    mood=wb.Choice("Mood", ["calm", "busy", "broken", "stuck"]),
)
def tiny(slope=3, mood="calm", seed=0):
    drawn.append(slope)
    if mood == "broken":
        raise ValueError("No <b>such</b> line.")
    if mood == "stuck":
        wb.Experiment(wb.datasets.xor(), split=None, optimizer=never_yields).run(2)
    with progress() as bar:
        while mood == "busy" and not gate.wait(0.05):
            bar(0.5)
    gate.wait()
    figure, ax = wb.plots.panels(height=2)
    ax.plot([0, 1], [seed, slope])
    ax.set(ylim=(0, 30), title=title or mood)
    return figure
"""
EXERCISE = 'wb.check("rprop-frozen", "a")'
CLAIM = """
evidence = wb.lower([1, 2, 3, 2], than=9, measure="cost in $ and $")
wb.claim("cheap", "It is <i>cheap</i>.", evidence, expected="fails")
"""
TABLE = """
from workbook.common.table import Table
Table("Wide", ["a heading"] * 9, [["1,234.5 to 6,789.1"] * 9])
"""
FOLDED = {"jupyter": {"source_hidden": True}}
ASKED = [
    nbformat.v4.new_code_cell(
        """wb.prediction(
    "slope", "Is $a_1 * b_1 * c$ positive?", ["It is", "Never"], answer="It is", why="All rise."
)""",
        metadata=FOLDED,
    ),
    nbformat.v4.new_code_cell("# Folded\nprint('an output', 'that tells')", metadata=FOLDED),
    nbformat.v4.new_markdown_cell("Prose that tells."),
    nbformat.v4.new_markdown_cell("The next round."),
]
LINES = """cell => {
    const text = document.createRange()
    text.selectNodeContents(cell)
    return text.getClientRects().length
}"""
WATCH = """box => {
    window.frames_seen = new Set()
    const picture = box.querySelector('.wb-picture'), caption = box.querySelector('i:not(.fa)')
    const look = () => {
        const top = caption.getBoundingClientRect().top - box.getBoundingClientRect().top
        frames_seen.add([picture.isConnected, picture.clientHeight, top].join())
        window.watching = requestAnimationFrame(look)
    }
    look()
}"""


@pytest.fixture(scope="module")
def notebook(browser, server):
    cells = SETUP, LAB, EXERCISE, CLAIM, TABLE, *ASKED, "wb.playground()", "wb.scoreboard()"
    name = server.write("tiny.ipynb", *cells)
    with server.open(browser, name) as notebook:
        notebook.run_all()
        assert notebook.errors() == []
        yield notebook


@pytest.fixture
def lab(notebook):
    """The tiny lab as it opens, with no other picture remembered."""
    notebook.evaluate("gate.set(), VIEWS['tiny'].remembered.clear(), VIEWS['tiny'].reset()")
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
    expect(notebook.page.get_by_text("This is a still picture").first).to_be_hidden()
    assert lab.picture.evaluate("picture => picture.naturalWidth") > 0


def test_the_keyboard_reaches_and_works_the_controls(notebook, lab):
    keyboard = notebook.page.keyboard
    with lab.changing():
        lab.controls.first.press("ArrowRight")
    for _ in range(3):  # play, stop, menu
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


def test_a_sliders_number_cannot_be_edited_and_the_notebook_saves_from_it(notebook, lab):
    number = lab.box.locator(".widget-readout")
    number.click(force=True)
    assert not notebook.page.evaluate("document.activeElement.isContentEditable")
    with lab.changing():
        lab.step()
    assert not number.evaluate("number => number.isContentEditable")
    notebook.command("docmanager:toggle-autosave")  # off, so that only the keys can save
    with lab.changing():
        lab.press("New seed")
    drawn(notebook)
    notebook.page.wait_for_timeout(300)  # for the new still
    lab.controls.first.press("ControlOrMeta+s")
    wait_for_kernel(notebook, "'seed: 1' in open('tiny.ipynb', encoding='utf-8').read()")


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
    assert notebook.page.evaluate("cancelAnimationFrame(watching), frames_seen.size") == 1
    assert (notebook.evaluate(census), len(notebook.outputs())) == before


def test_play_steps_through_the_values(notebook, lab):
    play, stop = lab.box.locator(".widget-play button").all()[:2]
    play.click()
    wait_for_kernel(notebook, "max(drawn, default=0) >= 6")
    stop.click()
    expect(lab.box.locator(".widget-readout")).to_have_text("0")
    assert drawn(notebook)[-1] == 0


def test_reset_stops_the_play(notebook, lab):
    lab.box.locator(".widget-play button").first.click()
    wait_for_kernel(notebook, "max(drawn, default=0) >= 5")
    lab.press("Reset")
    expect(lab.box.locator(".widget-play .fa-play")).to_be_visible()
    notebook.page.wait_for_timeout(1200)  # two beats
    expect(lab.box.locator(".widget-readout")).to_have_text("3")


@pytest.mark.parametrize("by", ["the toolbar", "its own button"])
def test_a_cell_draws_beside_a_lab_that_never_ends_and_the_lab_can_be_stopped(notebook, lab, by):
    lab.box.get_by_label("Mood").select_option("stuck")
    lab.box.get_by_role("progressbar").wait_for()
    notebook.start_cell(f"wb.plots.figure.png(wb.plots.panels()[0]); done = {by!r}")
    assert notebook.evaluate("done") == repr(by)
    if by == "the toolbar":
        notebook.command("notebook:interrupt-kernel")
    else:
        lab.press("Stop")
    expect(lab.box.get_by_role("alert")).to_contain_text("Stopped")
    wait_for_kernel(notebook, "not VIEWS['tiny'].job.thread.is_alive()")
    lab.box.get_by_role("progressbar").wait_for(state="detached")


def test_a_narrow_window_keeps_pictures_sliders_and_numbers_readable(notebook, lab):
    lab.press("Pin")
    pinned = lab.box.locator(".wb-pinned img")
    pinned.wait_for()
    for width in (1000, 640):
        with notebook.narrow(width):
            notebook.page.wait_for_timeout(500)
            notebook.lab("tiny")
            room = lab.box.bounding_box()["width"]
            assert pinned.bounding_box()["width"] > 0.9 * room
            assert lab.picture.bounding_box()["width"] > 0.9 * room
            assert lab.box.locator(".noUi-base").bounding_box()["width"] > 80
            notebook.scroll_to("Table(")
            cell = notebook.page.get_by_role("cell", name="1,234.5").first
            assert cell.evaluate(LINES) == 1


def test_pictures_follow_the_dark_theme(notebook, lab):
    def corner():
        return Image.open(io.BytesIO(lab.picture.screenshot())).convert("L").getpixel((3, 3))

    assert corner() > 240
    for scheme, light in [("dark", "false"), ("light", "true")]:
        notebook.page.emulate_media(color_scheme=scheme)
        notebook.page.locator(f"body[data-jp-theme-light={light}]").wait_for(state="attached")
        notebook.wait_until_idle()
        assert (corner() > 240) if light == "true" else (corner() < 40)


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


def test_save_figure_gives_the_picture_on_the_screen_after_an_edit(notebook, lab):
    with lab.changing():
        lab.step()
    notebook.start_cell("title = 'edited'")
    assert notebook.evaluate("title") == "'edited'"
    lab.press("Save figure")
    with lab.page.expect_download() as download:
        lab.box.get_by_role("link", name="svg").click()
    notebook.start_cell("title = ''")
    assert ">calm<" in download.value.path().read_text(encoding="utf-8")
    assert drawn(notebook) == [4]


def test_a_prediction_covers_its_answer_until_a_choice_is_made(notebook):
    page = notebook.page
    notebook.scroll_to("wb.prediction")
    card = page.locator(".wb-prediction")
    telling = [page.get_by_text(words) for words in ("an output that tells", "Prose that tells")]

    def press(label, then_shown):
        card.get_by_role("button", name=label).press("Enter")
        for part in telling:
            expect(part.last).to_be_visible(visible=then_shown)
        expect(page.get_by_role("paragraph").get_by_text("The next round.")).to_be_visible()

    expect(card.locator("math")).to_have_count(1)
    assert "All rise" not in page.locator(".jp-Notebook").inner_text()
    press("Uncover the whole chapter", then_shown=True)
    press("Cover the chapter again", then_shown=False)
    press("Never", then_shown=True)
    expect(card.get_by_role("status")).to_have_text(
        "✘ Not so. The answer is “It is”. All rise.", use_inner_text=True
    )
    wait_for_kernel(notebook, "wb.teaching.predictions.states() == {'slope': 'wrong'}")
    expect(card).to_have_attribute("data-first", "b")  # the kernel's copy of the card
    expect(card.get_by_role("status")).to_be_focused()
    press("Ask me again", then_shown=False)
    wait_for_kernel(notebook, "wb.teaching.predictions._asked['slope'].choice == 'open'")
    page.wait_for_timeout(300)
    expect(card.get_by_role("button", name="It is")).to_be_focused()
    press("It is", then_shown=True)
    expect(card.get_by_role("status")).to_contain_text("counts only your first choice")
    wait_for_kernel(notebook, "wb.teaching.predictions._asked['slope'].choice == 'a'")
    notebook.scroll_to("wb.scoreboard")
    page.get_by_text("Predictions: 0 right, 1 wrong").wait_for()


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


def test_the_playground_fits_a_laptop_and_judges_b_against_a(notebook):
    lab = notebook.lab("playground")
    room = notebook.page.locator(".jp-Notebook").bounding_box()["height"]
    assert lab.box.bounding_box()["height"] < room
    expect(lab.box.get_by_label("Rate")).to_be_disabled()
    with lab.changing():
        lab.press("Keep as A")
    with lab.changing():
        lab.box.get_by_label("Units").select_option("8")
    expect(lab.box.get_by_role("status")).to_have_text(re.compile("B is better.*Units 2 → 8"))
    lab.press("Show code")
    expect(lab.box.locator("code")).to_contain_text("# A was wb.Experiment(")


def test_the_next_day_the_students_pictures_and_choices_are_there(browser, server):
    asked = ASKED[0].source.replace("positive", "above zero")
    later = "wb.prediction('later', 'Later?', ['Now', 'Then'], answer='Then', why='So.', covers=0)"
    name = server.write("saved.ipynb", SETUP, LAB, later, asked, "'covered'")
    with server.open(browser, name) as notebook:
        notebook.run_all()
        lab = notebook.lab("tiny")
        lab.press("Pin")
        with lab.changing():
            lab.step()
        notebook.scroll_to("wb.prediction")
        notebook.page.get_by_role("button", name="It is").click()
        wait_for_kernel(notebook, "wb.teaching.predictions.states()['slope'] == 'right'")
        drawn(notebook)
        notebook.page.wait_for_timeout(300)
        notebook.command("docmanager:save")
    with server.open(browser, name) as notebook:
        page = notebook.page
        notebook.scroll_to("wb.lab")
        page.get_by_alt_text("A line that rises.").wait_for()
        for words in ("Slope: 4; Mood: calm; seed: 0", "Pinned. Slope: 3", "Run → Run All Cells"):
            page.get_by_text(words).wait_for()
        page.get_by_text("model not found").first.wait_for(state="attached")
        expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)

        # An answer that is given before any cell has run outlives the page.
        notebook.scroll_to("Later?")
        page.get_by_role("button", name="Then").click()
        expect(page.get_by_text("only this browser knows").first).to_be_visible()
        page.reload()
        notebook.wait_until_idle()
        notebook.scroll_to("Later?")
        expect(page.locator(".wb-prediction").first).to_contain_text("Right. So.")
        notebook.run_all()
        assert notebook.errors() == []
        notebook.scroll_to("Later?")
        both = {"later": "right", "slope": "right"}
        wait_for_kernel(notebook, f"wb.teaching.predictions.states() == {both}")
        expect(page.locator(".wb-prediction").last).to_have_attribute("data-choice", "a")
        lab = notebook.lab("tiny")
        with lab.changing():
            lab.step()

        notebook.restart()
        page.locator(".wb-live.jupyter-widgets-disconnected").wait_for()
        assert "Run All" in lab.box.evaluate("box => getComputedStyle(box, ':before').content")
