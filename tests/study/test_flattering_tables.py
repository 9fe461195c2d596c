"""Tables that flatter a network: related rows, a restated target, and unfair rivals."""

import numpy as np
import pandas as pd
import pytest

import workbook as wb
from workbook.data.splits import parts
from workbook.experiments.parting import parting
from workbook.reading.restated import restatements
from workbook.study.report import verdict

ROWS = 240
NOISE = np.random.default_rng(0).normal(size=(ROWS, 8))
PERSON = np.arange(ROWS) // 6
DAYS = pd.date_range("2021-01-01", periods=ROWS)


def frame(x, **more):
    return pd.DataFrame(x.round(2), columns=list("abcdefgh")[: x.shape[1]]).assign(**more)


def shuffled(table):
    return table.sample(frac=1, random_state=0)


def people(**more):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(40, 8))[PERSON] + 0.3 * NOISE
    return frame(x, y=rng.permutation(["ill", "well"] * 20)[PERSON], **more)


def walks(**more):
    return frame(NOISE[:, :4].cumsum(axis=0), y=NOISE[:, 7].cumsum().round(2), **more)


def quick(data, **settings):
    return wb.study(data, **{"hidden": 4, "runs": 10, "epochs": 60} | settings)


def dealt(table, **how):
    """The table's row labels in each part of one run."""
    data = wb.read_table(table, "y", **how)
    return data, [table.index[rows] for rows in parts(parting(data).split, data, 0, 0)]


@pytest.mark.parametrize(
    "table",
    [
        people(),
        people().sort_values("y", kind="stable"),
        shuffled(people(who=PERSON + 101)),
        shuffled(people(who=PERSON * 7919 % 9973 + 100_000)),
        shuffled(people(who=[f"S{p:02}" for p in PERSON])),
        shuffled(people(who=[f"{chr(97 + p % 26)}{chr(97 + p // 26)}son" for p in PERSON])),
        shuffled(people(take=[f"phon_R01_S{p:02}_{i % 6}" for i, p in enumerate(PERSON)])),
        shuffled(people(take=[f"{300 + p}_{i % 6}" for i, p in enumerate(PERSON)])),
        shuffled(people(n=np.arange(ROWS) + 500)),
    ],
    ids=["in a row", "by class", "number", "code", "S01", "name", "take", "mouse", "row number"],
)
def test_people_are_found_and_kept_whole(table):
    data, found = dealt(table)
    assert data.inputs == tuple("abcdefgh")
    assert sum(len(set(PERSON[rows])) for rows in found) == 40


@pytest.mark.parametrize(("each", "noise"), [(2, 0.05), (6, 0.6), (30, 0.3)])
def test_neighbours_are_found_in_groups_of_any_size(each, noise):
    rng, person = np.random.default_rng(5), np.arange(ROWS) // each
    x = rng.normal(size=(ROWS, 8))[person] + noise * NOISE
    _, found = dealt(frame(x, y=rng.choice(["ill", "well"], ROWS)[person]))
    assert sum(len(set(person[rows])) for rows in found) == ROWS // each


def test_a_column_that_is_no_input_still_says_who_is_who():
    _, found = dealt(shuffled(people(who=PERSON)), inputs=["a", "b", "c"])
    assert sum(len(set(PERSON[rows])) for rows in found) == 40


@pytest.mark.parametrize(
    "table",
    [
        walks(),
        walks(when=DAYS.strftime("%Y-%m-%d"))[::-1],
        shuffled(walks(when=DAYS.strftime("%d/%m/%Y"))),
        shuffled(walks(when=DAYS.strftime("%m/%d/%Y"))),
        shuffled(walks(k=np.arange(ROWS) + 44_197)),
        shuffled(walks(k=np.arange(ROWS) * 3600 + 1_600_000_000)),
        walks(k=np.arange(ROWS) / 10),
    ],
    ids=["no date", "newest first", "day first", "month first", "day count", "seconds", "clock"],
)
def test_a_series_is_tested_on_its_end(table):
    data, (train, _, test) = dealt(table)
    assert data.inputs == tuple("abcd")
    assert sorted(train) == list(range(144)) and sorted(test) == list(range(192, ROWS))


def test_rows_of_one_time_stay_together():
    _, found = dealt(shuffled(walks(day=np.arange(ROWS) // 7)), time="day")
    days = [set(rows // 7) for rows in found]
    assert max(days[0]) < min(days[1]) and max(days[1]) < min(days[2])


def test_sorting_and_idle_dates_are_no_sign():
    alike = frame(NOISE[:, :1] + 0.1 * NOISE[:, 1:5], y=(NOISE[:, 0] + NOISE[:, 6] / 3).round(2))
    tables = [alike.sort_values(key) for key in "ay"] + [alike.assign(born=DAYS.astype(str))]
    found = [wb.read_table(table, "y") for table in tables]
    found.append(wb.read_table(alike.sort_values("y").assign(n=range(ROWS)), "y"))
    for data in (*found, wb.datasets.wine(), wb.datasets.penguins(), wb.datasets.vehicle()):
        assert parting(data).split == (0.6, 0.2, 0.2)


def test_the_user_decides(tmp_path):
    table = people(site=PERSON % 4)
    assert parting(wb.read_table(table, "y", groups=False)).split == (0.6, 0.2, 0.2)
    data, found = dealt(table, groups="site")
    assert "site" not in data.inputs and sum(len(set(PERSON[r] % 4)) for r in found) == 4
    assert len(parting(data[:100]).split.groups) == 100
    wb.Experiment(data, epochs=1).run(1).save(tmp_path / "a.runs")
    assert parting(wb.load(tmp_path / "a.runs").experiment.data).split == parting(data).split


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ({"groups": "y"}, "is the target"),
        ({"groups": "two"}, "only 2 different"),
        ({"groups": "gappy"}, "row 0"),
        ({"time": "word"}, "'soon' in row 0"),
        ({"time": "a", "groups": "b"}, "not both"),
        ({"groups": ["a", "b"]}, "one column"),
    ],
)
def test_bad_groups_and_times_are_refused_in_words(how, words):
    table = people(two=PERSON % 2, gappy=np.where(PERSON, PERSON, np.nan), word="soon")
    with pytest.raises(ValueError, match=words):
        wb.read_table(table, "y", **how)


def test_no_win_is_found_in_coin_tosses_or_in_random_walks():
    tosses = wb.read_table(people(), "y")
    assert verdict(quick(tosses, split=(0.6, 0.2, 0.2)), "no skill") == "better than"
    for data, words in [(tosses, "stretches"), (wb.read_table(walks(), "y"), "last fifth")]:
        sentence = quick(data).sentence
        assert "better than guessing" not in sentence and words in sentence


def test_a_real_effect_in_a_series_is_found():
    table = walks()
    table["y"] = 3 * NOISE[:, 5] + table.y / 10
    result = quick(
        wb.read_table(table.assign(e=NOISE[:, 5], when=DAYS.astype(str)), "y", time="when")
    )
    assert verdict(result, "no skill") == "better than"


P, Q = (100 + 20 * NOISE[:, 5]).round(), (40 + 10 * NOISE[:, 6]).round(1)
UP = NOISE[:, 4:7] > 1


@pytest.mark.parametrize(
    ("y", "columns"),
    [
        (P + Q, {"p": P, "q": Q}),
        (P + Q + 50 * (np.arange(ROWS) % 100 == 0), {"p": P, "q": Q}),
        (P - Q, {"p": np.where(np.arange(ROWS) % 30, P, np.nan), "q": Q}),
        (((P + Q) / 2).round(1), {"p": P, "q": Q}),
        ((P * Q / 7).round(2), {"p": P, "q": Q}),
        (Q, {"p": np.log(Q).round(3), "q": (1.8 * Q + 32).round(1)}),
        (Q, {"band": np.array(["low", "mid", "high"])[np.digitize(Q, [35, 45])]}),
        (np.where(Q >= 40, "pass", "fail"), {"q": Q}),
        (np.where(Q >= 40, "pass", "fail"), {"code": 1 + (Q < 40)}),
        (UP.any(axis=1), {"p": UP[:, 0], "q": UP[:, 1], "r": UP[:, 2].astype(int)}),
        (UP[:, 0] + 2 * UP[:, 1], {"p": UP[:, 0], "q": UP[:, 1]}),
    ],
    ids=[
        "sum",
        "slips",
        "gaps",
        "mean",
        "product",
        "scales",
        "bands",
        "cut",
        "renamed",
        "flags",
        "two-part",
    ],
)
def test_a_restated_target_is_set_aside_unless_asked_for(y, columns):
    table = frame(NOISE[:, :3], **columns, y=y)
    data = wb.read_table(table, "y")
    assert data.inputs == tuple("abc") and set(data.origin.restating) == set(columns)
    assert wb.read_table(table, "y", inputs=["a", *columns]).inputs == ("a", *columns)


def test_a_law_of_one_of_two_inputs_is_only_doubted():
    data = wb.read_table(frame(NOISE[:, :1], q=Q, y=(1013 + Q / 30).round(2)), "y")
    assert data.inputs == ("a", "q") and restatements(data) == [(("q",), False)]


def test_a_law_is_kept():
    bits = (NOISE[:, :4] > 0).astype(int)
    x = NOISE[:, :3].round(2)
    laws = [frame(bits, y=bits[:, 0] ^ bits[:, 1]), frame(x, y=x @ [1, 1, 1])]
    laws += [frame(x, y=x[:, 0] + 0.3 * NOISE[:, 7]), frame(x, y=x[:, 0] + x[:, 1] > 0)]
    for table in laws:
        data = wb.read_table(table, "y")
        assert len(data.inputs) == table.shape[1] - 1 and not restatements(data)


def test_the_sentence_names_what_was_set_aside_and_scores_a_doubt_both_ways():
    assert (
        "away: 'p', 'q'"
        in quick(wb.read_table(frame(NOISE[:, :2], p=P, q=Q, y=P + Q), "y")).sentence
    )
    result = quick(wb.read_table(frame(NOISE[:, :2], q=Q, y=Q + 0.5 * NOISE[:, 7]), "y"))
    assert result.without.data.inputs == ("a", "b")
    assert result.without.interval("RMSE", "network").text() in result.sentence
    assert (
        result.interval("RMSE", "linear").high < 1 < result.without.interval("RMSE", "linear").low
    )


def test_ids_are_known_by_their_values_and_amounts_are_left():
    rng = np.random.default_rng(2)
    income = rng.choice(90_000, ROWS, replace=False) + 10_000
    ids = {"k": rng.permutation(ROWS) + 1001, "ref": rng.integers(10**7, 10**8, ROWS)}
    table = frame(NOISE[:, :2], **ids, income=income, y=income / 1e4 + NOISE[:, 7])
    assert wb.read_table(table, "y").inputs == ("a", "b", "income")


def test_the_linear_model_reaches_least_squares_on_alike_inputs():
    x = NOISE[:, :1] + 1e-3 * NOISE[:, 1:5]
    result = quick(wb.Dataset(x, 1e3 * (x[:, 0] - x[:, 1]) + 0.1 * NOISE[:, 7]))
    assert result.interval("RMSE", "linear").mean == pytest.approx(0.1, rel=0.15)


def test_the_linear_model_does_not_lose_by_fitting_noise():
    rng = np.random.default_rng(3)
    result = quick(wb.Dataset(rng.normal(size=(60, 35)), rng.normal(size=60)))
    assert "better" not in verdict(result, "linear")


def test_a_rare_class_is_decided_for_balanced_accuracy():
    x = np.random.default_rng(4).normal(size=(800, 2))
    ill = np.arange(800) % 20 == 0
    x[ill, 0] += 1.5  # at best, 77% of each class is recognized
    result = quick(wb.Dataset(x, np.where(ill, "ill", "well")))
    for model in ("linear", "network"):
        assert result.interval("balanced accuracy", model).mean == pytest.approx(0.77, abs=0.07)
    assert (result.predict(np.array([[1.3, 0]])) == "ill").mean() > 0.5


def test_a_target_that_spans_decades_is_learnt_on_a_log_scale():
    mass = 10 ** NOISE[:, 0]
    data = wb.Dataset(np.c_[mass, NOISE[:, 1]], 5 * mass**0.75 * 10 ** (0.2 * NOISE[:, 7]))
    result = quick(data)
    assert "log scale" in result.sentence and "typing" not in str(wb.advice(data))
    assert result.interval("RMSE of log10", "linear").mean == pytest.approx(0.2, rel=0.15)
    assert np.median(result.predict(np.array([[16, 0]]))) == pytest.approx(40, rel=0.3)


def test_every_result_names_its_table(tmp_path):
    frame(NOISE[:, :2], y=NOISE[:, 7]).to_csv(tmp_path / "mine.csv", index=False)
    data = wb.read_table(tmp_path / "mine.csv", "y")
    result = quick(data, runs=2, epochs=2)
    for shown in (wb.advice(data), result, result.sentence, result.predictions(data[:1])):
        assert "y in mine.csv (240 patterns)" in str(shown)
