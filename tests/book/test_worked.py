"""Each worked step agrees with the library, and each of its lines with the line's own numbers."""

import math
import re
from itertools import pairwise

import numpy as np
import pytest

import workbook as wb
from workbook.nn.activations import resolve
from workbook.nn.backpropagation import Layer, backward
from workbook.teaching.typeset import typeset

SEEDS = range(40)
SIGMOID, LINEAR = resolve("sigmoid"), resolve("linear")
each_step = pytest.mark.parametrize("id", wb.worked.ids)


class Gradients:
    """An objective that hands out a list of gradients."""

    def __init__(self, gradients):
        self.gradients = iter(gradients)

    def gradient(self, weights):
        return np.full_like(weights, next(self.gradients))


def path(optimizer, gradients, start=0.0):
    updates = optimizer(np.array([[float(start)]]), Gradients(gradients))
    return [start, *(next(updates).item() for _ in gradients)]


def last_change(optimizer, gradients):
    return np.diff(path(optimizer, gradients))[-1]


def logit(o):
    return np.log(o / (1 - o))


def layer(W, b, f):
    return Layer(np.array(W, float), np.array(b, float), f)


def bias_gradient(layers, t, loss=None):
    """A unit's δ is the derivative of its bias."""
    return backward(layers, np.zeros((1, 1)), np.array([t]), loss or wb.loss.Squared())[0][1][0]


def column(values):
    return wb.Dataset(
        np.array(values, float), ["a", "b"] * (len(values) // 2) + ["a"] * (len(values) % 2)
    )


def forward(x, w, b):
    return wb.Network((2, 1), output="sigmoid").predict(np.array([*w, b]), np.array([x])).item()


def hidden_delta(h, w, deltas):
    above = layer([[w[0]], [w[1]]], [0, 0], LINEAR)
    return bias_gradient([layer([[0]], [logit(h)], SIGMOID), above], h * np.array(w) - deltas)


def weight_update(w, x, delta, rate):
    t = np.array([[w * x - delta]])
    ((gradient, _),) = backward([layer([[w]], [0], LINEAR)], np.array([[x]]), t, wb.loss.Squared())
    return path(wb.Descent(rate), [gradient.item()], w)[-1]


def softmax_cross_entropy(nets, right):
    o = resolve("softmax").forward(np.array([nets], float))
    return -np.log(o[0, right])


def count_operations(sizes, patterns):
    # A swarm only passes forward, so its cost is the forward passes and what it declares.
    def stay(weights, objective):
        while True:
            objective.error(weights)
            yield weights

    stay.operations = 0
    rng = np.random.default_rng(0)
    data = wb.Dataset(rng.normal(size=(patterns, sizes[0])), rng.normal(size=(patterns, sizes[2])))
    experiment = wb.Experiment(data, hidden=sizes[1], optimizer=stay, epochs=1, split=None)
    return experiment.run(1).cost.operations[0]


def one_hot_inputs(amounts, levels):
    names = [f"x{i}" for i in range(amounts + 2)]
    words = {names[i]: [f"level {k}" for k in range(n)] for i, n in enumerate(levels)}
    data = wb.Dataset(np.zeros((2, len(names))), [0.0, 1.0], inputs=names, levels=words)
    return wb.prepare.OneHot().fit(data)(data).x.shape[1]


def quartile_fences(values):
    def is_outlier(last):
        return wb.prepare.DropByFences().far_out(np.array([*values[:-1], last], float))[-1]

    return next(last for last in np.arange(values[6], 120, 0.5) if is_outlier(last + 0.01))


def scaled(step, values, new):
    return step.fit(column(values))(column([new, new])).x[0, 0]


def z_axis(x):
    corners = wb.Dataset(np.array([[-1.0] * len(x), [1.0] * len(x)]), ["a", "b"])
    return wb.prepare.ZAxis().fit(corners)(wb.Dataset(np.array([x, x]), ["a", "b"])).x[0, -1]


def early_stopping(errors, patience):
    class Watch:
        epoch = np.array([0])

        def now(self, *_):
            return np.array([errors[self.epoch[0] - 1]])

    decisions, kept = wb.EarlyStopping(patience)(Watch()), None
    for epoch in range(1, len(errors) + 1):
        Watch.epoch = np.array([epoch])
        decision = next(decisions)
        kept = epoch if decision.keep[0] else kept
        if decision.stop[0]:
            return kept


def k_fold(wrong, patterns):
    from workbook.data.splits import parts

    data = wb.Dataset(np.arange(patterns, dtype=float), np.arange(patterns) / 7)
    sizes = [len(parts(wb.KFold(len(wrong)), data, 0, run).test) for run in range(len(wrong))]
    return np.mean(np.divide(wrong, sizes))


def fan_in_range(sizes, layer):
    class AtTheTop:
        def uniform(self, low, high, size):
            return np.full(size, high)

    network = wb.Network(sizes)
    W, _ = list(network.layers(wb.init.FanIn()(network, AtTheTop())))[layer == "output"][:2]
    return W.max()


def largest_stable_rate(curvatures):
    class Bowl:
        def gradient(self, weights):
            return weights * curvatures

    low, high = 0.0, 20.0
    for _ in range(20):
        updates = wb.Descent((low + high) / 2)(np.ones((1, 2)), Bowl())
        grows = np.abs(next(updates)).max() > 1
        low, high = (low, (low + high) / 2) if grows else ((low + high) / 2, high)
    return low


def half_width(values):
    found = wb.stats.interval(values)
    return found.high - found.mean


BY_THE_LIBRARY = {
    "forward": forward,
    "output-delta": lambda o, t: bias_gradient([layer([[0]], [logit(o)], SIGMOID)], [t]),
    "hidden-delta": hidden_delta,
    "weight-update": weight_update,
    "softmax-cross-entropy": softmax_cross_entropy,
    "count-weights": lambda sizes: wb.Network(sizes).n_weights,
    "count-operations": count_operations,
    "success-rate": lambda successes, runs: wb.stats.success_interval(successes, runs).low,
    "t-interval": half_width,
    "one-hot-inputs": one_hot_inputs,
    "quartile-fences": quartile_fences,
    "huber-loss": lambda t, o, epsilon: wb.loss.Huber(epsilon).value(np.array(t), np.array(o)),
    "min-max": lambda value, old, new: scaled(wb.prepare.MinMax(*new), old, value),
    "z-score": lambda values, new: scaled(wb.prepare.ZScore(), values, new),
    "z-axis": z_axis,
    "early-stopping": early_stopping,
    "k-fold": k_fold,
    "fan-in-range": fan_in_range,
    "momentum": lambda rate, momentum, gradients: last_change(
        wb.Descent(rate, momentum), gradients
    ),
    "momentum-limit": lambda rate, momentum, gradient: last_change(
        wb.Descent(rate, momentum), [gradient] * 300
    ),
    "largest-stable-rate": largest_stable_rate,
    # With θ = 0 the running mean is the last gradient, and the first step leaves the rate alone.
    "delta-bar-delta": lambda rate, kappa, phi, mean, gradient: last_change(
        wb.DeltaBarDelta(rate, kappa, phi, theta=0), [mean, gradient]
    ),
    "rprop": lambda w, step, gradients: path(wb.Rprop("irprop-", step), gradients, w)[-1],
    "adam": lambda rate, gradients: last_change(wb.Adam(rate), gradients),
}


@each_step
def test_the_library_gives_the_same_answer(id):
    for seed in SEEDS[:12]:
        step = wb.worked(id, seed)
        assert BY_THE_LIBRARY[id](**step.given) == pytest.approx(step.answer, rel=2e-3, abs=1e-5)


def calculated(side):
    """One side of an equation, as a calculator gives it. None if it holds a symbol."""
    side = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", side.replace(r"\cdot", "*"))
    side = re.sub(r"e\^\{([^{}]*)\}", r"exp(\1)", side).replace("^", "**").replace(r"\ln", "log")
    if re.search(r"[^-+*/().\d ]", re.sub("sqrt|exp|log", "", side)):
        return None
    return eval(side, vars(math).copy())


@each_step
def test_every_line_follows_from_the_numbers_that_it_shows(id):
    checked = 0
    for seed in SEEDS:
        step = wb.worked(id, seed)
        for formula in re.findall(r"\$([^$]+)\$", step.working):
            numbers = [x for x in map(calculated, formula.split("=")) if x is not None]
            if len(numbers) > 1:
                # A result that lies just half-way, such as 6.7375, may be rounded up or down.
                allowed = [float(f"{numbers[-2] * (1 + hair):.4g}") for hair in (-1e-12, 1e-12)]
                shown = pytest.approx(float(f"{numbers[-1]:.4g}"), abs=1e-12)
                assert shown in allowed, formula
                checked += 1
        assert f"{step.answer:g}" in step.lines[-1]
    assert checked >= len(SEEDS) or id == "early-stopping"


@each_step
def test_a_slip_is_named_and_rounding_is_not(id):
    for seed in SEEDS:
        step = wb.worked(id, seed)
        whole = isinstance(step.answer, int)
        asked = (
            round(step.answer, 3) if "decimals" in step.question else float(f"{step.answer:.3g}")
        )
        assert step.fault_in(step.answer if whole else asked) is None
        assert len(step.slips) >= 2
        assert [step.fault_in(wrong) for wrong in step.slips.values()] == list(step.slips)


@each_step
def test_a_seed_decides_the_numbers_and_all_maths_is_typeset(id):
    assert wb.worked(id, 5) == wb.worked(id, 5)
    assert len({wb.worked(id, seed).question for seed in SEEDS}) >= 15
    step = wb.worked(id)
    html = typeset("\n\n".join([step.question, step.working, *step.slips]))
    assert not re.search(r"[$\\]|<code>", html)


def test_each_practice_card_has_new_numbers():
    first, second = wb.worked.practice("momentum"), wb.worked.practice("momentum")
    assert first.steps != second.steps and "working" not in repr(first)


@pytest.mark.parametrize("id", wb.worked.ids)
def test_the_answer_just_seen_is_never_the_next_right_one(id):
    worked = type(wb.worked)()
    for seed in range(4):
        example, asked = worked(id, seed), worked.practice(id).steps
        assert all(step.fault_in(example.answer) for step in asked)
        assert all(step.fault_in(before.answer) for before, step in pairwise(asked))


def test_an_unknown_step_is_refused():
    with pytest.raises(ValueError, match="rprop"):
        wb.worked("r-prop")


def test_typeset_text_stays_text():
    html = typeset(r"<b>x</b> $\text{<img src=x onerror=y>}$ costs $5 or $6")
    assert "<b>" not in html and "<img" not in html and "costs $5 or $6" in html
