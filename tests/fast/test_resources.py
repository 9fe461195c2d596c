"""Training keeps to the memory limit, and leaves the process as it found it."""

import threading
import tracemalloc

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import workbook as wb
from workbook.experiments.memory import Memory, remembering

WINE = wb.Experiment(wb.datasets.wine(), epochs=2)


@pytest.mark.parametrize("optimizer", [wb.Swarm(300), wb.Genetic(300)], ids=repr)
def test_a_population_keeps_to_the_memory_limit_or_is_refused(optimizer, monkeypatch):
    task = WINE.but(optimizer=optimizer, hidden=(64,), epochs=3)
    monkeypatch.setenv("WORKBOOK_MEMORY_GB", "0.02")
    tracemalloc.start()
    task.run(3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.02e9
    with pytest.raises(ValueError, match="GB of memory.*smaller population"):
        task.but(hidden=(200,)).run(3)


def test_a_population_that_was_not_declared_is_refused_when_it_is_too_large():
    def crowd(weights, objective):
        yield objective.starts(10**6)[0]

    with pytest.raises(ValueError, match="population of 1,000,000.*`population`"):
        WINE.but(optimizer=crowd).run()


def test_blas_gets_its_threads_back_after_trainings_that_overlap():
    second_has_begun, first_has_ended = threading.Event(), threading.Event()

    def first(weights, objective):
        other.start()
        second_has_begun.wait(60)
        yield weights

    def second(weights, objective):
        second_has_begun.set()
        first_has_ended.wait(60)
        yield weights

    other = threading.Thread(target=WINE.but(optimizer=second, epochs=1).run, args=(1,))
    with threadpool_limits(2, "blas"):
        WINE.but(optimizer=first, epochs=1).run(1)
        first_has_ended.set()
        other.join()
        assert {i["num_threads"] for i in threadpool_info() if i["user_api"] == "blas"} == {2}


def test_a_memory_returns_only_what_cannot_have_changed_and_is_bounded():
    own = WINE.but(init=lambda network, rng: rng.normal(size=network.n_weights))
    with remembering(Memory(most=50_000)):
        first = WINE.run(2)
        assert WINE.but().run(2) is first is WINE.compare(epochs=[2], runs=2)[2]
        assert own.run(2) is not own.run(2)
        assert WINE.run(2, seed=1) is not first and WINE.run(3) is not first
        assert WINE.run(2) is not first  # it has made room for those
    assert WINE.run(2) is not WINE.run(2)
