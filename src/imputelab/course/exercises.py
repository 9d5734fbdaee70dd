"""What exercise pages use: `ask`, `check`, `given`, and the `%%solution` cell."""

import json
import os
import re
import sys
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from IPython.core.getipython import get_ipython
from IPython.display import HTML, display
from IPython.utils.capture import capture_output

import imputelab as il

from .answers import QUESTIONS
from .answers.tables import TABLES
from .questions import Choice, Question, Value

# What has happened so far in this kernel. The tests read both after running a page.
VERDICTS: list[tuple[str, str]] = []
SOLVED: list[dict[str, Any]] = []


def _look_up(kind: str, label: str, known: Mapping[str, Any]) -> Any:
    if label not in known:
        raise ValueError(f"No {kind} {label!r}. The labels are {', '.join(known)}.")
    return known[label]


def given(label: str) -> pd.DataFrame:
    """A fresh copy of an exercise's table."""
    return _look_up("table", label, TABLES)()


def check(label: str, answer: Any) -> None:
    """Say whether a computed answer is right and, if it is not, what is off."""
    question = _look_up("question", label, QUESTIONS)
    if not isinstance(question, Value):
        raise ValueError(f"{label} is a multiple-choice question: answer it with ask({label!r}).")
    verdict = question.verdict(answer)
    VERDICTS.append((label, verdict))
    print(f"{label}: {verdict}")


def ask(*labels: str) -> HTML:
    """Questions that answer back in the browser, with no kernel."""
    forms = [_form(label, _look_up("question", label, QUESTIONS)) for label in labels]
    return HTML("".join(forms) + Path(__file__).with_name("quiz.html").read_text(encoding="utf-8"))


def _form(label: str, question: Question) -> str:
    key: dict[str, Any]
    if isinstance(question, Choice):
        replies = [
            f"{'Correct' if option == question.right else 'Not yet'}. {why}"
            for option, why in question.options.items()
        ]
        key = {"replies": replies}
        options = "".join(
            f'<label><input type="radio" name="answer" value="{at}"> {escape(option)}</label>'
            for at, option in enumerate(question.options)
        )
        fields = f"<fieldset><legend>{escape(question.prompt)}</legend>{options}</fieldset>"
    else:
        answers = question.answers()
        if question.read or answers[0][1].ndim:
            raise ValueError(f"{label} takes more than a typed number: use check({label!r}, ...).")
        numbers = {reply: value.item() for reply, value in answers if value.ndim == 0}
        key = {"replies": list(numbers), "values": list(numbers.values())}
        key |= {"tolerance": question.tolerance, "share": question.share, "hint": question.hint}
        fields = (
            f'<label>{escape(question.prompt)} <input name="answer" autocomplete="off"></label>'
        )
    # The script wakes the button. With no script, submitting the form would reload the page.
    button = "<button disabled>Run this cell to answer</button>"
    return (
        f'<form class="quiz" data-label="{label}" data-key="{escape(json.dumps(key))}">'
        f'{fields}{button}<p role="status"></p></form>'
    )


def solution_names() -> dict[str, Any]:
    """All that a solution starts with. It imports or makes whatever else it needs."""
    libraries = {"np": np, "pd": pd, "plt": plt, "sm": sm, "smf": smf, "il": il}
    return libraries | {"check": check, "given": given, "display": display}


def _solve(line: str, cell: str) -> None:
    """Run a solution apart from the student's variables, and fold its output away."""
    # No file has this name, so not even a traceback shows the code.
    code, names = compile(cell, "<solution>", "exec"), solution_names()
    SOLVED.append(names)
    if os.environ.get("IMPUTELAB_BOOK"):  # the book moves the whole cell into its dropdown
        exec(code, names)
        return
    with capture_output() as captured:
        exec(code, names)
        if plt.get_fignums():
            plt.show()
    sys.stderr.write(captured.stderr)
    printed = re.sub(r".*\r", "", captured.stdout)  # a progress bar has wiped itself out
    parts = [f"<pre>{escape(printed)}</pre>", *(_html(o.data) for o in captured.outputs)]
    summary = '<summary style="color: #0072b2; cursor: pointer">Click for its output</summary>'
    display(HTML(f"<details>{summary}{''.join(parts)}</details>"))


def _html(output: dict[str, Any]) -> str:
    if image := output.get("image/png"):
        encoded = image if isinstance(image, str) else b64encode(image).decode()
        return f'<img alt="Solution figure" width="500" src="data:image/png;base64,{encoded}">'
    if prose := output.get("text/markdown"):
        return f"<p>{escape(prose)}</p>"
    return output.get("text/html") or f"<pre>{escape(output['text/plain'])}</pre>"


# A magic, because a student's own variable called `solution` cannot replace it.
if shell := get_ipython():
    shell.register_magic_function(_solve, "cell", "solution")
