"""The pictures of what networks have learnt, against networks whose weights are set by hand."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import workbook as wb
from workbook.plots.faults import faults
from workbook.plots.figure import png
from workbook.plots.themes import THEMES, themed

CIRCLE = wb.Experiment(wb.datasets.circle(60), hidden=(3,), epochs=10)
WAVE = wb.Experiment(wb.datasets.wave(30), hidden=(3,), epochs=10)


def by_hand(task, hidden, *vectors):
    """A run for each vector of weights. The optimizer puts them in place."""

    def place(weights, objective):
        while True:
            yield np.array(vectors, weights.dtype)

    task = task.but(hidden=hidden, optimizer=place, epochs=1, split=None, prepare=(), targets=None)
    return task.run(len(vectors), snapshots=True)


def weights(sizes, *layers):
    network = wb.Network(sizes)
    w = np.zeros(network.n_weights)
    for (W, b), (new_W, new_b) in zip(network.layers(w), layers, strict=True):
        W[:], b[:] = new_W, new_b
    return w


def contours(ax):
    return [np.vstack([path.vertices for path in c.get_paths()]) for c in ax.collections]


def drawn(figure):
    (ax,) = figure.axes
    shapes = [path.vertices for collection in ax.collections for path in collection.get_paths()]
    shapes += [line.get_xydata() for line in ax.lines] + [image.get_array() for image in ax.images]
    return [np.asarray(shape).tobytes() for shape in shapes]


def shade_at(ax, x, y):
    image = ax.images[0]
    left, right, bottom, top = image.get_extent()
    pixels = np.asarray(image.get_array())
    side = len(pixels)
    return pixels[
        int((y - bottom) / (top - bottom) * side), int((x - left) / (right - left) * side)
    ]


def test_the_boundary_lies_where_the_output_is_one_half():
    runs = by_hand(CIRCLE, (), weights((2, 1), ([[4, 8]], -2)))
    ax = wb.plots.regions(runs, 0).axes[0]
    (boundary,) = contours(ax)
    assert boundary @ [4, 8] == pytest.approx(2, abs=1e-2)
    with themed():
        inside, outside = to_rgb("C0"), to_rgb("C1")
    assert shade_at(ax, 0, -0.9)[:3] == pytest.approx(inside)
    assert shade_at(ax, 0, 0.9)[:3] == pytest.approx(outside)


def test_the_vote_is_faint_where_networks_disagree_or_diverged():
    right, up = weights((2, 1), ([[9, 0]], 0)), weights((2, 1), ([[0, 9]], 0))
    ax = wb.plots.regions(by_hand(CIRCLE, (), right, up)).axes[0]
    full = shade_at(ax, 0.5, 0.5)[3]
    assert full > 0 and shade_at(ax, -0.5, -0.5)[3] == full
    assert shade_at(ax, 0.5, -0.5)[3] == shade_at(ax, -0.5, 0.5)[3] == 0
    ax = wb.plots.regions(by_hand(CIRCLE, (), right, np.nan * up)).axes[0]
    assert shade_at(ax, 0.5, 0.5)[3] == pytest.approx(full / 2)


def test_a_units_line_is_drawn_in_the_datas_own_units():
    data = wb.Dataset(CIRCLE.data.x * [100, 2] + [500, -7], CIRCLE.data.t)
    runs = CIRCLE.but(data=data, epochs=0).run(2)
    train = data.x[runs.prepared(1).train.rows]
    (W, b), _ = runs.network.layers(runs.weights[1])
    lines = contours(wb.plots.unit_lines(runs, 1).axes[0])[-3:]
    for line, w, bias in zip(lines, W, b, strict=True):
        z = (line - train.mean(axis=0)) / train.std(axis=0)
        assert z @ w + bias == pytest.approx(0, abs=1e-5)


def test_the_parts_add_up_to_the_curve_in_the_targets_own_units():
    runs = wb.Experiment(wb.datasets.engel(), hidden=(2, 3), epochs=10).run(2)
    _, curve, *parts = wb.plots.unit_parts(runs, 1).axes[0].lines
    assert curve.get_ydata() == pytest.approx(runs.predict(curve.get_xdata())[1])
    whole = [line.get_ydata() for line in parts[::2]]
    assert len(whole) == 3
    assert np.diff(whole).sum(axis=0) == pytest.approx(np.diff(curve.get_ydata()))


def test_a_part_is_bold_around_its_step():
    runs = by_hand(WAVE, (1,), weights((1, 1, 1), (10, -5), (2, 0.5)))
    x, bold = wb.plots.unit_parts(runs).axes[0].lines[-1].get_data()
    x, bold = x[~np.isnan(bold)], bold[~np.isnan(bold)]
    assert [x.min(), x.max()] == pytest.approx([0.36, 0.64], abs=0.02)
    assert bold == pytest.approx(0.5 + 2 * np.tanh(10 * x - 5))


def test_fits_draw_every_run_and_tell_training_patterns_from_unseen_ones():
    runs = WAVE.but(split=wb.Given(range(10), test=range(10, 30))).run(4)
    ax = wb.plots.fits(runs, xlim=(-2, 2)).axes[0]
    trained, unseen, mean = ax.lines
    assert trained.get_ydata().tolist() == WAVE.data.t[:10].tolist()
    assert unseen.get_ydata().tolist() == WAVE.data.t[10:].tolist()
    answers = runs.predict(mean.get_xdata())
    assert np.array(ax.collections[0].get_segments())[..., 1] == pytest.approx(answers)
    assert mean.get_ydata() == pytest.approx(answers.mean(axis=0))


@pytest.mark.parametrize(
    ("plot", "task"),
    [("fits", WAVE), ("unit_parts", WAVE), ("regions", CIRCLE), ("unit_lines", CIRCLE)],
)
def test_an_earlier_epoch_looks_as_if_training_had_ended_there_and_trains_nothing(plot, task):
    plot, trainings = getattr(wb.plots, plot), []

    def counted(weights, objective):
        trainings.append(1)
        yield from wb.Rprop()(weights, objective)

    film = task.but(optimizer=counted).run(3, snapshots=True)
    ended_there = plot(task.but(epochs=4).run(3))
    assert drawn(plot(film, epoch=4)) == drawn(ended_there) != drawn(plot(film))
    assert trainings == [1]


@pytest.mark.parametrize("theme", THEMES)
def test_three_classes_with_gaps_are_drawn_cleanly_in_every_theme(theme):
    penguins = wb.datasets.penguins()
    data = wb.Dataset(penguins.x[:, 1:3], penguins.t, inputs=penguins.inputs[1:3])
    steps = (wb.prepare.FlagMissing(), *wb.prepare.DEFAULT)
    runs = wb.Experiment(data, hidden=(3,), prepare=steps, epochs=20).run(2)
    assert np.isnan(data.x).any()
    with themed(theme):
        figure, (left, right) = wb.plots.panels(2)
        wb.plots.unit_lines(runs, ax=left)
        png(wb.plots.regions(runs, ax=right))
    assert faults(figure) == []
    assert set(data.classes) < {text.get_text() for text in figure.legends[0].texts}


def test_a_diagram_shows_each_weights_sign_size_and_value():
    w = weights((2, 1, 1), ([[1, -4]], 0.5), (2, -12.4))
    ax = wb.plots.diagram(wb.Network((2, 1, 1)), w, inputs=["$a$", "b"]).axes[0]
    written = {text.get_text(): text.get_position() for text in ax.texts}
    assert set(written) == {"$a$", "b", "1", "−4", "2", "0.5", "−12"}
    assert written["0.5"] == (1, 0.5) and written["−12"] == (2, 0.5)
    one, minus_four, two = ax.collections
    assert minus_four.get_segments()[0].tolist() == [[0, 0.25], [1, 0.5]]  # from the second input
    assert one.get_linewidth() < two.get_linewidth() < minus_four.get_linewidth()
    assert one.get_linestyle() == two.get_linestyle() != minus_four.get_linestyle()


@pytest.mark.parametrize("sizes", [(1, 1), (2, 3, 1), (4, 5, 5, 3), (10, 5, 10), (64, 30, 10)])
def test_a_diagram_of_any_size_has_every_connection_and_no_overlapping_text(sizes):
    network = wb.Network(sizes)
    w = np.random.default_rng(0).normal(0, 20, network.n_weights)
    names = [f"flipper_length_mm {i}" for i in range(sizes[0])]
    for figure in wb.plots.diagram(network), wb.plots.diagram(network, w, inputs=names):
        png(figure)
        assert faults(figure) == []
        joined = sum(len(lines.get_segments()) for lines in figure.axes[0].collections)
        assert joined == network.n_weights - sum(sizes[1:])


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: wb.plots.fits(CIRCLE.run(1)), "use regions"),
        (lambda: wb.plots.regions(WAVE.run(1)), "use fits"),
        (lambda: wb.plots.regions(CIRCLE.run(2), 2), "no run 2.*0 to 1"),
        (lambda: wb.plots.regions(CIRCLE.run(1), epoch=3), "snapshots=True"),
        (lambda: wb.plots.regions(by_hand(CIRCLE, (), [np.nan] * 3), 0), "diverged.*another"),
        (lambda: wb.plots.unit_lines(CIRCLE.but(hidden=()).run(1)), "no hidden units"),
        (lambda: wb.plots.unit_parts(WAVE.but(output="tanh").run(1)), "linear output"),
        (lambda: wb.plots.diagram(wb.Network((2, 101, 1))), "at most 100"),
        (lambda: wb.plots.diagram(wb.Network((2, 1)), np.ones((5, 3))), "one vector of 3"),
        (lambda: wb.plots.diagram(wb.Network((2, 1)), [1, np.inf, 0]), "not finite"),
        (lambda: wb.plots.diagram(wb.Network((2, 1)), inputs=["a"]), "1 are named"),
    ],
)
def test_what_cannot_be_drawn_is_refused_in_words(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()
