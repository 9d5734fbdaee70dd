import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from solving import FULL, marked, right_answers, send, solve

from imputelab.course.homework import FORMULA, Trial, hand_in, main

pytestmark = pytest.mark.usefixtures("course")
PAGE = Path(__file__).parents[2] / "notebooks/homework.ipynb"
R_STUDENT = """
library(mice)
raw <- read.csv(Sys.glob("../tables/ann-*"), na.strings = c("", "999"))
data <- transform(unique(raw), drug = as.integer(tolower(arm) == "drug"))
data <- data[c("drug", "baseline", "week4", "week12")]
holes <- sum(is.na(data$week12))
deletion <- coef(lm(week12 ~ drug + baseline, data))["drug"]
tables <- mice(data, m = 100, maxit = 1, seed = 1, printFlag = FALSE)
pooled <- summary(pool(with(tables, lm(week12 ~ drug + baseline))), conf.int = TRUE)
estimate <- pooled$estimate[2]
ci_low <- pooled[2, "2.5 %"]
ci_high <- pooled[2, "97.5 %"]
paragraph <- "We used mice."
"""


def test_practice_is_marked_at_once_and_writes_nothing(capsys):
    hand_in(**solve(Trial("practice", "practice")))
    assert f"{FULL} of {FULL}" in capsys.readouterr().out and not list(Path().glob("*.json"))


@pytest.mark.parametrize("written", ["", "My words."])
def test_the_placeholder_is_not_handed_in(capsys, written):
    hand_in(**right_answers("ann") | {"paragraph": f"\nWrite here.\n{written}"})
    assert json.loads(next(Path().glob("*.json")).read_text())["paragraph"] == written
    assert ("Still to do: the paragraph" in capsys.readouterr().out) == (not written)


def test_jsonlites_lists_and_data_frames_are_read():
    wrapped = {name: [value] for name, value in right_answers("ann").items()}
    send("list.json", json.dumps(wrapped | {"paragraph": ["Two", "lines."]}))
    send("frame.json", json.dumps([dict(right_answers("bob"))]))
    marks = marked()
    assert marks["total"].tolist() == [FULL, FULL, -1] and marks["paragraph"]["ann"] == "Two lines."


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with mice and jsonlite")
def test_the_pages_r_lines_hand_in_a_file_that_is_marked():
    main(["tables", "class.csv", "tables"])
    text = "\n".join(cell.source for cell in nbformat.read(PAGE, 4).cells)
    Path("work.R").write_text(R_STUDENT + re.search("```r\n(.*?)```", text, re.S)[1])
    subprocess.run(["Rscript", "../work.R"], cwd="answers", check=True)
    assert marked().loc["ann", ["total", "paragraph"]].tolist() == [FULL, "We used mice."]


def test_from_the_class_list_through_the_notebook_to_the_marks():
    Path("secret.txt").unlink()
    command = [sys.executable, "-m", "imputelab.course.homework", "tables", "class.csv", "tables"]
    said = subprocess.check_output(command, text=True)
    given_out = said + "".join(path.read_text("utf-8") for path in Path("tables").iterdir())
    secret = Path("secret.txt").read_text().strip()
    assert secret.startswith("varied-") and secret not in given_out

    table = next(Path("tables").resolve().glob("bob-*"))
    work = {
        "path = None": f"path = {str(table)!r}",
        "holes = ...": "data = raw.drop_duplicates().replace(999, float('nan'))\n"
        "data['drug'] = 1 * (data.arm.str.lower() == 'drug')\n"
        "holes = data.week12.isna().sum()",
        "deletion = ...": f"deletion = smf.ols({FORMULA!r}, data).fit().params['drug']",
        "..., ..., ...": f"il.fit({FORMULA!r}, data[['drug', 'baseline', 'week4', 'week12']], "
        "m=100, seed=1).summary().loc['drug', ['estimate', 'ci_low', 'ci_high']]",
        "Write here.": "My words.",
    }
    notebook = nbformat.read(PAGE, 4)
    for cell in notebook.cells:
        for blank, filled in work.items():
            cell.source = cell.source.replace(blank, filled)
    NotebookClient(notebook, resources={"metadata": {"path": "answers"}}).execute()
    assert marked().loc["bob", ["total", "paragraph"]].tolist() == [FULL, "My words."]
