"""Chapter 2: what training costs."""

import workbook as wb
from workbook.atlas.bench import Bench, around
from workbook.atlas.contest import Contest, Rival, rule
from workbook.atlas.measures import speed


@rule(chapter=2)
def epochs_mislead(bench: Bench) -> list[Contest]:
    """Epochs are no measure of cost: mini-batches win by epochs, and batch learning by updates.

    Descent in batches of 16 races descent in batch, once in each currency. Both parts must hold.
    """
    bench.require(bench.patterns > 32, "Its training part fills two batches of 16 at most.")
    small = Rival("batches of 16", bench.in_batches(bench.racing, 16))
    whole = Rival("batch learning", bench.racing)
    return [
        Contest(small, whole, speed(bench, "epochs")),
        Contest(whole, small, speed(bench, "updates")),
    ]


@rule(chapter=2)
def cleverer_optimizer_pays(bench: Bench) -> Contest:
    """A cleverer optimizer repays its costly update: RPROP needs fewer operations than descent.

    The rival is plain descent in batch, at its best rate.
    """
    rprop = bench.racing.but(optimizer=wb.Rprop())
    return Contest(
        Rival("RPROP", rprop, {"initial_step": around(0.1, 3)}),
        Rival("descent", bench.racing),
        speed(bench, "operations"),
    )
