"""Predictions without a browser. tests/browser/test_labs.py tries their cover."""

import pytest

import workbook as wb
from workbook.teaching import predictions, records


@pytest.fixture
def outputs(monkeypatch, tmp_path):
    """What a fresh kernel in an empty folder shows."""
    outputs = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(predictions, "_asked", {})
    monkeypatch.setattr(predictions, "in_notebook", lambda: True)
    monkeypatch.setattr(records, "show", lambda bundle, **how: outputs.append(bundle))
    return outputs


def ask(question="Which?", options=("Up", "Down"), **changes):
    wb.prediction("which", question, options, **{"answer": "Down", "why": "It sinks."} | changes)


def click(position):
    predictions._asked["which"].box.children[position].click()


def test_its_record_holds_all_that_a_slide_needs(outputs):
    ask(covers=3)
    assert outputs[0][records.MIME] == {
        "kind": "prediction",
        "name": "which",
        "question": "Which?",
        "options": ["Up", "Down"],
        "answer": 1,
        "why": "It sinks.",
        "covers": 3,
        "files": {},
    }
    assert "sinks" not in outputs[0]["text/plain"]


@pytest.mark.parametrize("position, state", list(enumerate(["wrong", "right", "skipped", "open"])))
def test_a_choice_outlives_the_kernel(outputs, position, state):
    ask()
    click(position)
    predictions._asked.clear()
    ask()
    assert predictions.states() == {"which": state}


def test_a_changed_question_is_asked_again(outputs):
    ask()
    click(1)
    ask(options=["Down", "Up"])
    assert predictions.states() == {"which": "open"}


@pytest.mark.parametrize("content", ["", "[1, 2]", "{", "3"])
def test_a_damaged_file_of_answers_stops_nothing(outputs, tmp_path, content):
    (tmp_path / predictions.ANSWERS).write_text(content)
    ask()
    click(1)
    assert predictions.states() == {"which": "right"}


def test_maths_and_tags_stay_as_typed(outputs):
    ask(r"Is $a_1 * b_2 * \{c\} < 1$ **so**, <i>or</i> `$x_1$`?")
    typed = r"$a_1 * b_2 * \{c\} &lt; 1$ <strong>so</strong>, &lt;i&gt;or&lt;/i&gt; <code>$x_1$<"
    assert typed in outputs[0]["text/html"]


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"options": ["Down"]}, "two to four"),
        ({"options": ["Down", "Down"]}, "different"),
        ({"options": [1, 2]}, "list of texts"),
        ({"answer": 1}, "is no option"),
        ({"covers": -1}, "counts the cells"),
    ],
)
def test_a_badly_made_prediction_says_what_is_wrong(changes, cause):
    with pytest.raises(ValueError, match=cause):
        ask(**changes)
