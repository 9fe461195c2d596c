import numpy as np
import pytest

import workbook as wb
from workbook.plots.faults import faults
from workbook.plots.figure import FORMATS, export, png

ENGEL = wb.Experiment(wb.datasets.engel(), hidden=(2,), epochs=8, stop=wb.Goal(mse=1.5e4))
RESULTS = {
    "plain": lambda: ENGEL.run(5),
    "one run": lambda: ENGEL.run(1),
    "no epochs": lambda: ENGEL.but(epochs=0).run(3),
    "all diverged": lambda: ENGEL.but(optimizer=wb.Descent(1e4)).run(8),
    "some diverged": lambda: ENGEL.but(optimizer=wb.Descent(1.4), epochs=60, stop=None).run(12),
    "folds": lambda: ENGEL.but(split=wb.KFold(3)).run(6),
    "rivals": lambda: ENGEL.compare(optimizer=[wb.Descent(1e4), wb.Rprop()], runs=8),
    "grid": lambda: ENGEL.compare(hidden=[(), (2,)], decay=[0, 1e4], runs=3),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_any_result_shows_a_table_and_a_clean_picture(kind):
    results = RESULTS[kind]()
    shown = results._repr_mimebundle_()
    assert "<table" in shown["text/html"] and "<img" in shown["text/html"]
    assert "nan" not in shown["text/plain"].lower()
    png(figure := wb.plots.overview(results))
    assert faults(figure) == []


def test_the_mixed_result_is_mixed():
    assert 0 < RESULTS["some diverged"]().diverged.mean() < 1


def test_the_curve_is_the_mean_and_the_band_its_interval():
    runs = ENGEL.but(stop=None).run(6)
    ax = wb.plots.curves(runs, against="presentations").axes[0]
    assert ax.lines[0].get_xdata().tolist() == [141 * epoch for epoch in range(9)]
    assert ax.lines[0].get_ydata() == pytest.approx(runs.history().mean(axis=0))
    corners = ax.collections[-1].get_paths()[0].vertices
    end = wb.stats.interval(runs.final("mse", "train"))
    assert np.unique(corners[corners[:, 0] == 141 * 8, 1]) == pytest.approx([end.low, end.high])


def test_runs_that_never_arrive_stay_in_the_share():
    line = wb.plots.arrivals({"a": np.array([2, 4, np.inf, np.inf])}).axes[0].lines[0]
    assert line.get_xydata().tolist() == [[0, 0], [2, 0.25], [4, 0.5]]


def test_a_method_keeps_its_colour_and_no_two_share_one():
    _, ax = wb.plots.panels()
    _, other = wb.plots.panels()
    looks = [wb.plots.style(ax, label) for label in ("descent", "RPROP", "RPROP, tuned")]
    assert wb.plots.style(other, "RPROP") == looks[1]
    assert len({look["color"] for look in looks}) == len({look["linestyle"] for look in looks}) == 3


def test_labels_are_drawn_as_typed():
    labels = ["$x_1$", "$\\nonsense$", "_hidden", "Größe <b>"]
    runs = ENGEL.run(2)
    png(figure := wb.plots.curves(dict.fromkeys(labels, runs)))
    texts = figure.legends[0].texts[:4]
    assert [text.get_text().strip("\u200b") for text in texts] == labels
    assert not any(text.get_parse_math() for text in texts)


@pytest.mark.parametrize("kind", FORMATS)
def test_the_same_figure_gives_the_same_file(kind):
    runs = ENGEL.run(2)
    assert export(wb.plots.dots(runs), kind) == export(wb.plots.dots(runs), kind)


def test_drawing_leaves_matplotlib_as_it_was():
    import matplotlib

    png(figure := wb.plots.dots(ENGEL.run(2)))
    assert matplotlib.rcParams["text.parse_math"] and figure.canvas.manager is None


def test_the_fault_finder_sees_overlap_cut_off_and_emptiness():
    png(figure := wb.plots.panels()[0])
    assert faults(figure) == ["the figure is empty"]
    figure.text(0.5, 0.5, "one"), figure.text(0.51, 0.5, "two"), figure.text(0.98, 0.5, "three")
    assert {"'one' overlaps 'two'", "'three' is cut off"} <= set(faults(figure))


def test_a_colour_bar_finds_its_place_also_when_the_layout_is_remembered():
    for _ in range(2):
        figure, ax = wb.plots.panels()
        bar = figure.colorbar(ax.imshow(np.eye(3), aspect="auto"), label="output")
        png(figure)
        assert faults(figure) == []
        assert ax.get_position().x1 < bar.ax.get_position().x0
