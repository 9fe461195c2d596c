"""Is the clinic fair? Deals cases to many ids, and tries the intended cure and the obvious ones.

python benchmarks/clinic.py [IDS [CHANGE ...]]

A CHANGE is the start of a name in OBVIOUS. With none, all are tried.
"""

import sys
import time
from collections import Counter

import workbook as wb

OBVIOUS = {
    "RPROP": lambda e: {"optimizer": wb.Rprop()},
    "Adam(0.03)": lambda e: {"optimizer": wb.Adam(0.03)},
    "Descent(0.1, 0.9)": lambda e: {"optimizer": wb.Descent(0.1, 0.9)},
    "3 times the epochs": lambda e: {"epochs": 3 * e.epochs},
    "20 hidden units": lambda e: {"hidden": (20,)},
    "early stopping": lambda e: {"stop": wb.EarlyStopping()},
    "z-scores": lambda e: {"prepare": wb.prepare.DEFAULT},
    "fan-in start": lambda e: {"init": wb.init.FanIn()},
    "whole epochs": lambda e: {"batch": None},
    "Huber loss": lambda e: {"loss": wb.loss.Huber()},
    "decay 0.001": lambda e: {"decay": 0.001},
}


def main(ids: int, changes: tuple[str, ...]) -> None:
    dealt, sick, cured = Counter(), 0, 0
    cures = {name: Counter() for name in OBVIOUS if name.startswith(changes or "")}
    seconds = 0.0
    for number in range(ids):
        start = time.process_time()
        case = wb.clinic(student=f"student {number}", secret="a benchmark")
        cured += bool(wb.check(case.cure, case.cure.solution))
        seconds += time.process_time() - start
        fault = case.diagnosis.solution
        dealt[fault] += 1
        # Doing nothing is against the rules. One more epoch is as good as nothing, and is trained.
        sick += not wb.check(case.cure, {"epochs": case.experiment.epochs + 1})
        for name, faults in cures.items():
            if wb.check(case.cure, OBVIOUS[name](case.experiment)):
                faults[fault] += 1
        print(f"{number + 1} dealt, {sick} sick, {cured} cured", end="\r", file=sys.stderr)
    print(f"{ids} ids: {sick} are sick, and the intended cure passes for {cured}.")
    print(f"Dealing and marking a case takes {seconds / ids:.2f} CPU-seconds.")
    print(f"{len(dealt)} faults, each {min(dealt.values())} to {max(dealt.values())} times.")
    for name, faults in cures.items():
        which = ", ".join(f"{fault} {n}/{dealt[fault]}" for fault, n in faults.most_common())
        print(f"{name:20} cures {faults.total() / ids:4.0%}  {which}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, tuple(sys.argv[2:]))
