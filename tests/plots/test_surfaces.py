"""Paths on surfaces, and histograms of saturation."""

import numpy as np
import pytest

import workbook as wb
from workbook.optimizers.surfaces import Ravine, TwoMinima, descend
from workbook.plots.faults import faults
from workbook.plots.figure import png

WINE = wb.Experiment(wb.datasets.wine(), epochs=0)


def drawn(figure, label):
    (line,) = (line for line in figure.axes[0].lines if line.get_label() == label)
    return line.get_xydata()


def histogram(*arguments, **settings):
    shares, edges, _ = wb.plots.saturation(*arguments, **settings).axes[0].patches[0].get_data()
    return shares, (edges[1:] + edges[:-1]) / 2


def test_a_path_lies_on_its_curve():
    path = descend(TwoMinima(), wb.Descent(0.8), [-2.5], 6)
    points = drawn(wb.plots.paths(TwoMinima(), {"mine": path}), "mine")[:-1]
    np.testing.assert_allclose(points, np.column_stack([path, TwoMinima().error(path)]))


def test_many_starts_are_drawn_apart():
    path = descend(Ravine(), wb.Descent(0.05), [[-9, 2], [3, -1]], 3)
    points = drawn(wb.plots.paths(Ravine(), {"mine": path}), "mine").reshape(2, 5, 2)
    np.testing.assert_allclose(points[:, :4], path)
    assert np.isnan(points[:, 4]).all()


def test_a_diverging_path_leaves_the_axes_still():
    figure = wb.plots.paths(Ravine(), descend(Ravine(), wb.Descent(1e6), [-9, 2], 100))
    png(figure)
    assert not faults(figure)
    assert (figure.axes[0].get_xlim(), figure.axes[0].get_ylim()) == Ravine.limits


def test_a_path_from_another_surface_is_refused():
    with pytest.raises(ValueError, match="shape"):
        wb.plots.paths(TwoMinima(), np.zeros((5, 2)))


@pytest.mark.parametrize("layer, peak", [(1, 1), (2, 0.25)])
def test_at_zero_every_unit_has_its_steepest_slope(layer, peak):
    runs = WINE.but(init=wb.init.Zeros()).run(2)
    for of, wanted in [("net", 0), ("slope", 0.975 * peak)]:
        shares, middles = histogram(runs, of, layer=layer)
        assert shares @ middles == pytest.approx(wanted)


def test_large_weights_fill_the_outer_bins_and_no_case_is_lost():
    runs = WINE.but(init=wb.init.Uniform(100)).run(2)
    nets, slopes = histogram(runs)[0], histogram(runs, "slope")[0]
    assert nets.sum() == pytest.approx(1) and nets[0] + nets[-1] > 0.9 and slopes[0] > 0.9


def test_diverged_runs_are_left_out():
    runs = WINE.but(output="linear", optimizer=wb.Descent(1e6), epochs=9).run(2)
    assert runs.diverged.all() and not histogram(runs)[0].any()


def test_a_layer_that_is_not_there_is_refused():
    with pytest.raises(ValueError, match="layer"):
        wb.plots.saturation(WINE.run(1), layer=3)
