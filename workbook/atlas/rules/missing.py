"""Chapter 5: irrelevant inputs, gaps and levels."""

import workbook as wb
from workbook.atlas import spoiling
from workbook.atlas.bench import Bench
from workbook.atlas.contest import Contest, Rival, rule
from workbook.atlas.measures import unseen_error
from workbook.data.prepare import DEFAULT, FillMissing, ZScore


@rule(chapter=5, modern=True)
def irrelevant_inputs_hurt(bench: Bench) -> Contest:
    """Irrelevant inputs should be left out: they raise the error on unseen patterns.

    The table gets as many inputs again, all pure noise. Both rivals stop early.
    """
    cluttered = bench.careful.but(data=spoiling.with_noise_inputs(bench.data))
    return Contest(
        Rival("without noise inputs", bench.careful),
        Rival("with noise inputs", cluttered),
        unseen_error(bench),
    )


@rule(chapter=5, modern=True)
def dropping_loses_information(bench: Bench) -> Contest:
    """When data are limited, dropping the patterns with gaps does worse than filling the gaps.

    Half of the patterns get a gap, and training has 100 patterns at most before any is dropped.
    """
    gappy = bench.careful.but(data=spoiling.with_scattered_gaps(bench.data))
    limited = wb.prepare.Subsample(min(100, bench.patterns))
    return Contest(
        Rival("fill", gappy.but(prepare=[limited, *DEFAULT])),
        Rival("drop", gappy.but(prepare=[limited, wb.prepare.DropMissing(), *DEFAULT])),
        unseen_error(bench),
    )


@rule(chapter=5, modern=True)
def flag_reveals_influence(bench: Bench) -> Contest:
    """Where gaps have an influence, a flag input shows it: the test error is lower with one.

    The input that goes most closely with the target loses its largest 30% of values.
    """
    bench.require_amounts()
    gappy = bench.careful.but(data=spoiling.with_telling_gaps(bench))
    return Contest(
        Rival("flag", gappy.but(prepare=[wb.prepare.FlagMissing(), *DEFAULT])),
        Rival("no flag", gappy),
        unseen_error(bench),
    )


@rule(chapter=5, modern=True)
def one_hot_beats_number(bench: Bench) -> Contest:
    """One input for each level gives a lower test error than one number for all levels."""
    most = max(map(len, bench.data.levels.values()), default=0)
    bench.require(most >= 3, "It has no nominal input with three levels or more.")
    numbered = bench.careful.but(prepare=[FillMissing(), wb.prepare.AsNumber(), ZScore()])
    return Contest(
        Rival("one-hot", bench.careful), Rival("one number", numbered), unseen_error(bench)
    )
