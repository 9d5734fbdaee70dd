"""What exercise pages use: `ask`, `check` and `given`."""

import json
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML

from .answers import QUESTIONS
from .answers.tables import TABLES
from .questions import Choice, Question, Value

# Each check's label and verdict so far in this kernel. The tests read them.
VERDICTS: list[tuple[str, str]] = []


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
