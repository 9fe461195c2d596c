"""A student's piece gives the right answer, or an error that names it and the cure."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pytest
from scipy.special import softmax

import workbook as wb

WINE = wb.datasets.wine()
BASE = wb.Experiment(WINE, epochs=10, dtype="float64")
SCALED = wb.prepare.ZScore()


class InPlace:
    def value(self, t, o):
        t -= o
        return 0.5 * t**2

    def slope(self, t, o):
        o -= t
        return o


def relu_in_place(net):
    net[net < 0] = 0
    return net


def step_in_place(net):
    net[...] = net > 0
    return net


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ({"loss": InPlace()}, {}),
        ({"activation": (relu_in_place, step_in_place)}, {"activation": "relu"}),
        (
            {"activation": wb.Activation(relu_in_place, step_in_place, of="output")},
            {"activation": "relu"},
        ),
    ],
)
def test_a_loss_or_an_activation_may_work_in_place(own, built_in):
    a, b = BASE.but(**own).run(3), BASE.but(**built_in).run(3)
    assert a.weights == pytest.approx(b.weights)
    assert a.history("loss") == pytest.approx(b.history("loss"))


def test_the_last_axis_is_the_units():
    class OnlyTheFirstOutput:
        def slope(self, t, o):
            return (o - t) * [1, 0, 0]

    gains = np.array([1.0, 2.0])
    own = wb.Activation(lambda net: net * gains, lambda net: gains + 0 * net)
    task = BASE.but(hidden=(2,), activation=own, loss=OnlyTheFirstOutput())
    runs = task.run(3, snapshots=True)
    moved = runs.network.layers(runs.weights - runs.weights_at(0))[-1][1]
    assert (moved != 0).tolist() == [[True, False, False]] * 3


def overwriting(train):
    train.t[:] = 0
    yield np.arange(len(train))


def no_return(net):
    np.tanh(net)


def over_units(net):
    return softmax(net, axis=-1)


def normalized(weights, objective):
    while True:
        gradient = objective.gradient(weights)
        weights = weights - gradient / np.linalg.norm(gradient)
        yield weights


class BoldDriver:
    def __call__(self, weights, objective):
        rate, last = 0.1, np.inf
        while True:
            error = objective.error(weights).mean()
            rate, last = rate * (1.1 if error < last else 0.5), error
            weights = weights - rate * objective.gradient(weights)
            yield weights


def as_list(weights, objective):
    yield weights.tolist()


def resetting(weights, objective):
    objective.epoch[:] = 0
    yield weights


def ending(watch):
    yield watch.epoch > 5


def zeros_and_ones(watch):
    while True:
        yield np.where(watch.epoch > 5, 1, 0)


def no_generator(watch):
    return watch.epoch > 5


def on_average(watch):
    while True:
        yield watch.now("mse", "train").mean() < 0.01


def scaling_fan_in(network, rng):
    fan_in = network.fan_in
    fan_in += 1


def returning(train):
    return train.rng.permutation(len(train))


class Averaging:
    def slope(self, t, o):
        return (o - t) / len(t)


class Dropping:
    def fit(self, train, rng=None):
        return lambda data: data[data.x[:, 0] > 13]


class Sorting:
    def fit(self, train, rng=None):
        return lambda data: data[np.argsort(data.x[:, 0])]


class Bare:
    def fit(self, train, rng=None):
        return lambda data: data.x / 2


class Centring:
    def fit(self, train, rng=None):
        train.x[:] -= train.x.mean(axis=0)


@pytest.mark.parametrize(
    ("setting", "piece", "error"),
    [
        ("presentation", overwriting, "overwriting writes.*copy"),
        ("presentation", returning, "returning.*For each epoch, yield"),
        ("presentation", [wb.present.Fixed(), overwriting], "presentation takes one.*compare"),
        ("activation", (no_return, np.cos), "no_return.*`return`"),
        ("activation", (np.sin, no_return), "slope no_return.*`return`"),
        ("output", (over_units, np.ones_like), 'over_units.*output="softmax"'),
        ("optimizer", normalized, "normalized mixes the runs.*axis=-1"),
        ("optimizer", partial(normalized), "mixes the runs"),
        ("optimizer", BoldDriver(), "BoldDriver mixes the runs.*one_run"),
        ("optimizer", as_list, "as_list yielded.*list.*NumPy array"),
        ("optimizer", resetting, "resetting writes.*copy"),
        ("stop", ending, "ending ended.*while True"),
        ("stop", zeros_and_ones, "zeros_and_ones.*True or False"),
        ("stop", no_generator, "no_generator.*generator"),
        ("stop", on_average, "on_average mixes the runs"),
        ("init", scaling_fan_in, "scaling_fan_in writes.*copy"),
        ("loss", Averaging(), "Averaging.slope.*do not divide"),
        ("prepare", Dropping(), "Dropping turned 107 patterns into.*resample"),
        ("prepare", Sorting(), "Sorting changed the targets or their order"),
        ("prepare", Bare(), "Bare gives no Dataset.*with_inputs"),
        ("prepare", Centring(), "Centring writes.*copy"),
    ],
)
def test_a_piece_that_misbehaves_is_named_with_the_cure(setting, piece, error):
    with pytest.raises(ValueError, match=error):
        BASE.but(**{setting: piece}).run(3)


SEEN = []


def test_trying_an_optimizer_out_leaves_no_trace(capsys):
    calls = []

    def watched(weights, objective):
        rng = np.random.default_rng(0)
        while True:
            calls.append(objective.error(weights).mean())
            SEEN.append(weights)
            print("update")
            yield weights + rng.normal(size=weights.shape)

    BASE.but(optimizer=watched).run(4)
    assert len(calls) == len(SEEN) == capsys.readouterr().out.count("update") == 10


def test_a_rule_of_your_own_has_its_success_rate_shown():
    def good_enough(watch):
        while True:
            reached = watch.now("mse", "train") < 0.05
            yield wb.Decision(reached, reached=reached)

    assert "success rate" in repr(BASE.but(stop=good_enough).run(3))


class Clip:
    def fit(self, train, rng=None):
        low, high = np.quantile(train.x, [0.05, 0.95], axis=0)
        return lambda data: data.with_inputs(data.x.clip(low, high))


class KeepsItsMean:
    def fit(self, train, rng=None):
        self.mean = train.x.mean(axis=0)
        return lambda data: data.with_inputs(data.x - self.mean)


class Doubling:
    def resample(self, train, rng):
        x = np.vstack([train.x, train.x + rng.normal(size=train.x.shape)])
        return wb.Dataset(x, np.tile(train.t, 2), inputs=train.inputs)

    def fit(self, train, rng=None):
        return lambda data: wb.Dataset(data.x / 2, data.t, inputs=data.inputs)


@pytest.mark.parametrize("step", [Clip, KeepsItsMean, Doubling])
def test_runs_with_a_closure_predict_as_they_were_scored_also_after_pickling(step):
    runs = BASE.but(prepare=[step(), SCALED]).run(3)
    for each in (runs, pickle.loads(pickle.dumps(runs))):
        test = WINE[each.prepared(1).test.rows]
        miss = each.outputs(test)[1] - test.coded_targets()
        assert np.mean(miss**2) == pytest.approx(runs.final("mse", "test")[1])


def test_a_closure_crosses_a_process_pool(tmp_path, monkeypatch):
    import inspect

    (tmp_path / "own_clip.py").write_text("import numpy as np\n" + inspect.getsource(Clip))
    monkeypatch.syspath_prepend(tmp_path)
    task = BASE.but(prepare=[__import__("own_clip").Clip(), SCALED])
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        there = task.run(3, executor=pool)
    assert there.outputs(WINE) == pytest.approx(task.run(3).outputs(WINE))


def test_a_step_that_has_changed_since_training_is_refused():
    factor = 1

    class Times:
        def fit(self, train, rng=None):
            return lambda data: data.with_inputs(data.x * factor)

    runs = BASE.but(prepare=[SCALED, Times()]).run(2)
    before, factor = runs.outputs(WINE), -3
    with pytest.raises(ValueError, match="Times no longer gives.*train again"):
        runs.predict(WINE)
    factor = 1
    assert np.array_equal(runs.outputs(WINE), before)


def test_a_split_that_has_changed_since_training_changes_no_result():
    first = 100

    def split(data, seed, run):
        return np.arange(0, first * 1.7, 2), [], np.arange(1, 178, 2)

    runs = BASE.but(split=split).run(2)
    before, first = runs.outputs(WINE), 10
    assert np.array_equal(runs.outputs(WINE), before) and len(runs.prepared().train) == 85


def test_an_order_sees_its_own_weights_and_outputs_and_pays_for_them():
    seen = []

    def looking(train):
        while True:
            train.weights()[:] = 0  # a copy
            seen.append((train.run, train.weights(), train.outputs(train.data.x[:5] + 1)))
            yield np.arange(len(train))

    runs = BASE.but(presentation=looking).run(2, snapshots=True)
    run, weights, outputs = seen[-1]
    assert run == 1 and np.array_equal(weights, runs.weights_at(9)[1])
    assert outputs == pytest.approx(runs.network.predict(weights, runs.prepared(1).train.x[:5] + 1))
    forward = 2 * runs.network.n_weights + 11
    assert (runs.cost.operations - BASE.run(2).cost.operations).tolist() == [50 * forward] * 2
