import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.impute import KNNImputer

from imputelab.course.answers import QUESTIONS
from imputelab.course.exercises import ask, check, given
from imputelab.course.questions import Choice, Value
from imputelab.course.solutions import solution_names

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
PAGES = {path.stem: nbformat.read(path, 4).cells for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
TEXT = {name: "\n".join(cell.source for cell in cells) for name, cells in PAGES.items()}
SOLUTION = "%%solution\n"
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
    assert question.verdict(...) == "Not attempted."
    question = replace(question, read=None)  # tests/ladder hands in whole results
    answers = question.answers()
    assert question.wrong and question.hint
    for reply, value in answers:
        assert question.verdict(value) == reply
    assert "too high" in question.verdict(answers[0][1] + 1000)


def test_a_check_says_what_is_off(capsys):
    question = Value("?", [1, 2, 3], hint="Count.")
    assert "At position 1, 0 is too low" in question.verdict([1, 0, 3])
    assert "At position 1, there is a hole. Count." in question.verdict([1, None, 3])
    assert question.verdict([1, ..., 3]) == "Not attempted."
    assert "Give 3 numbers, not one number" in question.verdict(1)
    assert "this is a dict" in question.verdict({})
    check("L2.1b", 20)
    assert "other divisor" in capsys.readouterr().out
    with pytest.raises(ValueError, match="No question 'L9'"):
        check("L9", 1)
    with pytest.raises(ValueError, match="No table 'L9'"):
        given("L9")
    with pytest.raises(ValueError, match="more than a typed number"):
        ask("L4.5b")


@pytest.mark.parametrize(
    ("label", "answer", "reply"),
    [
        ("L3.1", 57, "Correct"),
        ("L3.1", 43, "survives"),
        ("L3.1", 70, "70% is too high"),
        ("L2.1b", 1600, "too high"),
        ("L3.5", 36, "Correct"),
        ("L3.5", 35.5, "whole number"),
        ("L3.5", 36.4, "whole number"),
    ],
)
def test_percentages_and_counts(label, answer, reply):
    assert reply in QUESTIONS[label].verdict(answer)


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
    assert text.index("{dropdown} Hint") < text.index("{dropdown} Solution")
    assert text.index("{dropdown} Solution") < text.index("%%solution")
    assert re.search(r"\*Taught in\* \[.*\.ipynb", text)


@pytest.mark.parametrize("label", EXERCISES)
def test_a_teaching_page_links_to_each_exercise(label):
    link = rf"\[{re.escape(label)}\b[^]]*\]\(level"
    assert any(re.search(link, TEXT[name]) for name in PAGES if name not in LEVELS)


@pytest.mark.parametrize("name", [*LEVELS, "referee"])
def test_each_fold_has_a_cell_of_its_own(name):
    """A double click in Jupyter shows the source of a whole cell."""
    assert max(cell.source.count("{dropdown}") for cell in PAGES[name]) == 1


def test_every_question_is_on_a_page():
    calls = "".join(re.findall(r"\b(?:ask|check)\([^)]*", "\n".join(TEXT.values())))
    assert [label for label in QUESTIONS if f'"{label}"' not in calls] == []


@pytest.mark.parametrize("command", [["check"], ["format", "--diff"]])
def test_solutions_pass_ruff(command, tmp_path):
    """Ruff skips a cell that starts with an unknown magic, so it gets each one as a file."""
    for name, cells in PAGES.items():
        for at, cell in enumerate(cells):
            if cell.source.startswith(SOLUTION):
                (tmp_path / f"{name}-{at}.py").write_text(cell.source.removeprefix(SOLUTION) + "\n")
    assert list(tmp_path.iterdir())
    options = ["--config", NOTEBOOKS / "ruff.toml", "--config", f"builtins={[*solution_names()]}"]
    ruff = [sys.executable, "-m", "ruff", *command, "--no-cache", *options, tmp_path]
    done = subprocess.run(ruff, cwd=NOTEBOOKS, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", PAGES)
def test_notebook_hygiene(name):
    code = [cell for cell in PAGES[name] if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code), "Clear the outputs before committing."
    if name not in LEVELS:  # tests/ladder runs their claims
        assert "tests/claims" in str([cell.metadata.get("nbmake") for cell in code])
    for cell in code:
        if cell.source.startswith(SOLUTION):
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), "Collapse the cell."
