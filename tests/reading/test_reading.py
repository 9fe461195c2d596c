"""One table, saved and typed in many ways, must always give the same numbers."""

import csv
import datetime
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbook as wb
from workbook.reading import files

NAMES = ["length", "mass", "sort", "price"]
SORTS = ["cod", "hake", "ling"]
X = np.array([[20.5 + 7 * i % 13, 700 + 185 * (5 * i % 11), i % 3] for i in range(14)])
X[4, 1] = X[8, 2] = np.nan
T = np.array([3.25 + 3 * i % 14 for i in range(14)])


def rows(gap="", number="{:g}".format):
    def cell(value, spell):
        return gap if np.isnan(value) else spell(value)

    return [
        [number(a), cell(b, number), cell(c, lambda c: SORTS[int(c)]), number(t)]
        for (a, b, c), t in zip(X, T, strict=True)
    ]


def saved(table, sep=",", **how):
    csv.writer(file := io.StringIO(), delimiter=sep, **how).writerows(table)
    return file.getvalue()


def aligned(table, width=12):
    return "\n".join("".join(cell.rjust(width) for cell in row) for row in table)


def xlsx(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, table in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Page {number}")
        for row in table:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def read(table, target="price", **options):
    table = saved(table) if isinstance(table, list) else table
    return wb.read_table(table.encode() if isinstance(table, str) else table, target, **options)


def assert_clean(data, names=NAMES):
    assert data.inputs == tuple(names[:3])
    assert data.levels == {names[2]: tuple(SORTS)}
    np.testing.assert_array_equal(data.x, X)
    np.testing.assert_array_equal(data.t, T)


def with_column(name, cells):
    return [[name, *NAMES], *([cell, *row] for cell, row in zip(cells, rows(), strict=True))]


def with_cell(row, column, cell):
    table = [NAMES, *rows()]
    table[row - 1][column] = cell
    return table


def notes(data):
    return " ".join(data.notes)


def german(value):
    return f"{value:,g}".translate(str.maketrans(",.", ".,"))


CLEAN = [NAMES, *rows()]
REAL = [NAMES, *rows(None, float)]
SAME = {
    "clean": saved(CLEAN),
    "old Mac": saved(CLEAN, lineterminator="\r"),
    "byte-order mark": "\ufeff" + saved(CLEAN),
    "sep line": "\ufeffsep=:\r\n" + saved(CLEAN, ":"),
    "bars": saved(CLEAN, "|"),
    "Markdown": "\n".join(f"| {' | '.join(r)} |" for r in [NAMES, ["---"] * 4, *rows()]),
    "code fence": f"```csv\n{saved(CLEAN)}```\n",
    "aligned": aligned([NAMES, *rows("?")]),
    "aligned, with a title": "Catch of the day\n\n" + aligned([NAMES, *rows("NA")]),
    "aligned, decimal commas": aligned([NAMES, *rows("?", german)]),
    "single spaces": saved([NAMES, *rows("?")], " "),
    "single spaces, decimal commas": saved([NAMES, *rows("?", german)], " "),
    "NumPy's header": "# " + saved([NAMES, *rows("NA")], " "),
    "R's row names": saved([NAMES, *([str(i), *r] for i, r in enumerate(rows("NA"), 1))], " "),
    "exponents": saved([NAMES, *rows(number="{:.4E}".format)]),
    "thousands commas": saved([NAMES, *rows(number="{:,g}".format)]),
    "thousands points": saved([NAMES, *rows(number=german)], ";"),
    "thousands spaces": saved([NAMES, *rows(number=lambda v: german(v).replace(".", "\u202f"))]),
    "Swiss": saved([NAMES, *rows(number=lambda v: f"{v:,g}".replace(",", "’"))], ";"),
    "one decimal comma": saved(with_cell(2, 0, "20,5")),
    "full-width digits": saved(with_cell(2, 0, "２０．５")),
    "units in the cells": saved([NAMES, *rows(number="{:g} kg".format)]),
    "money": saved([NAMES, *rows(number="${:,.2f}".format)]),
    "percentages": saved([NAMES, *rows(number="{:g}%".format)]),
    "level in capitals": saved(with_cell(2, 2, " COD. ")),
    "export details": saved([["Made by", "me, today"], ["Rows", "14"], [], *CLEAN]),
    "title named as the target": saved([["price"], *CLEAN]),
    "group names": saved([["size", "size", "kind", "result"], *CLEAN]),
    "units": saved([NAMES, ["cm", "g", "-", "€"], *rows()]),
    "group names and units": saved([["a", "b", "c", "d"], NAMES, ["cm", "g", "", ""], *rows()]),
    "header again": saved([*CLEAN[:8], NAMES, *CLEAN[8:]]),
    "remarks": saved([*CLEAN[:8], ["Second day"], *CLEAN[8:], [], ["Source: the harbour"]]),
    "total": saved([*CLEAN, ["Total", "1", "", "2"]]),
    "total among the levels": saved([*CLEAN, ["3", "1", "TOTAL:", "2"]]),
    "subtotals": saved([*CLEAN[:8], ["1", "2", "cod Total", "3"], *CLEAN[8:]]),
    "statistics": saved([*CLEAN, ["1", "2", "Mean", "3"], ["1", "2", "SD", "3"]]),
    "unlabelled total": saved([*CLEAN, [X[:, 0].sum(), np.nansum(X[:, 1]), "合計", T.sum()]]),
    "unlabelled means": saved([*CLEAN, [X[:, 0].mean(), np.nanmean(X[:, 1]), "", T.mean()]]),
    "xlsx": xlsx(REAL),
    "xlsx of text": xlsx(CLEAN),
    "xlsx, moved": xlsx([["Catch"], [], *([None, *row] for row in REAL)]),
    "xlsx, later sheet": xlsx([], [["name", "meaning"], *([n, f"its {n}"] for n in NAMES)], REAL),
    "DataFrame": pd.DataFrame(REAL[1:], columns=NAMES),
    "nullable DataFrame": pd.DataFrame(REAL[1:], columns=NAMES).convert_dtypes(),
    "DataFrame of text": pd.DataFrame(CLEAN[1:], columns=NAMES),
    "open file": io.StringIO(saved(CLEAN)),
    "upload": ({"name": "catch.csv", "content": memoryview(saved(CLEAN).encode())},),
}


@pytest.mark.parametrize("kind", SAME)
def test_same_as_the_clean_file(kind):
    assert_clean(read(SAME[kind]))


@given(st.data())
def test_mixtures_of_kinds(data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    sep, headed = pick(",", ";", "\t", "|"), pick(True, True, False)
    body = rows(pick("", "NA", "?", "#N/A"), pick("{:g}".format, "{:,g}".format, german))
    body[3][2] = pick("cod", "Cod", "cod ")
    names = pick(NAMES, [f" {name} " for name in NAMES])
    head = [names, *pick([], [["cm", "g", "", "EUR"]])] if headed else []
    title = pick([], [["Catch, north; 2024"], []], [["Catch", "", "", ""], ["", "", "", ""]])
    body.insert(pick(0, 5, 14), pick([], [""] * 4, ["  "]))
    table = [*title, *head, *body, *pick([], [["Total", "9", "", "9"]], [["From the harbour"]])]
    left, right, space = pick([], [""]), pick([], [""], ["", ""]), pick("", " ")
    how = {"quoting": pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), "lineterminator": pick("\n", "\r\n")}
    lines = [
        (sep + space).join(saved([[cell]], sep, **how).rstrip("\r\n") for cell in left + r + right)
        for r in table
    ]
    text = pick("", "\ufeff") + how["lineterminator"].join(lines)
    found = read(text, " Price" if headed else "4")
    assert_clean(found, NAMES if headed else "123")


def test_a_path_in_any_script(tmp_path):
    (path := tmp_path / "Größe 表.CSV").write_text(saved(CLEAN), encoding="utf-8", newline="")
    assert_clean(wb.read_table(path, "price"))
    assert_clean(wb.read_table(str(path), target="price"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_not_guessed(encoding):
    names = ["Größe", *NAMES[1:]]
    content = saved([names, *rows()]).encode(encoding)
    with pytest.raises(ValueError, match="encoding="):
        read(content)
    assert_clean(read(content, encoding=encoding), names)


def test_no_header_loses_no_pattern():
    assert_clean(read(rows(), 4), "123")
    first = rows()
    first[0][0] = "broken"
    assert len(read(first, "4")) == 14
    words = [[SORTS[i % 3], "ab"[i % 2], "xy"[i % 4 // 2]] for i in range(12)]
    assert len(read(words, "3")) == len(read([["p", "q", "r"], *words], "r")) == 12


def test_names_that_are_numbers():
    assert_clean(read([list("0123"), *rows()], "3"), "012")
    assert_clean(read([["2019", "2020", "sort", "price"], *rows()]), ["2019", "2020", "sort"])
    years = [["2019", "2020", "sort", "2021"], *rows()]
    assert_clean(read(years, "2021"), years[0])
    assert_clean(read(years, "2021", header=1), years[0])


def test_aligned_cells_may_hold_a_space():
    names = ["fork length", "mass", "sort", "price"]
    assert_clean(read(aligned([names, *rows("?")], 14)), names)
    data = read(saved(with_column("site", ["Group 1", "Group 2"] * 7), "\t"))
    assert data.levels["site"] == ("Group 1", "Group 2")


@pytest.mark.parametrize(
    ("cells", "sep", "point", "comma"),
    [
        (["1,234", "2,500"], ",", 1234, 1.234),
        (["1,234", "870"], "\t", 1234, 1.234),
        (["1.234", "2.500"], ";", 1.234, 1234),
        (["1.234", "870"], "\t", 1.234, 1234),
    ],
)
def test_an_ambiguous_number_is_asked_about(cells, sep, point, comma):
    text = saved([["size", "y"], *([cells[i % 2], "ab"[i % 2]] for i in range(6))], sep)
    with pytest.raises(ValueError, match=r"'size'.*row 2.*decimal="):
        read(text, "y")
    assert read(text, "y", decimal=".").x[0, 0] == point
    assert read(text, "y", decimal=",").x[0, 0] == comma


def test_three_decimals_are_not_always_ambiguous():
    def first(cells, write=saved):
        return read(write([["size", "y"], *zip(cells, "abab", strict=True)]), "y").x[0, 0]

    assert first(["1.234", "2.500", "3.125", "1.750"]) == 1.234
    assert first(["1,234", "0,500", "3,125", "1,750"]) == 1.234
    assert first(["1,234", "1,000,000", "3,125", "1,750"]) == 1234
    assert first([1.234, 870, 2.125, 1.25], xlsx) == 1.234


def test_a_wrong_decimal_mark_is_refused():
    with pytest.raises(ValueError, match="decimal="):
        read(CLEAN, decimal=",")


@pytest.mark.parametrize("gap", ["NA", "?", "N/A", "n/a", "NaN", "null", "None", "#DIV/0!", "-"])
def test_gaps_among_numbers(gap):
    data = read(with_cell(6, 1, gap))
    assert_clean(data)
    assert not data.notes


@pytest.mark.parametrize("marker", [-200, "-200", -200.0, [-200, "lost"]])
def test_more_gap_markers(marker):
    assert_clean(read(with_cell(6, 1, "-200,0"), missing=marker))
    assert_clean(read(with_cell(10, 2, "-200"), missing=marker))
    assert_clean(read(with_cell(10, 2, "Lost"), missing=["lost"]))


def test_none_among_words_is_a_level():
    data = read(with_column("pain", ["None", "mild", "severe", "mild"] * 3 + ["None"] * 2))
    assert data.levels["pain"] == ("mild", "None", "severe")
    assert "pain" not in data.gappy


def test_levels_as_written():
    table = with_column("gene", ["AA", "Aa", "aa", "NA"] * 3 + ["AA"] * 2)
    assert read(table).levels["gene"] == ("AA", "Aa", "aa")
    assert read(table, levels=["gene"]).levels["gene"] == ("AA", "Aa", "aa", "NA")
    coded = read(with_column("boat", ["10", "2", "2.0", "NA"] * 3 + ["2"] * 2), levels="BOAT")
    assert coded.levels["boat"] == ("2", "10")
    np.testing.assert_array_equal(coded.x[:4, 0], [1, 0, 0, np.nan])


@pytest.mark.parametrize("stray", ["about 9", "inf", "-Infinity", "1e999", "<5", "1.2.3", "9 kg"])
def test_a_stray_cell_is_a_gap_with_a_note(stray):
    data = read(with_cell(6, 1, stray))
    assert_clean(data)
    assert f"'{stray}' in row 6" in notes(data)


def test_a_few_numbers_beside_a_frequent_word_are_levels():
    data = read(
        with_column("depth", ["n.d."] * 9 + ["1.5", "2.5", "3.5", "4.5", "5.5"]), missing="n.d."
    )
    assert "depth" not in data.levels
    doors = with_column("doors", ["2", "4", "5more"] * 4 + ["2", "4"])
    assert read(doors).levels["doors"] == ("2", "4", "5more")
    assert "'5more' in row 4" in notes(read(doors))
    assert np.isnan(read(doors, numbers=["doors"]).x[2, 0])
    assert np.isnan(read(doors, missing=["5more"]).x[2, 0])


DAYS = [datetime.datetime(2024, 1 + i % 3, 5 + i % 2) for i in range(14)]
SPELLINGS = [
    *("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%Y-%m-%dT%H:%M:%SZ", "%d %b %Y", "%B %d, %Y", "%b-%y"),
    *("%Y%m%d", "%Y-%m", "%H:%M", "%d-%b", "%a %d/%m/%Y", "%d. März %Y", "%Y年%m月%d日"),
]


def spelt(day, spelling):
    """Code by code, since `strftime` on Windows takes only the letters of its own code page."""
    return re.sub(r"%\w", lambda code: day.strftime(code[0]), spelling)


USELESS = {
    **{spelling: ("when", [spelt(day, spelling) for day in DAYS]) for spelling in SPELLINGS},
    "spreadsheet days": ("day", [str(45296 + 9 * i) for i in range(14)]),
    "row numbers": ("", [str(i) for i in range(14)]),
    "shuffled": ("Nr", [str(3 * i % 14 + 1) for i in range(14)]),
    "named id": ("FishID", [str(1000 + i * i) for i in range(14)]),
    "coded id": ("tag", [f"F-{i * i}" for i in range(14)]),
    "free text": ("remark", [f"caught at {i}, then; sold\nagain" for i in range(14)]),
    "empty": ("spare", [""] * 14),
    "one word": ("state", ["checked"] * 14),
}


@pytest.mark.parametrize("kind", USELESS)
def test_columns_set_aside(kind):
    data = read(with_column(*USELESS[kind]))
    assert_clean(data)
    assert "Set aside" in notes(data) and "inputs=" in notes(data)


def test_a_named_index_is_not_dropped_in_silence():
    data = read(pd.DataFrame(REAL[1:], columns=NAMES).set_index("length"))
    assert data.inputs == ("mass", "sort") and "index 'length'" in notes(data)


def test_a_last_row_that_doubles_is_no_total():
    assert len(read([["day", "price"], *([3 * i, 2**i] for i in range(14))])) == 14


def test_real_dates_are_set_aside():
    assert_clean(read(xlsx([[d, *row] for d, row in zip(["day", *DAYS], REAL, strict=True)])))
    assert_clean(read(pd.DataFrame(REAL[1:], columns=NAMES).assign(day=DAYS)))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("acid", [str(i * i) for i in range(14)]),
        ("age", ["10-19", "20-29"] * 7),
        ("month", ["May", "June"] * 7),
        ("class", ["1st", "2nd"] * 7),
        ("quality", ["good", "average"] * 7),
        ("repair", ["partial", "total"] * 7),
    ],
)
def test_look_alikes_are_kept(name, cells):
    data = read(with_column(name, cells))
    assert data.inputs[0] == name and len(data) == 14
    assert (name in data.levels) == (name != "acid")


def test_inputs_and_rows_choose_outright():
    table = with_column("n", [str(i) for i in range(14)])
    assert read(table, inputs=["MASS", "n"]).inputs == ("mass", "n")
    assert read([[r[0], r[4]] for r in table]).inputs == ("n",)
    assert len(read([*CLEAN, ["Total", "1", "", "2"]], rows=range(2, 17))) == 15
    assert_clean(read([*CLEAN, [], list("abcd"), *rows()], rows=range(2, 16)))


def test_whole_numbers_as_the_target():
    table = with_column("grade", ["1", "2.0", "3"] * 4 + ["1", "2"])
    data = read(table, "grade")
    assert (data.task, data.classes) == ("classes", (1, 2, 3)) and "task=" in notes(data)
    assert read(table, "grade", task="numbers").t.tolist()[:3] == [1.0, 2.0, 3.0]
    assert read(CLEAN, "mass").task == "numbers"
    assert read(with_column("tip", ["1", "X"] * 7), "tip", task="classes").classes == ("1", "X")


def test_a_gap_in_the_target_is_counted():
    table = with_cell(3, 3, "")
    table[6][3] = "sold"
    data = read(table)
    np.testing.assert_array_equal(data.t, np.delete(T, [1, 5]))
    np.testing.assert_array_equal(data.x, np.delete(X, [1, 5], axis=0))
    assert "2 rows (3, 7)" in notes(data) and "'sold' in row 7" in notes(data)


def test_sheets():
    book = xlsx(REAL, REAL[:7])
    assert "'Page 1'" in notes(read(book))
    assert len(read(book, sheet="page 2")) == len(read(book, sheet=2)) == 6
    with pytest.raises(ValueError, match="'Page 1', 'Page 2'"):
        read(book, sheet="Data")


def test_names_stay_as_typed():
    names = ["$x_1$", "<b>", "=1+1", "price"]
    data = read([names, *rows()])
    assert_clean(data, names)
    assert "&lt;b&gt;" in data._repr_mimebundle_()["text/html"]
    assert read([["t", "T", "sort", "price"], *rows()], "T").inputs == ("t", "sort", "price")


REFUSED = {
    "empty": ["", " \n\n", ",,,\n,,,\n", xlsx([]), pd.DataFrame()],
    "only a header": [[NAMES], xlsx([NAMES]), pd.DataFrame(columns=NAMES)],
    "Too few rows": [
        CLEAN[:2],
        CLEAN[:4],
        [NAMES, *([*r[:3], ""] for r in rows()[3:]), *CLEAN[1:3]],
    ],
    "only one class": [[NAMES, *([*r[:3], "dear"] for r in rows())]],
    "no column 'price'. Choose from 'a', 'b'": [[list("abcd"), *rows()]],
    "Several columns": [[["price", *NAMES[1:]], *rows()]],
    "not a table": [
        *(b"\x89PNG\r\n\x1a\n\0", b"PK\x03\x04 broken", xlsx(REAL)[:900], '[{"price": 1}]', 7),
        *("<!DOCTYPE html>\n<p>a, b", "price\n1\n2\n3\n4\n5\n"),
    ],
    "Row 6 has 3 cells": [aligned(CLEAN), [*CLEAN[:5], ["1", "cod", "2"], *CLEAN[5:]]],
    "Row 3 has 5 cells": [saved(CLEAN).replace("27.5", "27,5")],
    "Row 3 .* quote": [
        saved(CLEAN).replace("hake", '"hake', 1),
        saved(CLEAN).replace("hake", '"hake', 2),
    ],
    "'mass' .* row 6.* minus": [with_cell(6, 1, "(1,250.5)"), with_cell(6, 1, "1250-")],
    "Row 17 .* second table": [[*CLEAN, [], list("abcd"), *rows()]],
    "holds ids or free text": [[NAMES, *([*r[:3], f"p{i}"] for i, r in enumerate(rows()))]],
}


@pytest.mark.parametrize(
    ("cause", "table"),
    [(cause, table) for cause, tables in REFUSED.items() for table in tables],
    ids=lambda value: value if isinstance(value, str) and value in REFUSED else "",
)
def test_refusals_name_the_cause(cause, table):
    with pytest.raises(ValueError, match=cause):
        read(table)


def test_limits(monkeypatch):
    with pytest.raises(ValueError, match=r"2,000.*'code' alone has 2,100"):
        read([["code", "y"], *([f"c{i % 2100}", i % 2] for i in range(6300))], "y")
    with pytest.raises(ValueError, match="5,000 columns"):
        read([list(range(6000))] * 3)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match="limit"):
        read(file.getvalue())
    monkeypatch.setattr(files, "MOST_BYTES", 10**6)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        read(b"1,2\n" * 250_001)
    with zipfile.ZipFile(file := io.BytesIO(xlsx(REAL)), "a", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("large.xml", " " * 10**6)
    with pytest.raises(ValueError, match="Unpacked"):
        read(file.getvalue())


@pytest.fixture(scope="module")
def trained():
    data = read(CLEAN)
    return data, wb.Experiment(data, epochs=5).run(runs=2)


@pytest.mark.parametrize(
    "text",
    [
        "length,mass,sort\n27.5,1625,hake",
        "Sort;MASS;note;Length\r\nHAKE;1.625;new;27,5\r\n",
        "length,mass,sort,price\n27.5,1625,Hake,\n",
        "27.5 1625 hake\n",
    ],
)
def test_new_rows_need_no_target_and_may_be_spelt_otherwise(trained, text):
    data, runs = trained
    new = wb.read_table(text.encode(), like=data)
    np.testing.assert_array_equal(runs.predict(new), runs.predict(data[1]))


def test_new_rows_keep_the_kinds_of_the_old(trained):
    data, runs = trained
    new = wb.read_table(b"length,mass,sort\n2750,,eel\n21,,\n", like=data)
    np.testing.assert_array_equal(new.x, [[2750, np.nan, 3], [21, np.nan, np.nan]])
    assert "'eel'" in notes(new) and "2750 in 'length'" in notes(new)
    assert np.isfinite(runs.predict(new)).all()
    assert wb.read_table(saved(CLEAN[:2]).encode(), "price", like=data).t.tolist() == [3.25]
    with pytest.raises(ValueError, match="no column 'mass'"):
        wb.read_table(b"length,sort\n21,cod\n", like=data)
    with pytest.raises(ValueError, match="'heavy' in row 2"):
        wb.read_table(b"length,mass,sort\n21,heavy,cod\n", like=data)
