"""The playground without a browser."""

import random

import numpy as np
import pytest

import workbook as wb
from workbook.book.playground import lab as playground_lab
from workbook.book.playground.knobs import Knobs
from workbook.plots.faults import faults
from workbook.teaching import lab_view, records
from workbook.teaching.upload import control as upload
from workbook.teaching.widget_versions import PLAYING

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture
def view(monkeypatch):
    """A playground of five runs, in which any exception fails the test."""
    monkeypatch.setattr(playground_lab, "RUNS", 5)
    monkeypatch.setattr(lab_view, "STILL_DELAY", 0)
    monkeypatch.setattr(records, "show", lambda bundle, **how: None)
    monkeypatch.setattr(upload, "_last", [])
    view = wb.playground().show()
    yield view
    view.close()


def turn(view, **values):
    """Turn several knobs, and return the words above the picture."""
    view.moving_many = True
    for name, value in values.items():
        view.controls[name].index = view.lab.controls[name].index(value)
    view.moving_many = False
    view.refresh()
    view.job.result()
    return view.words.value


def test_a_random_walk_over_the_knobs_breaks_nothing(view):
    """Each knob goes through all its values in a random order, so each is met at least once."""
    wb.upload()
    rng = random.Random(0)
    values = {name: control.values for name, control in view.lab.controls.items()}
    values["epochs"] = [0, 1, 2, 3, 5]
    ahead = {name: [] for name in values}
    for step in range(2 * len(values["table"])):
        knobs = {}
        for name in values:
            if name == "table" and step % 2:
                continue  # stay on the table, and compare with A
            ahead[name] = ahead[name] or rng.sample(values[name], len(values[name]))
            knobs[name] = ahead[name].pop()
        turn(view, **knobs)
        assert faults(view.shown.figure) == [], knobs
        view.kept = view.state().positions


def test_the_code_shown_is_the_experiment_drawn(view):
    turn(view, table="wave", outliers=0.1, optimizer="momentum", rate=0.1, patience=5, epochs=10)
    view.keep()
    turn(view, loss="Huber")
    code = view.lab.code(view.settings(view.shown.state))
    a, b = eval(code.split("# A was ")[1]), eval(code)
    assert (a.optimizer, a.loss) == (wb.Descent(0.1, momentum=0.9), wb.loss.Squared())
    assert b.experiment == a.but(loss=wb.loss.Huber(0.2))
    title = view.shown.figure.axes[1].get_title()
    assert float(title.split()[2]) == pytest.approx(b.final("mae").mean(), rel=0.01)


@pytest.mark.parametrize(
    "a, b, words",
    [
        ({"units": 1}, {"units": 8}, "B is better"),
        ({"units": 8}, {"units": 1}, "A is better"),
        ({}, {}, "B is still A. Turn a knob."),
        ({}, {"rate": 3}, "B is still A. From A to B: Rate usual → 3. That changes nothing"),
        ({"units": 8, "layers": 0}, {"layers": 0, "scale": 10}, "Too small to matter"),
        ({"units": 6, "patterns": 60}, {"units": 8, "patterns": 60}, "cannot tell A from B"),
        ({"table": "wine"}, {}, "A verdict needs one table"),
        (
            {"table": "wave", "epochs": 30},
            {"table": "wave", "epochs": 30, "optimizer": "descent", "rate": 30},
            "A is better. Runs that diverged: 0 of A, 30 of B",
        ),
    ],
)
def test_the_verdict_on_b_against_a(a, b, words):
    assert words in wb.playground()(a=Knobs(**a), **b).get_label()


def test_every_change_and_the_verdict_are_text_live_and_in_the_saved_notebook(view):
    turn(view, epochs=2)
    view.keep()
    knobs = {"units": 8, "activation": "relu", "start": "He", "scaling": "quartiles", "batch": 32}
    words = turn(view, **knobs, optimizer="delta-bar-delta", loss="cross-entropy", patience=20)
    assert "Units 2 → 8" in words and "Stopping never → patience 20." in words
    assert "for new rows" in words and words in view._still()["text/html"]


def test_play_starts_at_epoch_zero_and_goes_on_after_a_pause(view):
    player, seen = view.players["epochs"], []
    for _ in range(2):
        setattr(player.buttons, PLAYING, True)
        for _ in range(2):
            player.buttons.value += 1
            view.job.result()
            seen.append(view.settings(view.shown.state)["epochs"])
        player.pause()
    assert seen == [0, 1, 2, 3]


def test_a_knob_that_cannot_act_says_why(view):
    assert "is for classes" in turn(view, table="wave", loss="cross-entropy", layers=0, epochs=1)
    idle = [name for name, control in view.controls.items() if control.disabled]
    assert idle == ["units", "activation", "rate"]


def test_your_table_follows_the_upload_control(view, monkeypatch):
    monkeypatch.setenv("WORKBOOK_STRICT", "0")
    turn(view, table="your table", epochs=1)
    assert "wb.upload()" in view.message.value
    control = wb.upload()
    turn(view, epochs=2)
    assert view.shown.figure.axes[0].get_xlabel() == "body_mass_g"
    control.target.value = "species"
    view.job.result()
    assert "accuracy" in view.shown.figure.axes[0].get_title()


def test_varied_changes_what_it_says_and_nothing_else():
    wine, varied = wb.datasets.wine(), wb.datasets.varied
    assert varied(wine) == wine
    assert (varied(wine, outliers=0.5).t != wine.t).sum() == len(wine) // 2
    assert np.allclose(varied(wine, scale=10).x / wine.x, [10] + [1] * 12)
    added = (varied(wine, noise=0.3).x - wine.x) / wine.x.std(axis=0)
    assert added.std() == pytest.approx(0.3, rel=0.05)
    wave = varied("wave", 100)
    jumps = (varied("wave", 100, outliers=0.1).t - wave.t) / wave.t.std()
    assert ((jumps >= 3) & (jumps <= 6)).sum() == np.count_nonzero(jumps) == 10
    spoilt = varied(wine, 50, 0.1, 0.1, 100, seed=3)
    assert eval(repr(spoilt)) == spoilt and len(spoilt) == 50
