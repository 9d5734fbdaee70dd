import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.impute import KNNImputer

from imputelab.course.answers import QUESTIONS
from imputelab.course.exercises import ask, check
from imputelab.course.questions import Choice, Value

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
PAGES = {path.stem: nbformat.read(path, 4).cells for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
TEXT = {name: "\n".join(cell.source for cell in cells) for name, cells in PAGES.items()}
LEVELS = [name for name in PAGES if name.startswith("level")]
EXERCISES = {
    part.split()[0]: part for name in LEVELS for part in re.split(r"\n## (?=L\d)", TEXT[name])[1:]
}


@pytest.mark.parametrize("label", QUESTIONS)
def test_the_answer_is_accepted_and_each_mistake_explained(label):
    question = QUESTIONS[label]
    if isinstance(question, Choice):
        assert question.right in question.options
        assert ask(label).data.count("&quot;Correct.") == 1
        return
    (_, right), *mistakes = question.answers()
    assert question.verdict(right) == "Correct." and mistakes
    for reply, value in mistakes:
        assert question.verdict(value) == reply and reply.startswith("Not yet")
    assert "too high" in question.verdict(right + 1000)
    assert question.verdict(...) == "Not attempted."


def test_a_check_says_what_is_off(capsys):
    question = Value("?", [1, 2, 3])
    assert "At position 1, 0 is too low" in question.verdict([1, 0, 3])
    assert "Give 3 numbers, not one number" in question.verdict(1)
    assert "this is a dict" in question.verdict({})
    check("L2.1b", 20)
    assert "other divisor" in capsys.readouterr().out
    with pytest.raises(ValueError, match="No question 'L9'"):
        check("L9", 1)


def test_the_original_answers_are_kept():
    kept = {"L2.1a": 10, "L2.1b": 16, "L2.3a": 28, "L2.3b": 4.5, "L3.1": 0.5695, "L3.2a": 57.5}
    assert {QUESTIONS[label].verdict(value) for label, value in kept.items()} == {"Correct."}


def test_knn_imputer_treats_an_empty_column_as_l5_2_says():
    table = np.array([[1, np.nan], [2, np.nan], [90, np.nan]])
    assert KNNImputer().fit_transform(table).shape == (3, 1)
    assert KNNImputer(keep_empty_features=True).fit_transform(table)[:, 1].tolist() == [0, 0, 0]
    table[2, 1] = 82
    assert KNNImputer(n_neighbors=1).fit_transform(table)[:, 1].tolist() == [82, 82, 82]


@pytest.mark.parametrize("label", EXERCISES)
def test_each_exercise_is_whole(label):
    text = EXERCISES[label]
    assert re.search(rf'(ask|check)\("{label}', text)
    assert "{dropdown} Solution" in text and "with solution():" in text
    assert re.search(r"\*Taught in\* \[.*\.ipynb", text)
    assert any(f"[{label}](level" in TEXT[name] for name in PAGES if name not in LEVELS)


def test_every_question_is_on_a_page():
    used = {label for name in LEVELS for label in re.findall(r'"(L\d\.\d+\w?)"', TEXT[name])}
    assert used == set(QUESTIONS)


@pytest.mark.parametrize("name", PAGES)
def test_notebook_hygiene(name):
    code = [cell for cell in PAGES[name] if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code), "Clear the outputs before committing."
    assert "tests/claims" in str([cell.metadata.get("nbmake") for cell in code])
    for cell in code:
        if cell.source.startswith("with solution():"):
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), "Collapse the cell."
