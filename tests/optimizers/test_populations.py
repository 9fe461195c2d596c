from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

import workbook as wb

XOR = wb.Experiment(
    wb.datasets.xor(),
    hidden=(4,),
    activation="sigmoid",
    init=wb.init.Uniform(5.0),
    split=None,
    epochs=60,
    stop=wb.Goal(max_error=0.4),
)
both = pytest.mark.parametrize("optimizer", [wb.Swarm(), wb.Genetic()], ids=repr)


@both
def test_it_learns_xor_in_most_runs_and_never_loses_its_best(optimizer):
    runs = XOR.but(optimizer=optimizer).run(30)
    assert runs.succeeded.sum() >= 25
    assert (runs.predict(XOR.data)[runs.succeeded] == XOR.data.t).all()
    assert (np.diff(runs.history("mse", "train")) < 1e-6).all()


@both
def test_every_member_is_paid_for(optimizer):
    cost = XOR.but(optimizer=optimizer, stop=None, epochs=1).run(2).cost
    weights, units, members, patterns = 17, 5, 20, 4
    assert (cost.presentations == members * patterns).all()
    forward = members * patterns * (2 * weights + units)
    assert (cost.operations == forward + weights * optimizer.operations).all()


@pytest.mark.parametrize("optimizer", [wb.Swarm(), wb.Genetic(mutation=0)], ids=repr)
def test_without_mutation_zero_is_a_trap(optimizer):
    assert not XOR.but(optimizer=optimizer, init=wb.init.Zeros(), epochs=10).run(3).weights.any()


def test_mutation_escapes_zero():
    assert XOR.but(optimizer=wb.Genetic(), init=wb.init.Zeros()).run(10).succeeded.sum() >= 8


def test_a_particles_flight():
    seen = []
    objective = SimpleNamespace(
        starts=lambda count: np.array([[[9.0]], [[4.0]]]),
        uniform=lambda shape: np.full(shape, 0.5),
        error=lambda w: seen.append(w[1].item()) or abs(w[..., 0]),
    )
    list(islice(wb.Swarm(2, inertia=0.5, own=1, social=5)(np.zeros((1, 1)), objective), 3))
    # v = 2.5 (0 − 4) = −10. That is worse, so v = −5 + 0.5 (4 + 6) + 2.5 (0 + 6) = 15.
    assert seen == [4, -6, 9]


def test_children_mix_the_genes_of_the_better_half():
    class Watched(wb.surfaces.Ravine):
        def error(self, w):
            seen.append(w[:, 0].copy())
            return super().error(w)

    seen = []
    wb.surfaces.descend(Watched(), wb.Genetic(40, mutation=0), [-9, 2], 2)
    first, children = seen
    parents = first[wb.surfaces.Ravine().error(first).argsort()[:20]]
    assert all(np.isin(children[:, gene], parents[:, gene]).all() for gene in (0, 1))
    assert set(map(tuple, children)) - set(map(tuple, parents))
