"""Each level in a real kernel: Run All, then work down the page, trying everything in turn."""

import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from attempts import ATTEMPTS, RIGHT, SEED
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
CLAIMS = Path(__file__).parents[1] / "claims/exercises.py"
NAMES = "print({name: id(value) for name, value in globals().items() if name[0] != '_'})"


def read(level):
    return nbformat.read(NOTEBOOKS / f"level-{level}.ipynb", 4)


def is_solution(source):
    return source.startswith("%%solution")


def checked(source):
    """The labels that a starter cell checks."""
    return [] if is_solution(source) else re.findall(r'^check\("(.+?)"', source, re.M)


def claims(cells):
    """A cell that prints "true" if the page's claims hold, and otherwise why they do not."""
    labels = []
    for cell in cells:
        if heading := re.search(r"^## (L\d\S+)", cell.source, re.M):
            label = heading[1]
        if is_solution(cell.source):
            labels.append(label)
    return f"""import runpy, traceback
try:
    runpy.run_path({str(CLAIMS)!r}, globals() | {{"LABELS": {labels}}})
    print("true")
except Exception:
    print(traceback.format_exc())"""


def run(sources):
    """The outputs of each cell, from one kernel. An error in any cell fails the test."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, timeout=300).execute()
    return [cell.outputs for cell in notebook.cells]


def printed(outputs):
    return "".join(output.text for output in outputs if output.get("name") == "stdout")


def folded(outputs):
    """A solution's output, which must be one closed dropdown and nothing else."""
    (output,) = outputs
    assert output.data["text/html"].startswith("<details>")
    return re.sub(r"T_[0-9a-f]{5}", "", output.data["text/html"])  # a styled table's random id


@pytest.fixture(scope="module", params=range(1, 6), ids="level-{}".format)
def worked(request):
    cells = read(request.param).cells
    page = [cell.source for cell in cells if cell.cell_type == "code"]
    steps = [("setup", f"SEED = {SEED}"), *(("untouched", source) for source in page)]
    steps.append(("claims", claims(cells)))
    for source in page:
        for label in checked(source):
            start = source.index("check(")
            for reply, code in ATTEMPTS[label]:
                steps.append(((label, reply, code), f"{source[:start]}{code}\n{source[start:]}"))
            # The solution then meets what the first attempt, a right one, leaves behind.
            steps.append(("again", steps[-len(ATTEMPTS[label])][1]))
        if not checked(source):
            steps.append(("worked", source))
    done = [(*step, outputs) for step, outputs in zip(steps, run(s for _, s in steps))]
    return SimpleNamespace(
        claims=next(printed(out) for kind, _, out in done if kind == "claims"),
        attempts=[(*kind, printed(out)) for kind, _, out in done if isinstance(kind, tuple)],
        solutions={
            stage: [folded(out) for kind, s, out in done if kind == stage and is_solution(s)]
            for stage in ("untouched", "worked")
        },
    )


def test_the_solutions_pass_and_bear_out_their_text(worked):
    assert worked.claims == "true\n", worked.claims


def test_each_attempt_gets_the_reply_that_fits(worked):
    faults = []
    for label, reply, code, output in worked.attempts:
        verdict = re.search(rf"{label}: (.*)", output)[1]
        if reply not in verdict or verdict.startswith(RIGHT) != (reply == RIGHT):
            faults.append(f"{code}\n{label} should say {reply!r}, and said {verdict!r}")
    assert not faults, "\n\n".join(faults)


def test_the_students_work_changes_no_solution(worked):
    assert len(worked.solutions["untouched"]) >= 5
    assert worked.solutions["worked"] == worked.solutions["untouched"]


def test_every_starter_is_tried_in_two_right_ways_and_some_wrong_ones():
    cells = [cell for level in range(1, 6) for cell in read(level).cells]
    assert {label for cell in cells for label in checked(cell.source)} == set(ATTEMPTS)
    for label, attempts in ATTEMPTS.items():
        right = [reply == RIGHT for reply, _ in attempts]
        assert right[0] and sum(right) >= 2 and right.count(False) >= 2, label


def test_a_solution_neither_reads_nor_leaves_a_variable():
    *_, before, output, after = run(
        [
            "from imputelab.course.solutions import enable_solutions\nenable_solutions()",
            "mine = np = check = solution = 'taken'",
            NAMES,
            "%%solution\nleft = np.sqrt(4)\nprint(left, 'mine' in globals())\n"
            "mine = '<b>'\nprint('\\ra progress bar\\r' + mine)",
            NAMES,
        ]
    )
    assert "2.0 False\n&lt;b&gt;" in folded(output)
    assert printed(after) == printed(before)


def test_importing_registers_no_magic():
    imports = "import imputelab.course.exercises, imputelab.course.solutions"
    (output,) = run([f"{imports}\nprint(get_ipython().find_cell_magic('solution'))"])
    assert printed(output) == "None\n"
