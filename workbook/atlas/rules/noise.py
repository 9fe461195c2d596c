"""Chapter 8: noise on the inputs."""

import workbook as wb
from workbook.atlas.bench import Bench, around
from workbook.atlas.contest import Contest, Rival, rule
from workbook.atlas.measures import speed, unseen_error
from workbook.data.prepare import DEFAULT


def _scarce(bench: Bench) -> wb.Experiment:
    """Forty patterns in two batches, and time enough to learn them closely."""
    return bench.in_batches(bench.plain, 25).but(prepare=[bench.few, *DEFAULT], epochs=60)


@rule(chapter=8, modern=True)
def noise_helps_small_sets(bench: Bench) -> Contest:
    """With few training patterns, noise on the inputs lowers the error on unseen ones.

    Forty patterns train for 60 epochs. The size of the noise and both rates are tuned on
    validation patterns, which by itself spares the rival much of its overtraining.
    """
    noisy = _scarce(bench).but(presentation=wb.present.InputNoise())
    return Contest(
        Rival("noise", noisy, {"sd": around(0.4, 2)}),
        Rival("no noise", _scarce(bench)),
        unseen_error(bench),
    )


@rule(chapter=8)
def noise_shortens_training(bench: Bench) -> Contest:
    """Input noise with a small variance shortens training.

    The tuner chooses σ = 0.03 or 0.1, for descent in batches of 32. The goals are for the error
    on the clean training patterns.
    """
    clean = bench.in_batches(bench.racing, 32)
    noisy = clean.but(presentation=wb.present.InputNoise())
    return Contest(
        Rival("small noise", noisy, {"sd": {0.03: 0.03, 0.1: 0.1}}),
        Rival("no noise", clean),
        speed(bench),
    )


@rule(chapter=8, modern=True)
def boundary_noise_helps(bench: Bench) -> Contest:
    """With few patterns, noisy copies of those near the decision boundary lower the test error.

    A quarter of 40 patterns are copied in each epoch, and both rivals get equal presentations.
    """
    bench.require_classes()
    copying = _scarce(bench).but(presentation=wb.present.BoundaryNoise(share=0.25), epochs=48)
    return Contest(
        Rival("boundary noise", copying, {"sd": around(0.4, 2)}),
        Rival("no noise", _scarce(bench)),
        unseen_error(bench),
    )
