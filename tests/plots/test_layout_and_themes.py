"""A remembered layout fits the figure that gets it, and a theme never makes a thread wait."""

import threading

import matplotlib
import pytest

import workbook as wb
from workbook.plots.faults import faults
from workbook.plots.figure import png
from workbook.plots.layout import RememberedLayout
from workbook.plots.themes import current, themed


def bars():
    figure, ax = wb.plots.panels(height=3)
    ax.bar([0, 1], [1, 2], label="some bars")
    ax.set_xticks([0, 1], ["a rather long name", "another long name"])
    ax.set(xlabel="kind", ylabel="size", title="Bars")
    return figure, ax


CHANGES = {
    "turned by the axis": lambda ax: ax.tick_params(axis="x", rotation=60),
    "turned one by one": lambda ax: [text.set_rotation(60) for text in ax.get_xticklabels()],
    "larger ticks": lambda ax: ax.tick_params(labelsize=24),
    "ticks on the right": lambda ax: ax.yaxis.tick_right(),
    "a larger title": lambda ax: ax.set_title("Bars", fontsize=40),
    "a title further up": lambda ax: ax.set_title("Bars", pad=40),
    "a level label": lambda ax: ax.set_ylabel("size", rotation=0, labelpad=30),
    "a legend outside": lambda ax: ax.legend(loc="upper left", bbox_to_anchor=(1, 1)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_figure_gets_a_layout_of_its_own(change):
    def changed():
        figure, ax = bars()
        CHANGES[change](ax)
        png(figure)
        return figure

    RememberedLayout._known.clear()
    fresh = changed()
    RememberedLayout._known.clear()
    png(bars()[0])
    after_another = changed()
    assert after_another.axes[0].get_position().bounds == fresh.axes[0].get_position().bounds
    assert faults(after_another) == []


def test_the_same_arrangement_is_laid_out_once():
    RememberedLayout._known.clear()
    for title in ("One title", "Another"):
        figure, ax = bars()
        ax.set_title(title)
        png(figure)
    assert len(RememberedLayout._known) == 1


def test_threads_share_a_theme_and_the_last_takes_it_away():
    plain = matplotlib.rcParams["font.size"]
    inside, leave = threading.Event(), threading.Event()

    def lab():
        with themed("slides"):
            inside.set()
            leave.wait(60)

    thread = threading.Thread(target=lab)
    thread.start()
    inside.wait(60)
    assert current() == "notebook"
    with themed():
        assert thread.is_alive()
        leave.set()
        thread.join()
        assert matplotlib.rcParams["font.size"] == 12
    assert matplotlib.rcParams["font.size"] == plain
