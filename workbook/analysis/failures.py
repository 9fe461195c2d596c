"""What failed runs hide. Of a run that hit the cap, we know only that it needed more.

So the cap flatters the rival that hits it. A win over that rival is sound: more patience would
only widen it. A win by that rival, or a tie with it, may be the cap's doing.
"""

import numpy as np

from workbook.analysis import stats
from workbook.analysis.verdicts import FAILS, HOLDS, MARGINS, SMALL
from workbook.common import Array

FEW = MARGINS["success"].size  # a share of failures that would not matter as a success rate


def too_many(flags: Array) -> bool:
    return bool(flags.sum() > FEW * len(flags))


def hidden_verdicts(
    leads: Array,
    overstated: Array,
    understated: Array,
    failed: list[Array],
    margin: float,
    confidence: float,
) -> tuple[str, ...]:
    """The verdicts that these runs cannot support, wherever their interval lies.

    - `leads`: each pair's difference, positive where it favours the claim
    - `overstated`, `understated`: the pairs whose true lead may be lower, or higher, by any amount
    - `failed`: each rival's failed runs
    """
    hidden = []
    if not _survives(leads, overstated, margin, confidence):
        hidden.append(HOLDS)
    if not _survives(-leads, understated, margin, confidence):
        hidden.append(FAILS)
    if any(too_many(flags) for flags in failed):
        hidden.append(SMALL)
    return tuple(hidden)


def _survives(leads: Array, doubtful: Array, margin: float, confidence: float) -> bool:
    """Few pairs are in doubt, or the median lead passes the margin even if all those are lost."""
    if not too_many(doubtful):
        return True
    at_worst = np.where(doubtful, -np.inf, leads)
    return bool(stats.median_interval(at_worst, confidence).low > margin)
