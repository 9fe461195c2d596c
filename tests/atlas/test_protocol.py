"""The protocol judges fairly, and every rule copes with an awkward table."""

from dataclasses import replace

import numpy as np
import pytest

import workbook as wb
from workbook.analysis.verdicts import VERDICTS
from workbook.atlas import RULES, Bench, Contest, Rival, Rule, measures, spoiling
from workbook.atlas.protocol import Choice, Protocol

SERVO = wb.datasets.servo()


class Untuned(Protocol):
    """Takes the first value of every grid, which tries a rule's code at a tenth of the cost."""

    def choice(self, rival, measure):
        return Choice({name: next(iter(values)) for name, values in rival.tune.items()})


def thirty_penguins(target):
    """Gaps, levels, an input that never varies and, for the species, a class with one member."""
    birds = wb.datasets.with_gaps(wb.datasets.penguins(target)[np.r_[0:15, 152:166, 300]], 0.1)
    return birds.with_inputs(np.c_[birds.x, np.ones(30)], [*birds.inputs, "always one"])


AWKWARD = {
    (target, recipe): Untuned(Bench(thirty_penguins(target), recipe), runs=4)
    for target in ("species", "body_mass_g")
    for recipe in ("classic", "modern")
}


def mine(setup):
    return Rule("mine", "A rule of my own.", setup, recipes=("classic",))


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_on_an_awkward_table_a_rule_gives_a_verdict_or_a_reason(rule):
    for (_, recipe), protocol in AWKWARD.items():
        if recipe in rule.recipes:
            cell = protocol.cell(rule, "thirty penguins")
            assert cell.verdict in VERDICTS or cell.evidence.startswith(("It ", "Its ", "No "))


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_whose_rivals_are_the_same_method_never_holds(rule):
    def against_itself(bench):
        made = rule.setup(bench)
        contests = made if isinstance(made, list) else [made]
        return [replace(contest, other=contest.praised) for contest in contests]

    cell = AWKWARD["species", "classic"].cell(replace(rule, setup=against_itself), "")
    assert cell.verdict != "holds"


def other_luck(network, rng):
    rng.random()
    return wb.init.FanIn()(network, rng)


@pytest.mark.parametrize("measure", [measures.speed, measures.unseen_error])
def test_nor_does_it_hold_if_the_twins_differ_by_luck(measure):
    def twins(bench):
        lucky = bench.racing.but(init=other_luck)
        return Contest(Rival("one", bench.racing), Rival("twin", lucky), measure(bench))

    cell = wb.atlas.try_rule(mine(twins), SERVO)
    assert cell.low < cell.high and cell.verdict in ("too small to matter", "undecided")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (SERVO[:19], "fewer than 20 rows"),
        (wb.Dataset(np.arange(30), np.full(30, 0.1)), "never varies"),
        (wb.Dataset(np.arange(30), ["a"] * 30), "never varies"),
        (wb.Dataset(np.ones(200), np.arange(200.0) % 7), "no goal"),
    ],
)
def test_a_table_that_cannot_judge_says_why(data, reason):
    cell = wb.atlas.try_rule("momentum-speeds-up", data)
    assert cell.verdict == "does not apply" and reason in cell.evidence
    assert reason in repr(cell)


def test_the_praised_rival_can_lose_and_the_lead_turns_round():
    def contest(first, second):
        def setup(bench):
            a, b = (Rival(f"{n} epochs", bench.to_the_end.but(epochs=n)) for n in (first, second))
            return Contest(a, b, measures.training_error(bench))

        return wb.atlas.try_rule(mine(setup), SERVO, runs=10)

    long, short = contest(50, 2), contest(2, 50)
    assert (long.verdict, short.verdict) == ("holds", "fails")
    assert long.estimate == -short.estimate > 0


def test_a_budget_that_both_rivals_spend_decides_nothing():
    def hopeless(bench):
        # Per epoch the sample is far cheaper, and neither run gets anywhere.
        slow = bench.racing.but(optimizer=wb.Descent(1e-6), epochs=5)
        sample = slow.but(presentation=wb.present.RandomSample(10))
        rivals = Rival("sample", sample, keep_rate=True), Rival("all", slow, keep_rate=True)
        return Contest(*rivals, measures.speed(bench, "presentations"))

    cell = wb.atlas.try_rule(mine(hopeless), SERVO, runs=20)
    assert cell.low > 1.25 and (cell.verdict, cell.failures) == ("undecided", (20, 20))


def test_speed_lies_within_an_epoch_of_the_arrivals_at_both_goals():
    bench = Bench(SERVO)
    runs = bench.racing.run(20)
    loose, tight = (runs.arrival(mse=goal) for goal in (bench.pilot.loose, bench.pilot.tight))
    arrived, found = runs.succeeded, measures.speed(bench).of(runs)
    assert arrived.mean() >= 0.8 and bench.pilot.tight < bench.pilot.loose < bench.no_skill
    assert (found[arrived] <= np.sqrt(loose * tight)[arrived]).all()
    assert (found[arrived] > np.sqrt((loose - 1) * (tight - 1))[arrived]).all()


def test_another_seed_gives_new_runs_with_the_same_goals_and_settings():
    one, two = (wb.atlas.try_rule("rate-by-fanin", SERVO, runs=10, seed=seed) for seed in (1, 2))
    assert one.estimate != two.estimate
    assert one.settings | {"seed": 2} == two.settings


def test_a_series_is_split_in_order_and_a_long_table_is_cut_down():
    assert Bench(wb.datasets.sunspots()).base.split == wb.InOrder()
    assert not Bench(wb.datasets.cars()).series
    long = Bench(wb.datasets.lagged(np.sin(np.arange(5000)), 3))
    assert long.shortened and np.array_equal(long.data.rows, np.arange(2997, 4997))


def test_spoiling_gives_the_stated_dose():
    rng, wine = np.random.default_rng(0), wb.datasets.wine()
    relabelled = spoiling.WrongTargets().resample(wine, rng)
    assert (relabelled.t != wine.t).sum() == 12 and np.array_equal(relabelled.x, wine.x)
    moved = spoiling.WrongTargets().resample(SERVO, rng).t - SERVO.t
    assert moved[moved != 0] == pytest.approx([4 * SERVO.t.std()] * 11)
    assert ((spoiling.WildInputs().resample(wine, rng).x != wine.x).sum(axis=0) == 1).all()
    assert sorted(np.unique(spoiling.RareClass().resample(wine, rng).t, return_counts=True)[1]) == [
        3,
        59,
        71,
    ]
    gappy = spoiling.with_scattered_gaps(wb.datasets.vehicle())
    assert np.isnan(gappy.x).any(axis=1).mean() == pytest.approx(0.5, abs=0.05)
