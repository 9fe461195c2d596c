"""`workbook assign`: chapters, a lecturer's notebooks and the clinic as an nbgrader course."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from workbook.publishing import chapters


def add_to(commands: Any) -> None:
    about = "write chapters into OUT as assignments, which nbgrader hands out and marks"
    parser = commands.add_parser("assign", help=about, description=about)
    parser.add_argument("folder", metavar="OUT", type=Path)
    parser.add_argument(
        "chapters",
        metavar="CHAPTER",
        nargs="+",
        help="a number, a name, a notebook or a folder of them; or `clinic`, with --students",
    )
    parser.add_argument(
        "--students",
        metavar="FILE",
        type=Path,
        help="the ids that get a case of the clinic: one to a line, or a CSV file's column `id`",
    )
    parser.add_argument(
        "--force", action="store_true", help="overwrite files that you have changed"
    )
    parser.set_defaults(run=assign)


def assign(options: Namespace) -> int:
    from workbook.publishing.course import clinic, folder
    from workbook.publishing.course.assignment import assignment
    from workbook.publishing.folder import Folder

    wanted = [name for name in options.chapters if name != clinic.NAME]
    if (clinic.NAME in options.chapters) != bool(options.students):
        raise ValueError("`clinic` and --students FILE go together. Give both, or neither.")
    students = clinic.students_in(options.students) if options.students else []
    paths = chapters.find(wanted) if wanted else []
    _check_names([path.stem for path in paths] + ([clinic.NAME] if students else []))

    assignments = []
    for made in map(assignment, paths):
        if made.points(by_hand=False) or made.points(by_hand=True):
            assignments.append(made)
        else:
            print(f"{made.name}: left out, as it has no wb.check and no question to hand in.")
    if not assignments and not students:
        raise ValueError("There is nothing to mark. Add an exercise or a question to hand in.")

    with Folder(options.folder, "assign", options.force) as course:
        if students:
            assignments.append(clinic.assignment(students, folder.secret_of(options.folder)))
        folder.write(course, assignments)
    for made in assignments:
        automatic, by_hand = made.points(by_hand=False), made.points(by_hand=True)
        print(f"{made.name}: points marked automatically {automatic:g}, by hand {by_hand:g}.")
        for note in made.notes:
            print(f"  {note}")
    if course.kept:
        print(f"Kept, as you have changed them (--force overwrites): {', '.join(course.kept)}")
    print(f"Next, in {options.folder}: nbgrader generate_assignment {assignments[0].name}")
    return 0


def _check_names(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"Two assignments would be called {name}. Rename one notebook.")
        if sign := re.search(r"[+*?\[]", name):
            raise ValueError(f"nbgrader cannot take a {sign[0]} in the name {name}. Rename it.")
