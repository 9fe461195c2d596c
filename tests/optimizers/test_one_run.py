"""An optimizer written for one weight vector behaves as one written for all runs."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import pytest

import workbook as wb

WAVE = wb.Experiment(wb.datasets.wave(20), hidden=(3,), epochs=8, dtype="float64")


def plain_descent(w, objective):
    while True:
        w -= 0.1 / (1 + objective.epoch / 50) * objective.gradient(w)
        yield w


@wb.one_run
def random_search(w, objective):
    while True:
        trial = w + objective.rng.normal(0, 0.1, len(w))
        if objective.error(trial) < objective.error(w):
            w = trial
        yield w


@dataclass(frozen=True)
class Probing:
    """Stands still, and asks for errors only if its first weight is positive."""

    probes: int
    operations = 0

    def __call__(self, w, objective):
        while True:
            if w[0] > 0:
                for _ in range(self.probes):
                    objective.error(w + objective.rng.normal(size=len(w)))
            yield w


@pytest.mark.parametrize("batch", [None, 5])
@pytest.mark.parametrize("stop", [None, wb.EarlyStopping(patience=1)])
def test_it_takes_the_same_steps_at_the_same_cost(batch, stop):
    rivals = [wb.one_run(plain_descent), wb.Annealed(0.1, 50, "hyperbolic")]
    one, all_ = (WAVE.but(optimizer=o, batch=batch, stop=stop, decay=0.01).run(4) for o in rivals)
    np.testing.assert_allclose(one.weights, all_.weights, rtol=1e-9)
    np.testing.assert_array_equal(one.cost.operations, all_.cost.operations)


def test_each_run_pays_for_what_it_asked():
    once, thrice = (WAVE.but(optimizer=wb.one_run(Probing(n))).run(8) for n in (1, 3))
    asked = once.weights[:, 0] > 0
    assert 0 < asked.sum() < 8
    np.testing.assert_array_equal(once.cost.operations > 0, asked)
    np.testing.assert_array_equal(thrice.cost.operations, 3 * once.cost.operations)


def test_each_run_has_its_own_random_numbers():
    ravine = wb.surfaces.Ravine()
    few, many = (wb.surfaces.descend(ravine, random_search, [[-9, 2]] * n) for n in (2, 4))
    np.testing.assert_array_equal(few, many[:2])
    assert not np.array_equal(few[0], few[1])


def test_a_lost_run_is_asked_for_no_more():
    def losing(w, objective):
        if w[0] > 0:
            yield w * np.nan
            raise AssertionError("A lost run was asked to go on.")
        yield from plain_descent(w, objective)

    lost = WAVE.but(epochs=0).run(8).weights[:, 0] > 0
    np.testing.assert_array_equal(WAVE.but(optimizer=wb.one_run(losing)).run(8).diverged, lost)


@pytest.mark.parametrize(
    "optimizer", [random_search, wb.one_run(plain_descent), wb.one_run(Probing(1))], ids=repr
)
def test_it_is_a_value(optimizer):
    assert pickle.loads(pickle.dumps(optimizer)) == optimizer == eval(repr(optimizer))


def test_a_decorated_function_crosses_to_another_process(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # the worker imports this module by name
    experiment = WAVE.but(optimizer=random_search)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = experiment.run(2, executor=pool)
    np.testing.assert_allclose(there.weights, experiment.run(2).weights)


@pytest.mark.parametrize(
    ("generator", "words"),
    [
        (lambda w, objective: w, "does not yield"),
        (lambda w, objective: iter([w]), "while True"),
        (lambda w, objective: iter([0.5]), r"yielded shape \(\)"),
        (Probing, r"Add \(\)"),
        (None, "function itself"),
    ],
)
def test_a_mistake_is_named(generator, words):
    with pytest.raises(ValueError, match=words):
        WAVE.but(optimizer=wb.one_run(generator)).run(2)
