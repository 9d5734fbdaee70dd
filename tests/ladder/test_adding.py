"""A teacher adds an exercise by the steps in "Building the book", in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
# The label in the steps may have been taken by a teacher who followed them.
LABEL = "L2.99"
# The new text of each copied cell, known by what the old one held.
CELLS = {
    "## L2.": f"## {LABEL} The middle\n\nFind the median of 1, 3 and 8.\n\n"
    "*Taught in* [Deleting and filling](deleting-and-filling.ipynb).",
    "%%solution": f'%%solution\ncheck("{LABEL}", np.median([1, 3, 8]))',
    "check(": f'median = ...\ncheck("{LABEL}", median)',
    "ask(": f'ask("{LABEL}")',
    "{dropdown} Hint": ":::{dropdown} Hint\nSort them.\n:::",
    "{dropdown} Solution": ":::{dropdown} Solution\nIt is 3.\n:::",
}
ATTEMPTS = f"""
ATTEMPTS["{LABEL}"] = [
    (RIGHT, "median = 3"),
    (RIGHT, "median = np.median([1, 3, 8])"),
    ("the mean", "median = np.mean([1, 3, 8])"),
    ("too high", "median = 8"),
]
"""


def add_the_question(project):
    steps = (ROOT / "book/building.md").read_text("utf-8")
    question = re.search(r'"L2\.\d+": (Value\(.+)', steps)[1]
    path = project / "src/imputelab/course/answers/level_2.py"
    opening = "QUESTIONS: dict[str, Question] = {"
    text = path.read_text("utf-8").replace(opening, f'{opening}\n    "{LABEL}": {question}')
    path.write_text(text, "utf-8")


def add_the_cells(project):
    """Copy the page's last exercise to its top, which moves every other one down."""
    path = project / "notebooks/level-2.ipynb"
    notebook = nbformat.read(path, 4)
    headings = [at for at, cell in enumerate(notebook.cells) if cell.source.startswith("## ")]
    last = next(at for at in headings if notebook.cells[at].source.startswith("## L2.6"))
    copies = deepcopy(notebook.cells[last : headings[headings.index(last) + 1]])
    for cell in copies:
        cell.id = f"new-{cell.id}"
        cell.source = next(text for mark, text in CELLS.items() if mark in cell.source)
    notebook.cells[headings[0] : headings[0]] = copies
    nbformat.write(notebook, path)


def link_to_it(project):
    path = project / "notebooks/deleting-and-filling.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_markdown_cell(f"Try [{LABEL}](level-2.ipynb)."))
    nbformat.write(notebook, path)


def test_the_documented_steps_leave_the_tests_passing(tmp_path):
    for folder in ("src", "notebooks", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    add_the_question(tmp_path)
    add_the_cells(tmp_path)
    link_to_it(tmp_path)
    with open(tmp_path / "tests/ladder/attempts.py", "a", encoding="utf-8") as attempts:
        attempts.write(ATTEMPTS)

    files = [
        "tests/test_exercises.py",
        "tests/ladder/test_as_a_student.py",
        "notebooks/level-2.ipynb",
    ]
    chosen = "test_exercises or level-2 or every_starter"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *files, "-k", chosen],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "src")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"[{LABEL}] PASSED" in done.stdout
    assert "bear_out_their_text[level-2] PASSED" in done.stdout
