"""Labs without a browser. tests/browser tries them as a student meets them."""

import sys
import threading
from base64 import b64decode, b64encode

import pytest
from matplotlib.figure import Figure

import workbook as wb
from workbook.common.progress import Bar, progress
from workbook.teaching import drawing_thread, lab_memory, lab_view, records
from workbook.teaching.player import Player
from workbook.teaching.records import MIME
from workbook.teaching.widget_versions import PLAYING


@pytest.fixture
def shown(shown, monkeypatch):
    """A cell's outputs, and after them each update of one."""
    monkeypatch.setattr(records, "show", lambda bundle, **how: shown.append(bundle))
    monkeypatch.setattr(lab_view, "STILL_DELAY", 0)
    return shown


@pytest.fixture
def drawn():
    return []


@pytest.fixture
def line(drawn):
    @wb.lab(
        "line",
        "A <b>line</b>.",
        slope=wb.Slider("Slope", range(5)),
        mood=wb.Choice("Mood", {"calm": "-", "dotted": ":", "broken": None}),
    )
    def line(slope=2, mood="-", seed=7):
        drawn.append((slope, mood, seed))
        if mood is None:
            raise ValueError("No <b>such</b> line.")
        ax = Figure((0.5, 0.5)).add_axes((0, 0, 1, 1), ylim=(0, 9))
        ax.plot([seed, slope], mood)
        ax.set_axis_off()
        return ax

    return line


@pytest.fixture
def view(line, shown):
    view = line.show()
    yield view
    lab_view.VIEWS.pop("line").close()


def move(view, **positions):
    for argument, position in positions.items():
        view.controls[argument].index = position
        view.job.result()
    return bytes(view.picture.value)


def press(view, label):
    view.buttons[label].click()
    if view.job:
        view.job.result()


def test_a_lab_stays_a_plain_function(line, drawn):
    assert not drawn
    assert isinstance(line(), Figure)
    line(2.5, seed=1)
    assert drawn == [(2, "-", 7), (2.5, "-", 1)]


def test_the_extremes_are_a_sliders_ends_and_every_option(line):
    tried = [(settings["slope"], settings["mood"]) for settings in line.extremes()]
    assert tried == [(0, "-"), (4, "-"), (2, ":"), (2, None)]


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: wb.lab("My Lab", ""), "file name"),
        (lambda: wb.figure("../up", ""), "file name"),
        (lambda: wb.Slider("Rate", []), "no values"),
        (lambda: wb.lab("a", "", rate=[1, 2])(lambda rate: None), "wb.Slider"),
        (lambda: wb.lab("a", "", rate=wb.Slider("Rate", [1]))(lambda: None), "no argument 'rate'"),
        (lambda: wb.lab("a", "", n=wb.Slider("N", [1]))(lambda n=3: None), "cannot start at 3"),
        (lambda: wb.lab("a", "")(lambda: None)(), "return figure"),
        (lambda: wb.lab("a", "", shows=[{"n": 1}]), "Write shows= as"),
        (lambda: wb.lab("a", "", shows={"x": {"n": 1}})(lambda: None), "shows= sets 'n'"),
        (
            lambda: wb.lab("a", "", n=wb.Slider("N", [1]), shows={"x": {"n": 2}})(lambda n: None),
            "shows= sets n=2",
        ),
    ],
)
def test_a_badly_made_lab_says_what_is_wrong(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_a_lab_names_the_states_that_make_its_point():
    made = wb.lab("a", "", n=wb.Slider("N", {"one": 1, "two": 2}), shows={"More": {"n": 2}})
    lab = made(lambda n=1, seed=4: None)
    assert lab.shows == {"More": {"n": 2, "seed": 4}}
    assert lab.in_words(lab.shows["More"]) == "N: two; seed: 4"


def test_a_control_may_be_called_shows():
    lab = wb.lab("a", "", shows=wb.Choice("Shows", ["x", "y"]))(lambda shows="y": None)
    assert (lab.first, lab.shows) == ({"shows": "y"}, {})


def test_it_shows_a_widget_and_a_still_of_its_first_state(view, shown):
    live, still = shown
    assert "application/vnd.jupyter.widget-view+json" in live
    assert still["image/png"] in still["text/html"] and "<b>line" not in still["text/html"]
    assert still[MIME]["code"] == "line(slope=2, mood='-', seed=7)"
    assert still[MIME]["settings"] == "Slope: 2; Mood: calm; seed: 7"


def test_a_setting_seen_before_is_not_drawn_again(view, drawn):
    pictures = [move(view, slope=slope) for slope in (3, 2, 3)]
    assert pictures[0] == pictures[2] != pictures[1]
    assert [slope for slope, _, _ in drawn] == [2, 3]


def test_the_memory_of_pictures_is_bounded(line, drawn, shown, monkeypatch):
    monkeypatch.setattr(lab_view, "MOST_REMEMBERED", 2)
    view = line.show()
    for slope in (0, 1, 3, 0):
        move(view, slope=slope)
    assert [slope for slope, _, _ in drawn] == [2, 0, 1, 3, 0]


def test_running_a_cell_makes_remembered_pictures_stale(view, drawn):
    move(view, slope=3)
    lab_memory.forget()
    move(view, slope=2)
    move(view, slope=3)
    assert [slope for slope, _, _ in drawn] == [2, 3, 2, 3]


def test_a_lab_remembers_its_runs_until_a_cell_runs_and_a_plain_call_does_not(shown):
    xor, made = wb.Experiment(wb.datasets.xor(), split=None, epochs=2), []

    @wb.lab("film", "", n=wb.Slider("N", range(5)))
    def film(n=0):
        made.append(xor.run(2).weights)
        return Figure((0.5, 0.5))

    view = film.show()
    move(view, n=1)
    film()
    lab_memory.forget()
    move(view, n=2)
    assert [weights is made[0] for weights in made] == [True, True, False, False]


def test_a_move_ends_the_work_in_hand_and_skips_what_is_stale(shown, monkeypatch):
    started, moved, begun, finished = threading.Event(), threading.Event(), [], []
    monkeypatch.setattr(Bar, "__call__", lambda bar, share: bar.show(share))  # no first second

    @wb.lab("slow", "", n=wb.Slider("N", range(5)))
    def slow(n=0):
        begun.append(n)
        if n == 1:
            started.set()
            moved.wait(60)
            with progress() as bar:
                bar(0.5)
        finished.append(n)
        return Figure((0.5, 0.5))

    view = slow.show()
    view.controls["n"].index = 1
    started.wait(60)
    for position in (2, 3, 4):
        view.controls["n"].index = position
    moved.set()
    view.job.result()
    assert (begun, finished) == ([0, 1, 4], [0, 4])


def test_work_that_never_reports_is_interrupted_by_the_next_move(shown, monkeypatch):
    monkeypatch.setattr(drawing_thread, "GRACE", 0.01)
    started = threading.Event()

    @wb.lab("stuck", "", n=wb.Slider("N", range(3)))
    def stuck(n=0):
        while n == 1:
            started.set()
        return Figure((0.5, 0.5))

    view = stuck.show()
    view.controls["n"].index = 1
    endless = view.job
    started.wait(60)
    move(view, n=2)
    endless.outcome.result(60)
    assert view.shown.state.positions == (2,)


def test_in_colab_a_lab_draws_on_the_kernels_own_thread(shown, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", None)
    threads = []

    @wb.lab("here", "", n=wb.Slider("N", range(3)))
    def here(n=0):
        threads.append(threading.current_thread())
        if n == 2:
            raise KeyboardInterrupt
        return Figure((0.5, 0.5))

    view = here.show()
    view.controls["n"].index = 1
    assert view.shown.state.positions == (1,) and "N: 1" in shown[-1]["text/html"]
    view.controls["n"].index = 2
    assert "Stopped" in view.message.value and set(threads) == {threading.current_thread()}


def test_the_still_follows_the_screen(view, shown):
    press(view, "Pin")
    picture = move(view, slope=4)
    still = shown[-1]
    assert b64decode(still["image/png"]) == picture
    for words in ("Slope: 4; Mood", "line(slope=4", "Pinned. Slope: 2"):
        assert words in still["text/html"]


def test_a_picture_from_memory_is_saved_as_it_is_once_a_cell_has_run(view, drawn):
    move(view, slope=3)
    picture = move(view, slope=2)
    lab_memory.forget()
    press(view, "Save figure")
    assert b64encode(picture).decode() in view.message.value
    assert len(drawn) == 2


def test_play_waits_for_each_picture_and_starts_again_from_the_end():
    slider, ready = wb.Slider("N", range(3)).widget(2), [True]
    player = Player(slider, lambda: ready[0])
    setattr(player.buttons, PLAYING, True)
    seen = []
    for ready[0] in (True, False, True, True, True):
        player.buttons.value += 1
        seen.append(slider.index)
    assert (seen, getattr(player.buttons, PLAYING)) == ([0, 0, 1, 2, 2], False)


def test_the_code_shown_draws_the_picture_shown(view, line, drawn):
    move(view, slope=4, mood=1)
    press(view, "New seed")
    eval(line.code(view.settings(view.shown.state)), {"line": line})
    assert drawn[-2:] == [(4, ":", 8)] * 2


def test_reset_undoes_everything_in_one_step(view, drawn):
    first = bytes(view.picture.value)
    move(view, slope=4, mood=1)
    press(view, "New seed")
    press(view, "Pin")
    assert "Slope: 4; Mood: dotted; seed: 8" in view.pinned.value
    drawn.clear()
    press(view, "Reset")
    assert (bytes(view.picture.value), view.pinned.value, drawn) == (first, "", [])


def test_an_error_is_words_for_a_student_and_a_failure_for_the_tests(view, monkeypatch):
    move(view, mood=2)
    assert "No &lt;b&gt;such&lt;/b&gt; line." in view.message.value
    move(view, mood=0)
    assert view.message.value == ""
    monkeypatch.setenv("WORKBOOK_STRICT", "1")
    with pytest.raises(ValueError, match="such"):
        move(view, mood=2)


def test_a_lab_that_cannot_open_leaves_a_record_of_it(shown, monkeypatch):
    broken = wb.lab("broken", "")(lambda: 1 / 0)
    broken.show()
    assert shown[-1][MIME]["kind"] == "error" and "ZeroDivisionError" in shown[-1]["text/plain"]
    monkeypatch.setenv("WORKBOOK_STRICT", "1")
    with pytest.raises(ZeroDivisionError):
        broken.show()


def test_running_the_cell_again_closes_the_old_widgets(view, line):
    line.show()
    assert view.box.comm is None and view.picture.comm is None
