"""Chapter 12: where the weights start."""

import workbook as wb
from workbook.atlas.bench import Bench, around
from workbook.atlas.contest import Contest, Rival, rule
from workbook.atlas.measures import speed, training_error
from workbook.data.prepare import DEFAULT


def _search(bench: Bench, optimizer: object) -> wb.Experiment:
    """Every member of a population costs a pass, so the network and the data are small."""
    limited = wb.prepare.Subsample(min(100, bench.patterns))
    return bench.base.but(optimizer=optimizer, hidden=(4,), prepare=[limited, *DEFAULT], epochs=40)


@rule(chapter=12)
def zero_start_no_learning(bench: Bench) -> Contest:
    """Hidden units that all start at zero stay alike, and learn less than from a random start.

    The units are sigmoids, which can then still learn as one unit. So this asks less than the
    textbook's "no learning". Descent runs for 200 epochs.
    """
    random = bench.plain.but(activation="sigmoid", epochs=200)
    return Contest(
        Rival("random start", random),
        Rival("zero start", random.but(init=wb.init.Zeros())),
        training_error(bench),
    )


@rule(chapter=12, modern=True)
def large_weights_saturate(bench: Bench) -> Contest:
    """Weights that start large make training slower: ±5 needs more epochs than ±0.3."""
    return Contest(
        Rival("±0.3", bench.racing.but(init=wb.init.Uniform(0.3))),
        Rival("±5", bench.racing.but(init=wb.init.Uniform(5.0))),
        speed(bench),
    )


@rule(chapter=12, tie_is_enough=True)
def fanin_range_good(bench: Bench) -> Contest:
    """Weights in ±1/√fan-in are a good start, even beside the best fixed range.

    The fixed range is tuned. So "too small to matter" is to the rule's credit: it does as well
    without a search.
    """
    fixed = bench.racing.but(init=wb.init.Uniform())
    return Contest(
        Rival("±1/√fan-in", bench.racing),
        Rival("best fixed range", fixed, {"limit": around(0.4, 2)}),
        speed(bench),
    )


@rule(chapter=12)
def mutation_escapes_zero(bench: Bench) -> Contest:
    """From all-zero weights, a genetic algorithm learns if it has mutation.

    Its rival has none. Four hidden units learn 100 patterns at most, for 40 generations.
    """
    from_zero = _search(bench, wb.Genetic()).but(init=wb.init.Zeros())
    return Contest(
        Rival("mutation", from_zero, {"step": around(0.3, 3)}),
        Rival("no mutation", from_zero.but(optimizer=wb.Genetic(mutation=0))),
        training_error(bench),
    )


@rule(chapter=12)
def populations_need_spread(bench: Bench) -> list[Contest]:
    """A swarm and a genetic algorithm both learn more if they start spread over the weights.

    The tuner chooses ±1 or ±5, against ±0.1. Four hidden units learn 100 patterns at most, for
    40 generations.
    """
    contests = []
    for name, optimizer in {"swarm": wb.Swarm(), "genetic": wb.Genetic()}.items():
        narrow = _search(bench, optimizer).but(init=wb.init.Uniform(0.1))
        wide = Rival(f"{name}, spread", narrow, {"limit": {1: 1.0, 5: 5.0}})
        contests.append(Contest(wide, Rival(f"{name}, ±0.1", narrow), training_error(bench)))
    return contests
