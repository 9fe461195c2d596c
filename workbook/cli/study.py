"""`workbook study`: read a table, train on it, and report."""

import json
import re
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from workbook.cli.parser import Commands
from workbook.data.dataset import Dataset

READING = (
    *("inputs", "task", "levels", "numbers", "missing", "groups", "time", "decimal"),
    *("sep", "header", "rows", "sheet", "encoding"),
)
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}
_NAMES = "|".join((*READING, "target", "epochs", "hidden"))
# An argument as the library's messages write it, or a quoted name, which must stay as it is.
_ARGUMENT = re.compile(
    rf"""(?<!\w)'[^']*'|(?<![\w-])({_NAMES})=(range\(.*?\)|\[.*?\]|".*?"|False)?"""
)


def add_to(commands: Commands) -> None:
    about = "train networks on your own table, beside two baselines"
    parser = commands.add_parser("study", help=about, description=about)
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV, TSV, aligned columns or xlsx")
    add("--target", metavar="COLUMN", required=True, help="the column to predict")
    add("--json", action="store_true", help="print one JSON object")
    add("--out", metavar="DIR", help="save the figure, the results table and the report there")
    add("--hidden", metavar="N", type=int, help="the sizes to try (default 4 16)", **_SEVERAL)
    add("--runs", metavar="N", type=int, help="default 30")
    add("--epochs", metavar="N", type=int, help="the most that a run is trained (default 200)")
    add("--seed", metavar="N", type=int, help="default 0")
    add_reading_flags(parser)
    parser.set_defaults(run=run)


def add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how to read the table").add_argument
    add("--inputs", metavar="COLUMN", help="the columns to predict from", **_SEVERAL)
    add("--task", choices=["classes", "numbers"], help="what the target holds")
    add("--levels", metavar="COLUMN", help="columns of labels, taken as written", **_SEVERAL)
    add("--numbers", metavar="COLUMN", help="columns in which every word is a gap", **_SEVERAL)
    add("--missing", metavar="MARK", help="more markers of a gap, such as -200", **_SEVERAL)
    about = "a marker of a gap in one column, as in --missing-in pulse 0"
    add("--missing-in", nargs=2, action="append", metavar=("COLUMN", "MARK"), help=about)
    about = "who each row is about, to test on other people; none if the rows are independent"
    add("--groups", metavar="COLUMN", type=column_or_none, help=about)
    about = "the date or time of each row, to test on the latest; none as for --groups"
    add("--time", metavar="COLUMN", type=column_or_none, help=about)
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--sep", metavar="SIGN", help="what separates cells: a character, tab or space")
    add("--header", metavar="ROW", type=header, help="the row of names, from 1, or none")
    add("--rows", metavar="FIRST-LAST", type=rows, help="the rows to read, such as 2-100")
    add("--sheet", help="a sheet's name, or its number from 1")
    add("--encoding", help="of a text file, such as cp1252 (default utf-8)")


def header(text: str) -> int | bool:
    return False if text.lower() == "none" else int(text)


def column_or_none(text: str) -> str | bool:
    return False if text.lower() == "none" else text


def rows(text: str) -> range:
    first, last = map(int, text.split("-"))
    return range(first, last + 1)


def read(options: Namespace) -> Dataset:
    """The table that `options.file`, `options.target` and the reading flags describe."""
    from workbook.reading import read_table

    arguments = _given(options, READING)
    if options.missing_in:
        arguments["missing"] = {...: options.missing or []}
        for column, marker in options.missing_in:
            arguments["missing"].setdefault(column, []).append(marker)
    with _errors_with_flags():
        return read_table(options.file, options.target, **arguments)


def run(options: Namespace) -> int:
    from workbook.data.summary import summary
    from workbook.study import report as study_report
    from workbook.study.advice import advice
    from workbook.study.study import check_free, study

    if options.out is not None:
        check_free(options.out)  # before the wait, not after it
    data = read(options)
    tips = advice(data)
    if not options.json:
        _show(summary(data), tips)
    with _errors_with_flags():
        result = study(data, **_given(options, ("hidden", "runs", "epochs", "seed")))
    if options.out is not None:
        result.save(options.out)
    if not options.json:
        _show(result)
        if options.out is not None:
            print(f"Saved in {options.out}.")
        return 0
    report = {
        "file": data.origin.file,
        "patterns": len(data),
        "inputs": list(data.inputs),
        "target": data.target,
        "task": data.task,
        "results": study_report.records(result),
        "parting": result.plan.parting.words,
        "sentence": result.sentence,
        "notes": [_with_flags(note) for note in (*data.notes, *study_report.notes_on(result))],
        "advice": {topic: _with_flags(words) for topic, words in tips.topics.items()},
    }
    print(json.dumps(report, indent=2, allow_nan=False))
    return 0


def _given(options: Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


@contextmanager
def _errors_with_flags() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        message = re.sub(r" For new rows.*like=.*", "", str(error))  # only the library predicts
        raise ValueError(_with_flags(message)) from None


def _show(*parts: object) -> None:
    for part in parts:
        for line in str(part).splitlines():
            prose = "  " not in line  # and not a row of a table
            print(textwrap.fill(_with_flags(line), 96, subsequent_indent="  ") if prose else line)
        print(flush=True)


def _with_flags(message: str) -> str:
    """A message of the library, with `decimal=","` written as `--decimal ","`."""

    def flag(found: re.Match[str]) -> str:
        name, value = found[1], found[2] or ""
        if value.startswith("range"):
            first, end = map(int, re.findall(r"-?\d+", value))
            value = f"{first}-{end - 1}"
        value = "none" if value == "False" else value.strip("[]").replace("'", '"')
        return f"--{name} {value}".strip() if name else found[0]

    return _ARGUMENT.sub(flag, message)
