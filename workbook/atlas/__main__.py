"""Replace the stored results. This is for those who change the library.

python -m workbook.atlas main [RULE ...]            these rules, or else those that are stale
python -m workbook.atlas predict                    for the rules that have no prediction yet
python -m workbook.atlas confirmation [RULE ...]
python -m workbook.atlas guide > docs/rules.md
"""

import argparse
import json

from workbook.atlas import computing, guide, results, store
from workbook.atlas.cell import Cell
from workbook.atlas.protocol import RUNS
from workbook.atlas.rules import RULES, find
from workbook.atlas.tables import CONFIRMATION, PANELS, panel
from workbook.common.files import write_whole


def refresh(panel_name: str, ids: list[str]) -> None:
    """Compute rules on one panel, and store each as soon as it is done."""
    stale = [rule for rule in RULES.values() if store.is_stale(rule, panel_name)]
    jobs = computing.jobs_for([find(id) for id in ids] or stale, panel(panel_name), RUNS, seed=0)
    cells: dict[int, Cell] = {}
    with computing.all_cores() as executor:
        for number, cell in computing.finished(jobs, executor):
            cells[number], rule = cell, jobs[number].rule
            its_own = [other for other, job in enumerate(jobs) if job.rule is rule]
            if all(other in cells for other in its_own):
                store.save(rule, panel_name, [cells[other] for other in its_own])
                seconds = sum(cells[other].seconds for other in its_own)
                print(f"{rule.id}: stored, after {seconds:.0f} CPU-seconds", flush=True)


def predictions() -> dict[str, str]:
    """The standing that the main panel predicts for each rule and recipe."""
    return {f"{s.rule.id}, {s.recipe}": str(s.prediction) for s in results().summaries()}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("step", choices=[*PANELS, "predict", "guide"])
    parser.add_argument("rules", nargs="*")
    options = parser.parse_args()
    if options.step == "predict":
        kept = predictions() | store.committed_predictions()  # a prediction is made only once
        text = json.dumps(kept, indent=1, ensure_ascii=False) + "\n"
        write_whole(store.PREDICTIONS, text.encode())
    elif options.step == "guide":
        print(guide.page(results()), end="")
    elif (
        options.step == CONFIRMATION
        and store.committed_predictions().keys() != predictions().keys()
    ):
        parser.error("The predictions come first. Run `predict`, and commit its file.")
    else:
        refresh(options.step, options.rules)


if __name__ == "__main__":
    main()
