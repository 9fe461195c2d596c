"""From nothing to a gradebook, with the real nbgrader and the commands of docs/teaching.md."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import workbook as wb
from workbook.book.clinic import dealing

pytestmark = pytest.mark.notebook

MANUAL = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
SECRET = "sesame 1993"
RPROP, OWN, CLINIC = "14_rprop", "momentum", "clinic"
RIGHT = {
    "rprop-step": wb.solution("rprop-step").code,
    "rprop-sprint": "sprinter = wb.Rprop(initial_step=1.0)",
    "rprop-frozen": 'cause = "b"',
}
# What each student writes in place of right answers. Each slip costs its own exercise.
SLIPS = {
    "editor": {"rprop-step": "def next_step(step:", "rprop-frozen": 'cause = "a"'},
    "looper": {
        "rprop-step": "import time\ndef next_step(*given):\n    while True:\n        time.sleep(1)",
        "rprop-sprint": 'mine = wb.Rprop(initial_step=1.0)\nwb.check("rprop-sprint", mine)',
    },
}


def shell(commands, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    alias = 'workbook() { python -m workbook "$@"; }'
    done = subprocess.run(
        ["bash", "-ec", f"{alias}\n{commands}"],
        cwd=folder,
        env=os.environ | {"PATH": path, "WORKBOOK_STRICT": "0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def part_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def hand_in(course, student, name, answers, change=lambda cells: None):
    notebook = nbformat.read(course / "release" / name / f"{name}.ipynb", 4)
    assert set(answers) <= set(map(part_of, notebook.cells))
    for cell in notebook.cells:
        cell.source = answers.get(part_of(cell), cell.source)
    change(notebook.cells)
    folder = course / "submitted" / student / name
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def meddle(cells):
    """Empty the test of the wrong answer, and delete the test of a right one."""
    for cell in list(cells):
        if part_of(cell) == "test-rprop-frozen":
            cell.source, cell.metadata.tags = "pass", ["skip-execution"]
            cell.metadata.nbgrader.update(locked=False, points=9)
        if part_of(cell) == "test-rprop-sprint":
            cells.remove(cell)
        if "@wb.lab" in cell.source:
            cell.outputs = [new_output("display_data", {"text/plain": "a saved picture"})]


def fault_of(student):
    return dealing.fault_of(dealing.key_of(student, SECRET)).name


@pytest.fixture(scope="module")
def course(tmp_path_factory, optional):
    optional("nbgrader")
    home = tmp_path_factory.mktemp("lecturer")
    course = home / "course"
    kinds = {"python": new_code_cell, "markdown": new_markdown_cell}
    blocks = re.findall(r"```(python|markdown)\n(.*?)\n```", MANUAL, re.DOTALL)
    cells = [kinds[kind](text) for kind, text in blocks]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), home / "momentum.ipynb")
    (course / "marking").mkdir(parents=True)
    (course / "marking/secret.txt").write_text(SECRET)

    setting, collecting, marking = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
    shell(setting.replace(r"ben\n", r"ben\ncy\ndee\n"), home)
    shell(collecting, home)
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as settings:
        settings.write("c.Execute.timeout = 15\n")  # the looper's cell runs for all of it
    hand_in(course, "editor", RPROP, RIGHT | SLIPS["editor"], meddle)
    hand_in(course, "looper", RPROP, RIGHT | SLIPS["looper"])
    noisy = "import sys\ndef step_length(a, b):\n    print('seen', a, file=sys.stderr)\n    return "
    hand_in(course, "cy", OWN, {"top-speed": f"{noisy}a / (1 - b)"})
    hand_in(course, "dee", OWN, {"top-speed": f"{noisy}a"})

    assert fault_of("cy") != fault_of("dee")
    cure = wb.clinic(student="cy", secret=SECRET).cure.solution
    for student in ("cy", "dee"):  # Dee finds her fault, and copies Cy's cure
        answers = {
            "student": f"me = {student!r}",
            "diagnosis": f"diagnosis = {fault_of(student)!r}",
            "cure": f"cure = case.experiment.but(**{cure!r})",
        }
        hand_in(course, student, CLINIC, answers)
    shell(marking, home)
    return course


def score(course, student, name):
    with (course / "grades.csv").open() as file:
        rows = {(row["student_id"], row["assignment"]): row for row in csv.DictReader(file)}
    return float(rows[student, name]["score"])


def marked(course, student, name):
    return nbformat.read(course / "autograded" / student / name / f"{name}.ipynb", 4).cells


def test_a_perfect_submission_gets_all_automatic_marks_and_a_blank_one_none(course):
    for name in (RPROP, OWN, CLINIC):
        tests = [c for c in marked(course, "ben", name) if part_of(c).startswith("test-")]
        assert score(course, "ben", name) == sum(c.metadata.nbgrader.points for c in tests) > 0
        assert score(course, "ada", name) == 0


def test_a_slip_costs_its_exercise_and_no_other(course):
    for student, slips in SLIPS.items():
        assert score(course, student, RPROP) == len(RIGHT) - len(slips)
        cells = {part_of(cell): cell for cell in marked(course, student, RPROP)}
        for exercise in RIGHT:
            kinds = [output.output_type for output in cells[f"test-{exercise}"].outputs]
            assert ("error" in kinds) == (exercise in slips), (student, exercise)


def test_an_own_exercise_is_marked_and_printing_costs_nothing(course):
    assert (score(course, "cy", OWN), score(course, "dee", OWN)) == (1, 0)


def test_a_classmates_cure_for_another_fault_earns_nothing(course):
    assert (score(course, "cy", CLINIC), score(course, "dee", CLINIC)) == (3, 1)


def test_labs_and_claims_are_not_run_and_keep_their_pictures(course):
    cells = marked(course, "editor", RPROP)
    labs = [cell.outputs for cell in cells if "@wb.lab" in cell.source]
    assert labs and all("a saved picture" in json.dumps(outputs) for outputs in labs)
    assert not any(cell.outputs for cell in cells if "wb.claim(" in cell.source)


def test_neither_the_students_version_nor_the_feedback_gives_a_solution_away(course):
    files = [*course.glob("release/*/*"), *course.glob("feedback/ada/*/*")]
    files += course.glob("feedback/dee/*/*")
    assert len(files) >= 10
    for file in files:
        text = re.sub(r"<[^<>\n]+>", "", file.read_text(encoding="utf-8"))
        for secret in ("wb.solution", "BEGIN SOLUTION", "top_speed", "geometric series", SECRET):
            assert secret not in text, (file, secret)
        for secret in ("seen 0.", "should return", "initial_step=1.0)", "cause = 'b'"):
            assert secret not in text, (file, secret)
