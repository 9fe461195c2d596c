"""Chapter 6: outliers."""

import workbook as wb
from workbook.atlas import spoiling
from workbook.atlas.bench import Bench, around
from workbook.atlas.contest import Contest, Rival, rule
from workbook.atlas.measures import unseen_error
from workbook.data.prepare import DEFAULT


def _spoilt(bench: Bench) -> wb.Experiment:
    return bench.careful.but(prepare=[spoiling.WrongTargets(), *DEFAULT])


@rule(chapter=6)
def outlier_pulls_fit(bench: Bench) -> Contest:
    """With the squared error, outliers in the training part raise the error on unseen patterns.

    One training target in 15 is another class, or 4 standard deviations too high. Both rivals
    stop early, on clean validation patterns.
    """
    return Contest(
        Rival("clean", bench.careful), Rival("with outliers", _spoilt(bench)), unseen_error(bench)
    )


@rule(chapter=6, modern=True)
def removal_loses_information(bench: Bench) -> Contest:
    """Removing outliers before training removes information too, and raises the test error.

    The table is as it came. A pattern goes if a value is over 3 standard deviations from its mean.
    """
    removal = wb.prepare.DropByZScore(3.0)
    left = len(removal.resample(bench.data))
    bench.require(left < len(bench.data), "No value is over 3 standard deviations from its mean.")
    return Contest(
        Rival("keep all", bench.careful),
        Rival("remove", bench.careful.but(prepare=[removal, *DEFAULT])),
        unseen_error(bench),
    )


@rule(chapter=6)
def capped_loss_ignores_outliers(bench: Bench) -> Contest:
    """With outliers in the training part, a loss that is constant beyond ε lowers the test error.

    The outliers are those of outlier-pulls-fit, and ε is tuned.
    """
    limits = [0.6, 0.75, 0.9] if bench.data.classes else around(1.5, 1.5)
    capped = _spoilt(bench).but(loss=wb.loss.Capped())
    return Contest(
        Rival("capped", capped, {"epsilon": limits}),
        Rival("squared", _spoilt(bench)),
        unseen_error(bench),
    )


@rule(chapter=6)
def bdr_removes_outliers(bench: Bench) -> Contest:
    """With outliers in the training part, bimodal distribution removal lowers the test error.

    The outliers are those of outlier-pulls-fit. The tuner chooses how often patterns are removed,
    and between the two readings of the method.
    """
    removing = _spoilt(bench).but(presentation=wb.present.BimodalRemoval())
    return Contest(
        Rival("with removal", removing, {"every": [5, 10, 20], "errors": ["scaled", "raw"]}),
        Rival("without", _spoilt(bench)),
        unseen_error(bench),
    )
