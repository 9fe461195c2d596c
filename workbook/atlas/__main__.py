"""`python -m workbook.atlas [RULE ...]` replaces the stored results of these rules.

Without a rule, it replaces those that are stale. This is for those who change the library.
"""

import sys

from workbook.atlas import computing, store
from workbook.atlas.cell import Cell
from workbook.atlas.protocol import RUNS
from workbook.atlas.rules import RULES, find
from workbook.atlas.tables import panel


def refresh(ids: list[str]) -> None:
    rules = [find(id) for id in ids] or [rule for rule in RULES.values() if store.is_stale(rule)]
    jobs = computing.jobs_for(rules, panel(), RUNS, seed=0)
    cells: dict[int, Cell] = {}
    with computing.all_cores() as executor:
        for number, cell in computing.finished(jobs, executor):
            cells[number], rule = cell, jobs[number].rule
            its_own = [other for other, job in enumerate(jobs) if job.rule is rule]
            if all(other in cells for other in its_own):
                store.save(rule, [cells[other] for other in its_own])
                seconds = sum(cells[other].seconds for other in its_own)
                print(f"{rule.id}: stored, after {seconds:.0f} CPU-seconds", flush=True)


if __name__ == "__main__":
    refresh(sys.argv[1:])
